#pragma once

#include <optional>
#include <vector>

#include "jobs/scoped_expr.hpp"

/// Where a comparison with a constant changes its answer: `n / 100 > 60 * 60` does at n = 360000.
namespace specimen {

/// The value of an expression that is made of literals and standard operations, directly or through `let` and
/// query operations.
std::optional<Value> constantOf(const Model& model, const ScopedExpr& expr);

struct TurningPoint {
  ScopedExpr subject;
  Number value;
};

/// The parts of `side`, and their values, that make it equal `target`. Arithmetic with constants is undone.
std::vector<TurningPoint> turningPointsOf(const Model& model, const ScopedExpr& side, const Number& target);

}  // namespace specimen
