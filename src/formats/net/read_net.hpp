#pragma once

#include <span>

#include "base/diagnostic.hpp"
#include "model/bounds.hpp"

namespace specimen {

/// Whether the file's name says that it holds a net.
bool isNetFile(const SourceFile& file);

/// The class model that a net is translated to, with `Model::net` set. Throws InputError.
Model readNet(const SourceFile& file, std::span<const SourceFile* const> constraints,
              std::vector<Diagnostic>& warnings);

/// Throws InputError if the bounds of a net allow a state that is no marking.
void requireMarkings(const Model& model, const Bounds& bounds);

}  // namespace specimen
