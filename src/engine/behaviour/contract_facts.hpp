#pragma once

#include "ground/behaviour/universe.hpp"

namespace specimen {

/// What a contract says of single values. `promises` are its postconditions and those of its state machines, and
/// `attributes` are those that they read in the new state.
ValueFacts valueFactsOf(const Model& model, OperationId operation, const std::vector<const Expr*>& promises,
                        const std::set<AttributeId>& attributes);

}  // namespace specimen
