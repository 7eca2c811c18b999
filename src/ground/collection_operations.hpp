#pragma once

#include <span>

#include "ground/values/sym.hpp"
#include "model/ocl/expr.hpp"

namespace specimen {

bool isCollectionOperation(Op op);

/// A collection operation of the standard library on symbolic arguments, receiver first. None is invalid.
Sym applyToCollection(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result, Dialect dialect);

}  // namespace specimen
