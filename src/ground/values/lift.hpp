#pragma once

#include <span>
#include <vector>

#include "ground/values/sym.hpp"
#include "model/ocl/expr.hpp"

namespace specimen {

/// Every concrete value that the Sym may have. Throws LimitReached past limits::candidateValues.
std::vector<Guarded<Value>> choicesOf(Circuit& circuit, const Sym& sym);

/// A standard operation without an encoding of its own: calls the library on each combination of choices.
Sym lift(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result, Dialect dialect = Dialect::Use);

}  // namespace specimen
