#pragma once

#include "jobs/transformation.hpp"
#include "jobs/validate/validation.hpp"
#include "search/core.hpp"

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
  /// The bounds are widened to hold `known`, a completion that there is, if it lies outside them.
  Result examine(std::size_t testCase, const ObjectModel& source, const ObjectModel* known = nullptr);

  /// Adds to no finding.
  Completions count(const ObjectModel& source) const;

 private:
  Result examineWithin(std::size_t testCase, Problem problem, const ObjectModel* known);
  /// If so, the finding of that conflict gains the case.
  bool hasKnownConflict(std::size_t testCase, const Problem& problem);
  /// Throws LimitReached if derived bounds may be all that is in the way.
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
