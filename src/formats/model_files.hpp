#pragma once

#include <span>

#include "base/diagnostic.hpp"
#include "formats/reading.hpp"
#include "model/model.hpp"

namespace specimen {

/// A model in any language. The first file decides which: Ecore takes any number of `.ecore` and Complete OCL files,
/// and loads those that they refer to; the others take further files of constraints, and `dialect`. Throws InputError.
Model readModelFiles(std::span<const SourceFile* const> files, Sources& sources, std::vector<Diagnostic>& warnings,
                     Dialect dialect = Dialect::Use);
/// The same for text that is being edited: it returns the errors, and a model of all that they do not spoil.
Reading<Model> tryReadModelFiles(std::span<const SourceFile* const> files, Sources& sources,
                                 std::vector<Diagnostic>& warnings, Dialect dialect = Dialect::Use);

}  // namespace specimen
