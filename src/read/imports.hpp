#pragma once

#include <vector>

#include "model/model.hpp"
#include "read/syntax.hpp"

namespace specimen {

/// Adds to the tree of a `.use` model what it imports, and all that this names in turn, with the constraints on it.
/// Returns the files that were read. Throws InputError.
std::vector<ImportedFile> addImports(Syntax& model, Sources& sources, Dialect dialect);

}  // namespace specimen
