#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/outcome.hpp"
#include "engine/sampling/distribution.hpp"
#include "ground/space/space.hpp"

namespace specimen {

std::int64_t sumOf(const ClassCounts& counts);

/// The numbers of new objects, by exact class.
struct Census {
  ClassCounts start;
  /// The search makes and destroys objects where the constraints need it, within these.
  ClassCounts least;
  ClassCounts most;
  /// If set, they end with exactly this sum.
  std::optional<std::int64_t> total;
};

/// The part of a class's objects, given ones included, for which a condition should be true.
struct Share {
  ClassId cls;
  Expr condition;  ///< The object is in slot 0.
  double part = 0;
};

/// Negative test data: the invariant is false for so many new objects, and for those that this takes with it.
struct IntendedViolation {
  InvariantId invariant;
  std::int64_t objects = 1;
};

/// What the user would like, beyond a valid object model. The search gets as near as it can.
struct Steering {
  ValueSteering values;
  std::vector<Share> shares;  ///< Earlier ones come first.
  /// For an end of a binary association: how many objects of the other end have 0, 1, 2… partners at it, relatively.
  std::map<EndId, std::vector<double>> degrees;
  std::optional<IntendedViolation> breach;
};

struct LocalResult {
  /// Empty if the search gave up, which proves nothing. The evaluator has not checked it yet.
  std::optional<ObjectModel> objects;
  /// Those that were made to break the invariant of a violation, ascending.
  std::vector<ObjectId> culprits;
  /// If it gave up: the invariants and multiplicities that were still broken, most often first, each with how often.
  std::vector<std::pair<Requirement, std::int64_t>> unmet;
};

/// A search that has another to fall back on need only be brief.
enum class Persistence { Brief, Full };

/// Builds an object model of any size from random choices, and repairs what they break. Throws Stopped.
LocalResult searchLocally(const Demands& demands, const Census& census, const Steering& steering,
                          const SearchOptions& options, Persistence persistence = Persistence::Full);

}  // namespace specimen
