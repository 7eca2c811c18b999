#pragma once

#include "search/core.hpp"
#include "search/reason.hpp"

namespace specimen {

/// Whether a core that has no max or domain, and is refuted with its dropped maxes widened is refuted without them too:
/// by counting, or because any object model of it would have a part that is one as well and fits the widened space.
bool holdsForAnyNumber(const Demands& demands, const Core& core, const Control& control);

/// The core in words, narrowed, and with the scope of its proof.
Reason reasonOf(const Demands& demands, const Core& core, const SearchOptions& options);

}  // namespace specimen
