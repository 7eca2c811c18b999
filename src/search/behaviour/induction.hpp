#pragma once

#include "ground/behaviour/arguments.hpp"
#include "search/outcome.hpp"

namespace specimen {

/// Of these operations with bodies, those that have no fault in any valid state with the shapes of `state`, be it
/// reachable or not. Most operations of a sound model keep its invariants for that reason, and to show it takes a
/// fraction of the work that it does at the end of a chain.
std::set<OperationId> soundInAnyState(const RunContext& chain, const Content& state,
                                      const std::set<OperationId>& operations, ArgumentValues values,
                                      const SearchOptions& options);

}  // namespace specimen
