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

/// What the bodies of all operations may make and destroy. The bounds' strings stand for names that are computed.
Footprint footprintOfBodies(const Model& model, const Bounds& bounds);
/// What a call of an operation without a body may change: what its postconditions read in the new state, and what
/// the multiplicities tie to that.
Footprint footprintOfContract(const Model& model, OperationId operation);

/// Whether such a call may need a collection or a String that no postcondition gives outright. No bounds have all of
/// those, so that none of their values will do proves nothing.
bool leavesCompoundsOpen(const Model& model, OperationId operation);

}  // namespace specimen
