#pragma once

#include "jobs/generate/order.hpp"
#include "jobs/generate/profile.hpp"
#include "jobs/suite/verdicts.hpp"

namespace specimen {

struct ReachedShare {
  ClassId cls;
  ShareLabel label;
  double asked = 0;
  std::int64_t holding = 0;  ///< The objects for which the condition is true.
  std::int64_t among = 0;

  double part() const { return among == 0 ? 0 : static_cast<double>(holding) / static_cast<double>(among); }
  /// Within one percentage point, or as near as so few objects can be.
  bool isMet() const;
};

struct Generation {
  Outcome outcome;
  /// The evaluator has checked it. All that follows describes it.
  std::optional<ObjectModel> objects;
  bool isBySolver = false;  ///< Then it is plain, and not steered.
  Profile profile;
  std::vector<ConstraintVerdict> verdicts;  ///< As a manifest records them.
  std::vector<ReachedShare> shares;
  /// The classes without objects, although no quota asks for that.
  std::vector<ClassId> unpopulated;
  /// Set if the order names one, whatever the outcome is.
  std::optional<InvariantId> violated;
  std::int64_t violatorsAsked = 0;
  std::vector<ObjectId> violators;
  bool blamesViolation = false;  ///< Whether the conflict does.
  /// If the search gave up: the rules that it left broken, each with how often.
  std::vector<std::pair<Cause, std::int64_t>> unmet;
};

/// An object model as the order asks for it, or the reason why there is none. The problem is that of `problemFor`.
/// Throws InputError, and Stopped and LimitReached, which leave what is known in `result`.
void generate(const Problem& problem, const Order& order, const SearchOptions& options, Generation& result);

}  // namespace specimen
