#include "jobs/validate/examiner.hpp"

#include <algorithm>

#include "jobs/validate/ambiguity.hpp"
#include "jobs/validate/no_completion.hpp"
#include "jobs/validate/pairing.hpp"
#include "jobs/validate/widening.hpp"
#include "search/polish.hpp"
#include "search/verify.hpp"

namespace specimen {
namespace {

/// Derived bounds leave far more room than it takes to see a surplus.
void fitToCompletion(Bounds& bounds, const ObjectModel& pair, const ObjectModel* known) {
  for (const ClassId cls : bounds.classes.ids()) {
    const std::int64_t ofKnown = known != nullptr ? std::ssize(known->objectsOf(cls)) : 0;
    std::int64_t& max = bounds.classes[cls].count.max.value;
    max = std::min(max, std::max(ofKnown, std::ssize(pair.objectsOf(cls)) + spareObjects));
  }
}

/// The same object models in a smaller space.
Problem tightened(Problem problem, const SearchOptions& options) {
  const Demands demands(problem);
  if (!options.strategies.counting || wholeSize(demands) <= static_cast<double>(options.strategies.smallProblem))
    return problem;
  const ClassCounts most = mostNewObjects(demands, {}, options.control);
  for (const ClassId cls : most.ids()) {
    CountBounds& count = problem.bounds.classes[cls].count;
    count.max.value = std::max(count.min.value, most[cls] + demands.givenCount(cls));
  }
  return problem;
}

}  // namespace

Examiner::Examiner(Transformation transformation, Direction direction, const SearchOptions& options,
                   std::vector<Finding>& findings)
    : transformation_(std::move(transformation)), direction_(direction), options_(options), findings_(findings) {}

Examiner::Result Examiner::examine(std::size_t testCase, const ObjectModel& source, const ObjectModel* known) {
  Problem problem = completionProblem(transformation_, source, options_.control);
  if (known != nullptr) widenToHold(problem.bounds, transformation_.sides, *known);
  Result result = examineWithin(testCase, problem, known);
  if (result.count == Completions::None && hasKnownConflict(testCase, problem)) return result;
  if (result.count == Completions::None) noteNoCompletion(testCase, problem, result.unrolling);
  if (result.count == Completions::Several) noteAmbiguity(testCase);
  return result;
}

Completions Examiner::count(const ObjectModel& source) const {
  std::vector<Finding> ignored;
  return Examiner(transformation_, direction_, options_, ignored).examine(0, source).count;
}

Examiner::Result Examiner::examineWithin(std::size_t testCase, Problem problem, const ObjectModel* known) {
  SmallCompletion small;
  if (problem.bounds.isDerived) {
    small = smallCompletion(problem, options_);
    if (!small.pair) return {Completions::None, std::nullopt, small.unrolling};
    fitToCompletion(problem.bounds, *small.pair, known);
  }
  problem = tightened(std::move(problem), options_);
  const Demands demands(problem);
  const bool isSmall = wholeSize(demands) <= largestWholeSpace;
  const SearchOptions options = isSmall ? inWholeSpaceOnly(options_) : options_;
  Search search(demands, {}, options);
  Result result;
  if (small.pair && isSmall) {
    const Relaxation none;
    result.pair = inSpace(SpaceBuilder(demands, none, newObjectsAllowed(demands, none)).space(), *small.pair);
  } else {
    if (search.next() != Answer::Found) return {Completions::None, std::nullopt, search.unrolling()};
    polish(search.attempt(), {});
    result.pair = search.attempt().objects().decode(search.attempt().solution());
  }
  verify(demands, *result.pair, options);
  result.count = countCompletions(transformation_.sides, search, *result.pair, testCase, options, differences_);
  return result;
}

bool Examiner::hasKnownConflict(std::size_t testCase, const Problem& problem) {
  const Demands demands(problem);
  const auto known = std::ranges::find_if(conflicts_, [&](const auto& entry) {
    return sharesConflict(demands, transformation_.sides, entry.first, options_);
  });
  if (known != conflicts_.end()) findings_[known->second].cases.push_back(testCase);
  return known != conflicts_.end();
}

void Examiner::noteNoCompletion(std::size_t testCase, const Problem& problem, std::size_t unrolling) {
  const Demands demands(problem);
  const Sides& sides = transformation_.sides;
  Finding finding{FindingKind::NoCompletion, direction_, {testCase}};
  // Within a bounds file, it counts even if the time runs out before it is explained.
  if (!problem.bounds.isDerived) findings_.push_back(finding);
  const Requirements conflict = explainNoCompletion(demands, sides, unrolling, options_, finding);
  if (problem.bounds.isDerived) {
    findings_.emplace_back();
  }
  findings_.back() = std::move(finding);
  conflicts_.emplace_back(conflict, findings_.size() - 1);
}

void Examiner::noteAmbiguity(std::size_t testCase) {
  if (!ambiguity_) {
    ambiguity_ = findings_.size();
    findings_.push_back({FindingKind::Ambiguous, direction_});
  }
  findings_[*ambiguity_].cases.push_back(testCase);
  findings_[*ambiguity_].differences = differences_;
}

}  // namespace specimen
