#pragma once

#include <functional>

#include "ground/behaviour/universe.hpp"

namespace specimen {

/// The operations that a step can call on some object, ascending.
std::vector<OperationId> callableOperations(const Model& model);

/// Visits the statement and all within it, parents first.
void forEachStatement(const Statement& statement, const std::function<void(const Statement&)>& visit);
/// The expressions that the statement itself evaluates.
std::vector<const Expr*> expressionsOf(const Statement& statement);

/// What the bodies of all operations may make and destroy. The bounds' strings, or else a few made-up
/// ones, stand for names that are computed.
Footprint footprintOfBodies(const Model& model, const Bounds& bounds);
/// What a call of an operation without a body may change: what its postconditions read in the new state, and what
/// the multiplicities tie to that.
Footprint footprintOfContract(const Model& model, OperationId operation);

}  // namespace specimen
