#pragma once

#include <vector>

#include "jobs/scoped_expr.hpp"
#include "model/bounds.hpp"

namespace specimen {

/// An invariant compares `target` with `value`, so the target must be able to take that value.
struct Equation {
  ScopedExpr target;  ///< A stored attribute, or a concatenation.
  ScopedExpr value;
};

/// Those of all invariants that the bounds leave in force, in both directions.
std::vector<Equation> equationsOf(const Model& model, const Bounds& bounds);

struct Piece {
  AttributeId attribute;
  Value value;
};

/// The values that attributes within a concatenation need for it to give `text`: 'Ada' and 'King' for
/// `first + ' ' + last` and 'Ada King'. Where the text can be cut in many ways, the first few count.
std::vector<Piece> piecesOf(const Model& model, const ScopedExpr& concatenation, const std::string& text);

}  // namespace specimen
