#pragma once

#include "engine/outcome.hpp"
#include "ground/behaviour/arguments.hpp"

namespace specimen {

/// Of these operations, those that have no fault in any valid state with the shapes of `state`, be it
/// reachable or not. Most operations of a sound model keep its invariants for that reason, and to show it takes a
/// fraction of the work that it does at the end of a chain. `contracts` are the operations without a body.
std::set<OperationId> soundInAnyState(const RunContext& chain, const Content& state,
                                      const std::set<OperationId>& operations,
                                      const std::map<OperationId, Footprint>& contracts, const SearchOptions& options);

}  // namespace specimen
