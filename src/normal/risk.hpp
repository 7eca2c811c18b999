#pragma once

#include <functional>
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

/// What is known of all the object models in question, none of which holds a destroyed object.
struct Guarantees {
  std::function<bool(AttributeId)> isSet;
  std::function<bool(EndId)> hasOnePartner;
  std::vector<Op> total;  ///< Further operations that have a value for all defined operands.
};

/// For a term of OMG's dialect. It also looks into the queries and derivations that the term runs.
Risk riskUnder(const Guarantees& guarantees, const Model& model, const Expr& term);

/// That of the variable of `binder` in this slot, if the binder's first operand has the risk `first`.
Risk riskOfVariable(const Expr::Node& binder, Slot slot, Risk first, Dialect dialect);

}  // namespace specimen
