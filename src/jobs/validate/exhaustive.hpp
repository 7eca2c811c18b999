#pragma once

#include <optional>

#include "jobs/validate/all_pairs.hpp"

/// Questions about every well-formed source in the bounds. Each function leaves `counterexample` empty if there is
/// none. It throws LimitReached and Stopped, and then leaves the smallest one so far.
namespace specimen {

/// Without a bounds file, the room grows as sources need. Those whose completions still do not fit go to `outsiders`.
void findSourceWithoutCompletion(const Transformation& transformation, Room& room, const SearchOptions& options,
                                 std::optional<ObjectModel>& counterexample, std::vector<ObjectModel>& outsiders);
/// Among the completions that fit the bounds file, or else the room with a few more objects.
void findAmbiguousSource(const Transformation& transformation, Room room, const SearchOptions& options,
                         std::optional<ObjectModel>& counterexample);

}  // namespace specimen
