#pragma once

#include "jobs/transformation/transformation.hpp"
#include "jobs/validate/implementation/implementation.hpp"

namespace specimen {

/// Runs an implementation on one case after another, and merges what goes wrong by cause.
class ImplementationTester {
 public:
  /// Makes a case of a shrunk source, and returns its place.
  using AddCase = std::function<std::size_t(ObjectModel)>;

  /// It adds to the findings of `result`.
  ImplementationTester(const Transformation& transformation, const Implementation& implementation,
                       const SearchOptions& options, Validation& result, AddCase addCase);

  /// Sets the case's `run`. Throws LimitReached and Stopped.
  void test(std::size_t testCase);

 private:
  std::pair<RunVerdict, Misbehaviour> judge(const ObjectModel& source, const ObjectModel* known) const;
  /// Shrinks the source of the finding's one case, and looks for the nearest right target.
  void refine(std::size_t finding);

  const Transformation& transformation_;
  const Implementation& implementation_;
  const SearchOptions& options_;
  Validation& result_;
  AddCase addCase_;
};

}  // namespace specimen
