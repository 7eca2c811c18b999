#pragma once

#include <optional>

#include "jobs/validate/all_pairs.hpp"

/// Questions about every well-formed source in the bounds. Each function leaves `counterexample` empty if there is
/// none. It throws LimitReached and Stopped, and then leaves the smallest one so far.
namespace specimen {

/// Without a bounds file, `room` has how many objects of each class a completion may have. It grows as sources need.
void findSourceWithoutCompletion(const Transformation& transformation, ClassCounts& room, const SearchOptions& options,
                                 std::optional<ObjectModel>& counterexample);
/// It looks at completions with a few more objects than `room`, too.
void findAmbiguousSource(const Transformation& transformation, ClassCounts room, const SearchOptions& options,
                         std::optional<ObjectModel>& counterexample);

/// Whether `room` had to grow to hold the objects.
bool makeRoomFor(const ObjectModel& objects, ClassCounts& room);

}  // namespace specimen
