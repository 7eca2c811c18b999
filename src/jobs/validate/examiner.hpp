#pragma once

#include "engine/explain/core.hpp"
#include "jobs/transformation/transformation.hpp"
#include "jobs/validate/guesses.hpp"
#include "jobs/validate/validation.hpp"

namespace specimen {

/// Completes one case after another in one direction, and merges what it finds by cause.
class Examiner {
 public:
  struct Result {
    Completions count = Completions::Undecided;
    std::optional<ObjectModel> pair;
    std::size_t unrolling = 0;  ///< How deep a search that found no completion had to go.
  };

  /// It adds to `findings`, and relies on their places there.
  Examiner(Transformation transformation, Direction direction, const SearchOptions& options,
           std::vector<Finding>& findings);

  const Transformation& transformation() const { return transformation_; }
  /// The bounds are widened to hold `known`, a completion that there is, if it lies outside them. `thoroughness` is
  /// that of the look for a second completion past the guessed sizes. Throws LimitReached and Stopped.
  Result examine(std::size_t testCase, const ObjectModel& source, const ObjectModel* known, Thoroughness thoroughness);

  /// Is thorough, and adds to no finding.
  Completions count(const ObjectModel& source) const;

 private:
  Result examineAnySize(std::size_t testCase, Problem& problem, const ObjectModel* known, Thoroughness thoroughness);
  /// The problem has no guesses. `small` is one of its completions, or null.
  Result examineWithin(std::size_t testCase, Problem problem, const ObjectModel* small);
  /// If so, the finding of that conflict gains the case.
  bool hasKnownConflict(std::size_t testCase, const Problem& problem);
  void noteNoCompletion(std::size_t testCase, const Problem& problem, std::size_t unrolling);
  void noteAmbiguity(std::size_t testCase);

  Transformation transformation_;
  Direction direction_;
  const SearchOptions& options_;
  std::vector<Finding>& findings_;
  std::vector<std::pair<Requirements, std::size_t>> conflicts_;  ///< Each with the place of its finding.
  std::optional<std::size_t> ambiguity_;
  std::vector<Difference> differences_;
};

}  // namespace specimen
