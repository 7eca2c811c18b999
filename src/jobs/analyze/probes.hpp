#pragma once

#include <optional>
#include <vector>

#include "model/model.hpp"

/// Conditions on a whole object model that show how an invariant behaves in it.
namespace specimen {

/// True where some object gets past the invariant's guards: premises, and the collections of `forAll`. So where it is
/// not true, the invariant holds whatever it demands behind them. Empty if something is demanded without a guard.
std::optional<Expr> getsPastGuards(const Invariant& invariant);

/// A to-one navigation whose undefined value is passed on.
struct RiskyNavigation {
  Span span;
  EndId end;
  /// True where the navigation is undefined, and makes the invariant, or the body of a quantifier that fails,
  /// undefined.
  Expr spoilsInvariant;
};

std::vector<RiskyNavigation> riskyNavigations(const Model& model, const Invariant& invariant);

}  // namespace specimen
