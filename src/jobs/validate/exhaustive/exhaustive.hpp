#pragma once

#include <optional>

#include "jobs/validate/exhaustive/all_pairs.hpp"

/// Questions about every well-formed source. Each function leaves `counterexample` empty if there is none. It throws
/// LimitReached and Stopped, and then leaves the smallest one so far.
namespace specimen {

/// Asks `question` of all the sources, if one space holds them. Otherwise it looks for a counterexample among the small
/// ones, and throws LimitReached if there is none.
void askOfAllSources(const Transformation& transformation, const SearchOptions& options,
                     const std::optional<ObjectModel>& counterexample,
                     const std::function<void(const Transformation&, Purpose)>& question);

/// The room grows as sources need.
void findSourceWithoutCompletion(const Transformation& transformation, Purpose purpose, Room& room,
                                 const SearchOptions& options, std::optional<ObjectModel>& counterexample);
/// Among the completions that leave no other attributes undefined than the room allows.
void findAmbiguousSource(const Transformation& transformation, Purpose purpose, Room room, const SearchOptions& options,
                         std::optional<ObjectModel>& counterexample);

}  // namespace specimen
