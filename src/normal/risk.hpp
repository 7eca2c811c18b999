#pragma once

#include <vector>

#include "model/model.hpp"

namespace specimen {

/// The ways in which a value may be undefined. An object that may have been destroyed counts as null.
struct Risk {
  bool null = false;
  bool invalid = false;
  bool nullElement = false;

  bool undefined() const { return null || invalid; }
};

/// What holds in every object model, valid or not. `frame` has the risks of the free variables, and gets those of the
/// bound ones.
Risk riskInAnyState(const Model& model, const Expr& expr, std::vector<Risk>& frame);

/// That of the variable of `binder` in this slot, if the binder's first operand has the risk `first`.
Risk riskOfVariable(const Expr::Node& binder, Slot slot, Risk first, Dialect dialect);

}  // namespace specimen
