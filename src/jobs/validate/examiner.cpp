#include "jobs/validate/examiner.hpp"

#include <algorithm>

#include "jobs/validate/ambiguity.hpp"
#include "jobs/validate/no_completion.hpp"
#include "jobs/validate/widening.hpp"
#include "search/causes.hpp"
#include "search/polish.hpp"
#include "search/verify.hpp"

namespace specimen {
namespace {

/// Only the whole space can show that a completion is the only one. Past this size, it is left to guesses.
constexpr double largestWholeSpace = 20'000;

/// Derived bounds leave far more room than it takes to see a surplus. False if there is no completion.
bool fitToCompletion(Problem& problem, const Sides& sides, const SearchOptions& options) {
  const std::optional<ObjectModel> pair = smallCompletion(problem, options);
  if (!pair) return false;
  for (const ClassId cls : sides.classes.ids()) {
    std::int64_t& max = problem.bounds.classes[cls].count.max.value;
    max = std::min(max, std::ssize(pair->objectsOf(cls)) + spareObjects);
  }
  return true;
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
  Result result = examine(testCase, problem);
  if (result.count == Completions::None && hasKnownConflict(testCase, problem)) return result;
  if (result.count == Completions::None && widenDerivedBounds(problem, transformation_.sides, options_))
    result = examine(testCase, problem);
  if (result.count == Completions::None) noteNoCompletion(testCase, problem);
  if (result.count == Completions::Several) noteAmbiguity(testCase);
  return result;
}

Completions Examiner::count(const ObjectModel& source) const {
  std::vector<Finding> ignored;
  return Examiner(transformation_, direction_, options_, ignored).examine(0, source).count;
}

Examiner::Result Examiner::examine(std::size_t testCase, Problem problem) {
  if (problem.bounds.isDerived && !fitToCompletion(problem, transformation_.sides, options_))
    return {Completions::None};
  problem = tightened(std::move(problem), options_);
  const Demands demands(problem);
  SearchOptions options = options_;
  if (wholeSize(demands) <= largestWholeSpace)
    options.strategies.smallestFirst = options.strategies.sparseLinks = options.strategies.seeding =
        options.strategies.deferring = false;
  Search search(demands, {}, options);
  if (search.next() != Answer::Found) return {Completions::None};
  polish(search.attempt(), {});
  Result result{.pair = search.attempt().objects().decode(search.attempt().solution())};
  verify(demands, *result.pair, options);
  result.count = countCompletions(transformation_.sides, search, testCase, options, differences_);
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

void Examiner::noteNoCompletion(std::size_t testCase, const Problem& problem) {
  const Demands demands(problem);
  // It counts even if the time runs out before it is explained.
  Finding& finding = findings_.emplace_back(Finding{FindingKind::NoCompletion, direction_, {testCase}});
  Search search(demands, {}, options_);
  search.next();
  conflicts_.emplace_back(explainNoCompletion(demands, transformation_.sides, search, options_, finding),
                          findings_.size() - 1);
}

void Examiner::noteAmbiguity(std::size_t testCase) {
  if (!ambiguity_) {
    ambiguity_ = findings_.size();
    findings_.push_back({FindingKind::Ambiguous, direction_});
  }
  findings_[*ambiguity_].cases.push_back(testCase);
  findings_[*ambiguity_].differences = differences_;
}

std::optional<Cause> faultOfSource(const Transformation& transformation, ObjectModel source, const Control& control) {
  const Sides& sides = transformation.sides;
  const Problem problem = completionProblem(transformation, source, control);
  const Demands demands(problem);
  // No script can give an object a name with a blank in it.
  for (const ClassId carrier : sides.carriers) source.create(carrier, "the " + source.model().classes[carrier].name);
  Evaluator evaluator(source, control);
  for (const Requirement& rule : demands.all()) {
    const Side side = sideOf(sides, demands, rule);
    if (rule.need < Need::NonEmpty && (side == Side::Source || side == Side::Each) && !isMet(demands, rule, evaluator))
      return causeOf(demands, rule);
  }
  return std::nullopt;
}

}  // namespace specimen
