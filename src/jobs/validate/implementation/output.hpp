#pragma once

#include "engine/explain/core.hpp"
#include "jobs/transformation/transformation.hpp"
#include "jobs/validate/validation.hpp"

namespace specimen {

/// An implementation's output for one source. It is right if some objects and links of the transformation make a valid
/// object model of the two. Everything here throws LimitReached and Stopped.
class Output {
 public:
  /// `known` is a completion of the source, or null. It must outlive this.
  Output(const Transformation& transformation, const ObjectModel& source, const ObjectModel& output,
         const ObjectModel* known, const SearchOptions& options);

  /// Right, Wrong or Undecided.
  RunVerdict verdict() const;
  /// For a wrong output: its pair and violations, and the nearest right target if those depend on it.
  Misbehaviour faults() const;
  std::optional<ObjectModel> nearestPair() const;

 private:
  /// Whether no correspondence can make the difference to it.
  bool isSettled(const Requirement& rule) const;
  Requirements rulesInForce() const;
  std::vector<Violation> violationsIn(const ObjectModel& pair, const Requirements& rules) const;

  const Transformation& transformation_;
  const Sides& sides_;
  const ObjectModel* known_;
  const SearchOptions& options_;
  Problem problem_;
  Problem frozen_;
  Demands demands_;  ///< Of `frozen_`.
  bool hasChoices_;  ///< Whether there is more to a correspondence than one object of each carrier.
};

}  // namespace specimen
