#pragma once

#include "engine/outcome.hpp"
#include "jobs/transformation/sides.hpp"

namespace specimen {

/// A completion of the source whose target differs from the given one in the fewest objects, values and links, as far
/// as a budget allows. `problem` is an `outputProblem`, and `known` some completion of its source. Empty if the space
/// is too large.
std::optional<ObjectModel> nearestRightPair(Problem problem, const Sides& sides, const ObjectModel& known,
                                            const SearchOptions& options);

}  // namespace specimen
