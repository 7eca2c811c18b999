#pragma once

#include "engine/explain/core.hpp"

namespace specimen {

/// A minimal core of a problem in which `search` found no object model. If the search is stopped meanwhile, or a
/// budget runs out, it is the smallest core reached.
Core findCore(const Demands& demands, const Search& search, const SearchOptions& options, Premises premises = {});

/// The same, given only the `unrolling` that the search ended with.
Core findCore(const Demands& demands, std::size_t unrolling, const SearchOptions& options, Premises premises);

/// The same within a core that is not yet minimal.
Core minimise(const Demands& demands, Core core, const SearchOptions& options);

/// The core in the user's words: one cause for each requirement, in their order.
Conflict conflictOf(const Demands& demands, const Core& core);

}  // namespace specimen
