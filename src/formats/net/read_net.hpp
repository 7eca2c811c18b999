#pragma once

#include "base/diagnostic.hpp"
#include "model/bounds.hpp"

namespace specimen {

/// Whether the file's name says that it holds a net.
bool isNetFile(const SourceFile& file);

/// Throws InputError if the bounds of a net allow a state that is no marking.
void requireMarkings(const Model& model, const Bounds& bounds);

}  // namespace specimen
