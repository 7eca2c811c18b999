#include "jobs/validate/examiner.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/verify.hpp"
#include "jobs/validate/ambiguity.hpp"
#include "jobs/validate/no_completion.hpp"
#include "jobs/validate/pairing.hpp"
#include "jobs/validate/widening.hpp"

namespace specimen {
namespace {

void guessRoom(Bounds& bounds, const Room& room) {
  for (const ClassId cls : bounds.classes.ids()) {
    if (bounds.classes[cls].count.maxIsGuess) bounds.classes[cls].count.max.value = room.objects[cls];
  }
  for (const AttributeId id : bounds.attributes.ids()) {
    if (bounds.attributes[id].size.maxIsGuess) bounds.attributes[id].size.max.value = room.elements[id];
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

Examiner::Result Examiner::examine(std::size_t testCase, const ObjectModel& source, const ObjectModel* known,
                                   Thoroughness thoroughness) {
  Problem problem = completionProblem(transformation_, source);
  if (known != nullptr) widenToHold(problem.bounds, transformation_.sides, *known);
  Result result = hasGuesses(problem) ? examineAnySize(testCase, problem, known, thoroughness)
                                      : examineWithin(testCase, problem, nullptr);
  if (result.count == Completions::None && hasKnownConflict(testCase, problem)) return result;
  if (result.count == Completions::None) noteNoCompletion(testCase, problem, result.unrolling);
  if (result.count == Completions::Several) noteAmbiguity(testCase);
  return result;
}

Completions Examiner::count(const ObjectModel& source) const {
  std::vector<Finding> ignored;
  return Examiner(transformation_, direction_, options_, ignored)
      .examine(0, source, nullptr, Thoroughness::Search)
      .count;
}

Examiner::Result Examiner::examineAnySize(std::size_t testCase, Problem& problem, const ObjectModel* known,
                                          Thoroughness thoroughness) {
  const SmallCompletion small = smallCompletion(problem, transformation_.sides, options_);
  if (!small.pair) return {Completions::None, std::nullopt, small.unrolling};
  Room room(*problem.model);
  room.growFor(*small.pair);
  room = room.withSpare();
  if (known != nullptr) room.growFor(*known);
  for (int guesses = 1;; ++guesses) {
    guessRoom(problem.bounds, room);
    Result result = examineWithin(testCase, withinGuesses(problem), &*small.pair);
    if (result.count != Completions::One) return result;
    const Beyond beyond = lookBeyondGuesses(problem, thoroughness, options_);
    if (!beyond.exceeded.empty()) result.count = Completions::OneFound;
    if (!beyond.example || !room.growFor(*beyond.example) || guesses == budgets::mostLargerGuesses) return result;
  }
}

Examiner::Result Examiner::examineWithin(std::size_t testCase, Problem problem, const ObjectModel* small) {
  problem = tightened(std::move(problem), options_);
  const Demands demands(problem);
  const bool isSmall = wholeSize(demands) <= budgets::largestDenseSpace;
  const SearchOptions options = isSmall ? inWholeSpaceOnly(options_) : options_;
  Search search(demands, {}, options);
  Result result;
  const Relaxation none;
  const Space slots = isSmall ? SpaceBuilder(demands, none, newObjectsAllowed(demands, none)).space() : Space();
  bool hasAll = isSmall && hasAllValues(slots);
  if (small != nullptr && hasAll) {
    result.pair = inSpace(slots, *small);
  } else {
    const bool isFound = search.next() == Answer::Found;
    if (!isFound && small != nullptr) throw InternalError("a space lacks the completion that it was made to hold");
    if (!isFound) return {Completions::None, std::nullopt, search.unrolling()};
    if (!isSmall) hasAll = search.isWhole() && hasAllValues(search.attempt().objects().space());
    polish(search.attempt(), {});
    result.pair = search.attempt().objectModel();
  }
  verify(demands, demands.all(), *result.pair, options);
  result.count = countCompletions(transformation_.sides, search, hasAll, *result.pair, testCase, options, differences_);
  return result;
}

bool Examiner::hasKnownConflict(std::size_t testCase, const Problem& problem) {
  const Demands demands(problem);
  const auto known = std::ranges::find_if(conflicts_, [&](const auto& entry) {
    return sharesConflict(demands, transformation_.sides, entry.first, options_);
  });
  if (known == conflicts_.end()) return false;
  Finding& finding = findings_[known->second];
  finding.cases.push_back(testCase);
  finding.forAnyNumber =
      finding.forAnyNumber && rulesOutAnySize(demands, transformation_.sides, known->first, options_);
  return true;
}

void Examiner::noteNoCompletion(std::size_t testCase, const Problem& problem, std::size_t unrolling) {
  const Demands demands(problem);
  const Sides& sides = transformation_.sides;
  // It counts even if the time runs out before it is explained.
  findings_.push_back({.direction = direction_, .cases = {testCase}, .forAnyNumber = problem.bounds.isDerived});
  Finding finding = findings_.back();
  const Requirements conflict = explainNoCompletion(demands, sides, unrolling, options_, finding);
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
