#pragma once

#include <span>
#include <vector>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "model/objects/object_model.hpp"

namespace specimen::relational {

/// The object model whose tables these CSV files are, each named after its table. An empty field is null, and an
/// attribute without a column stays unset. Throws InputError and Stopped.
ObjectModel readCsv(const Model& model, std::span<const SourceFile* const> files, const Control& control,
                    std::vector<Diagnostic>& warnings);

}  // namespace specimen::relational
