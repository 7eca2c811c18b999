#pragma once

#include <vector>

#include "model/ocl/expr.hpp"

namespace specimen {

/// Each comment lists the parts.
enum class ObligationKind {
  None,      ///< Nothing that adding to an object model would bring about.
  All,       ///< The conditions.
  Any,       ///< The conditions, of which the last is the best to work on.
  Each,      ///< A `forAll`.
  Witness,   ///< A collection or value that must have something; a quantifier has the elements that satisfy it.
  Equation,  ///< The two sides.
  Member,    ///< A collection, and the element or elements that it must have.
  Kind,      ///< A test of a type.
  Nested,    ///< An `if`, `let` or call, whose obligation depends on values.
};

/// What must be done to make a condition true.
struct Obligation {
  ObligationKind kind = ObligationKind::None;
  std::vector<const Expr*> parts;
};

/// The condition is in normal form.
Obligation obligationOf(const Expr& condition);

/// Those that together make up the condition's. None is of the kind `All`.
std::vector<Obligation> obligationsOf(const Expr& condition);

}  // namespace specimen
