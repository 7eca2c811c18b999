#pragma once

#include <vector>

#include "formats/syntax/syntax.hpp"
#include "model/model.hpp"

namespace specimen {

/// Adds to the tree of a `.use` model what it imports, and all that this names in turn, with the constraints on it.
/// Returns the files that were read. Throws InputError.
std::vector<ImportedFile> addImports(Syntax& model, Sources& sources, Errors& errors, Dialect dialect);

/// Empty if the heading has a syntax error.
std::string modelNameOf(const Syntax& model);

}  // namespace specimen
