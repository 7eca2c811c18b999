#pragma once

#include "engine/explain/core.hpp"

namespace specimen {

/// Fills in the parts at fault, for each invariant of the core and for its goal: the conflict would remain whatever
/// were written in place of any other Boolean sub-expression. `conflict` is the core in words. If a budget or the time
/// runs out, more parts are blamed than need be.
void narrow(const Demands& demands, const Core& core, Conflict& conflict, const SearchOptions& options);

}  // namespace specimen
