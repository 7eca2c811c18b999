#pragma once

#include <optional>

#include "jobs/validate/all_pairs.hpp"

/// Questions about every well-formed source in the bounds. Each function leaves `counterexample` empty if there is
/// none. It throws LimitReached and Stopped, and then leaves the smallest one so far.
namespace specimen {

void findSourceWithoutCompletion(const AllPairs& pairs, std::optional<ObjectModel>& counterexample);
void findAmbiguousSource(const AllPairs& pairs, std::optional<ObjectModel>& counterexample);

}  // namespace specimen
