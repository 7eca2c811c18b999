#pragma once

#include <functional>
#include <optional>

#include "engine/outcome.hpp"
#include "ground/space/problem.hpp"

namespace specimen {

struct FindResult {
  Outcome outcome;
  /// No two are isomorphic. Given objects keep their ids, so what is not in the given model was added.
  std::vector<ObjectModel> models;
  /// Without a bounds file: the classes that the first model leaves empty, as no model populates them as well.
  std::vector<ClassId> unpopulated;
  bool unpopulatedIsProved = true;  ///< False if a budget ran out for one of them.
};

using OnModel = std::function<void(const ObjectModel&)>;

/// Up to `count` object models, or all. Those found are kept when the search is stopped or reaches a limit.
FindResult find(const Problem& problem, std::optional<std::size_t> count, const SearchOptions& options,
                const OnModel& onModel = {});

/// The same for the problem's given objects. The first completion adds nothing that could be left out.
FindResult complete(const Problem& problem, std::optional<std::size_t> count, const SearchOptions& options,
                    const OnModel& onModel = {});

}  // namespace specimen
