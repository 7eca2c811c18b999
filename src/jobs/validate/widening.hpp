#pragma once

#include "engine/explain/core.hpp"
#include "jobs/transformation/transformation.hpp"

/// Completing a frozen source in wider bounds than those of its problem.
namespace specimen {

/// Without the strategies that try a part of the space first.
SearchOptions inWholeSpaceOnly(SearchOptions options);

/// Whether a bounds file or `--scope` states it.
bool isBound(const Requirement& requirement);

/// The source with its own rules, and one object of each carrier.
Requirements backgroundOf(const Demands& demands, const Sides& sides);

struct WiderCompletion {
  Status status = Status::Unknown;
  std::optional<ObjectModel> pair;  ///< With no object that could be left out.
  Requirements exceeded;            ///< The bounds that it does not meet.
};

/// Looks for a completion once the bounds of the other side give way: if they suffice, only the suspects.
WiderCompletion completeInWiderBounds(const Demands& demands, const Sides& sides, const Requirements& suspects,
                                      const SearchOptions& options);

/// Widens the bounds of the target so that they hold this one.
void widenToHold(Bounds& bounds, const Sides& sides, const ObjectModel& target);

struct SmallCompletion {
  std::optional<ObjectModel> pair;
  std::size_t unrolling = 0;  ///< How deep the search had to go for its answer.
};

/// Without a bounds file, the problem comes to allow undefined values in the attributes in which the completion needs
/// them, and in all if there is no completion. Throws LimitReached if the question is open.
SmallCompletion smallCompletion(Problem& problem, const Sides& sides, const SearchOptions& options);
/// A small one, in the bounds of the file or else of any size.
std::optional<ObjectModel> someCompletion(const Transformation& transformation, const ObjectModel& source,
                                          const SearchOptions& options);

}  // namespace specimen
