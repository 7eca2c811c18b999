#pragma once

#include <span>

#include "ground/values/sym.hpp"
#include "model/ocl/expr.hpp"

/// Exact arithmetic on symbolic Integers and Reals.
namespace specimen {

/// The number of whichever case holds. All must be numbers. It is a Real if any of them is.
Quantity selectQuantity(Circuit& circuit, std::span<const Case> cases);

/// One of Negate, Add, Subtract, Multiply, Divide, Div, Mod, Abs, Min, Max, Floor and Round.
Sym arithmetic(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result);

/// Whether both are numbers, and the left one is less. Likewise for equal.
Lit numbersLess(Circuit& circuit, const Sym& left, const Sym& right);
Lit numbersEqual(Circuit& circuit, const Sym& left, const Sym& right);

/// Each is null if an element is.
Sym sumOf(Circuit& circuit, const Group& group, const Type& result);
/// Smallest or Largest. It is a Real only if an element is, whatever the collection's type.
Sym extremeOf(Circuit& circuit, Op op, const Group& group);

/// Whether the quantity is `origin` plus a whole multiple of `step`.
Lit isOnGrid(Circuit& circuit, const Quantity& quantity, const Number& origin, const Number& step);

}  // namespace specimen
