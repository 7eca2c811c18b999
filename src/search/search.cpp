#include "search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "search/blocking.hpp"
#include "search/stopwatch.hpp"
#include "search/symmetry.hpp"

namespace specimen {
namespace {

constexpr std::size_t firstUnrolling = 2;
/// A narrow stage is not worth more than this; the whole space goes on to the limit.
constexpr std::size_t narrowUnrolling = 16;

/// The largest whole space that is grounded just to see whether the search can stop.
constexpr double largestEarlyRefutation = 30'000;

/// About how many gates a small problem has for each object, value or link. Only larger formulas are split.
constexpr std::size_t gatesPerOpenChoice = 20;
constexpr Effort effortPerPart = 5'000'000;

/// What a guess may cost before the search moves on. Larger formulas take more just to be read.
Effort effortFor(Attempt& attempt) {
  return 3'000'000 + Effort{50} * attempt.circuit().size();
}

}  // namespace

Search::Search(const Demands& demands, Relaxation relaxation, const SearchOptions& options, std::span<const Term> terms,
               bool populate)
    : demands_(demands),
      relaxation_(std::move(relaxation)),
      options_(options),
      terms_(terms),
      namesMatter_(classesWhoseNamesMatter(demands.model(), terms)),
      unrolling_(firstUnrolling) {
  if (options.strategies.counting) {
    const Stopwatch stopwatch(options_, Phase::Solving);
    census_ = takeCensus(demands, relaxation_, options.control, populate);
  } else {
    census_.newObjects = newObjectsNeeded(demands, relaxation_);
  }
  if (!census_.conflict) stages_ = narrowStages(demands, relaxation_, census_.newObjects, options);
  canRefuteEarly_ = options.strategies.deferring && wholeSize(demands, relaxation_) <= largestEarlyRefutation;
}

void Search::require(Goal goal) {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  if (narrow_) narrow_->require(goal(*narrow_));
  if (whole_) whole_->requireGoal(goal(whole_->attempt()));
  goals_.push_back(std::move(goal));
}

void Search::requireInstead(Goal goal) {
  goals_.clear();
  require(std::move(goal));
}

Answer Search::next(Effort budget) {
  if (census_.conflict) return answered(Answer::None, "counting");
  for (; stage_ < stages_.size(); ++stage_) {
    options_.control.progress(
        fmt::format("searching: {}, step {} of {}", stages_[stage_].strategy, stage_ + 1, stages_.size() + 1));
    if (searchNarrow() == Answer::Found) {
      lastFruitful_ = stage_;
      for (const Term& term : terms_)
        triedValues_.emplace(&term, decode(narrow_->valueOf(term.expr).value, narrow_->solution()));
      return answered(Answer::Found, stages_[stage_].strategy);
    }
    narrow_.reset();
    // While widening still brings something new there is likely more, and only the cheapest proof is worth a try.
    // The narrowest space leaves so little choice that it says nothing of what is missing.
    if (!goals_.empty() && stage_ > 0 && isRefutedEarly(lastFruitful_ != stage_))
      return answered(Answer::None, "relaxation");
  }
  options_.control.progress("searching the whole space");
  return searchWhole(budget);
}

Answer Search::searchNarrow() {
  try {
    for (;;) {
      if (!narrow_) openNarrow();
      Effort budget = effortFor(*narrow_);
      const bool splits = options_.strategies.splitting && terms_.empty() && !narrow_->objects().space().isUniform &&
                          narrow_->circuit().size() > gatesPerOpenChoice * options_.strategies.smallProblem;
      if (const auto answer = splits ? narrow_->checkInParts(effortPerPart) : std::nullopt) return *answer;
      const Answer answer = narrow_->check({}, budget);
      if (answer != Answer::TooShallow || unrolling_ >= narrowUnrolling) return answer;
      unrolling_ *= 2;
      narrow_.reset();
      whole_.reset();
    }
  } catch (const LimitReached&) {
    return Answer::OutOfBudget;
  }
}

bool Search::isRefutedEarly(bool withInvariants) {
  if (!canRefuteEarly_) return false;
  try {
    if (!whole_) openWhole();
    ruleOutTermValues();
    return whole_->goalsContradictEachOther() || (withInvariants && whole_->refutesWithCheapInvariants());
  } catch (const LimitReached&) {
    whole_.reset();
    canRefuteEarly_ = false;
    return false;
  }
}

/// Tries each value that no solution has had. A narrow stage would have to find out again, among all its other
/// constraints, that a term cannot have it.
void Search::ruleOutTermValues() {
  for (const Term& term : terms_) {
    for (const Value& value : literalValues(demands_.model(), term.expr.type)) {
      const auto has = [&term, value](Attempt& attempt) { return hasValues(attempt, {&term, 1}, {&value, 1}); };
      if (triedValues_.emplace(&term, value).second && whole_->rulesOut(term.expr, has(whole_->attempt())))
        require([has](Attempt& attempt) { return !has(attempt); });
    }
  }
}

Answer Search::searchWhole(Effort budget) {
  for (;; unrolling_ *= 2, whole_.reset()) {
    if (!whole_) openWhole();
    if (whole_->sparesWork() && whole_->refutesWithCheapInvariants()) return answered(Answer::None, "relaxation");
    whole_->finish();
    const Answer answer = whole_->attempt().check({}, budget);
    if (answer == Answer::None && !whole_->attempt().objects().space().isComplete)
      throw LimitReached("a qualifier has more values than can be tried");
    if (answer != Answer::TooShallow) return answered(answer, "whole space");
    if (unrolling_ >= limits::unrollDepth) {
      throw LimitReached(fmt::format(
          "the answer may depend on a recursion more than {} calls deep, on a range or closure of very many "
          "values, or on an operation without an OCL body",
          limits::unrollDepth));
    }
  }
}

void Search::openNarrow() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  narrow_ = std::make_unique<Attempt>(demands_, relaxation_, stages_[stage_].build(), unrolling_, limits::groundingSize,
                                      options_);
  // Invariants come first in the list and cost the most; a wrong guess often fails on the rest already.
  for (const Requirement& requirement : demands_.all() | std::views::reverse) {
    if (relaxation_.keeps(requirement)) narrow_->require(narrow_->literalOf(requirement));
    if (narrow_->isRefuted()) return;
  }
  for (const Term& term : terms_) narrow_->valueOf(term.expr);
  if (options_.strategies.symmetry) narrow_->breakSymmetry(namesMatter_);
  for (const Goal& goal : goals_) narrow_->require(goal(*narrow_));
}

void Search::openWhole() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  whole_ = std::make_unique<LazyWhole>(demands_, relaxation_, terms_, unrolling_, options_);
  if (options_.strategies.symmetry) whole_->attempt().breakSymmetry(namesMatter_);
  for (const Goal& goal : goals_) whole_->requireGoal(goal(whole_->attempt()));
}

Answer Search::answered(Answer answer, const std::string& strategy) const {
  if (options_.statistics == nullptr || answer == Answer::OutOfBudget) return answer;
  auto& strategies = options_.statistics->answeredBy;
  if (std::ranges::find(strategies, strategy) == strategies.end()) strategies.push_back(strategy);
  return answer;
}

}  // namespace specimen
