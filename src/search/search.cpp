#include "search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "search/stand_in.hpp"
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
  canRefuteEarly_ = options.strategies.deferring &&
                    denseSize(demands, newObjectsAllowed(demands, relaxation_)) <= largestEarlyRefutation;
}

void Search::require(Goal goal) {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  for (Attempt* attempt : {narrow_.get(), whole_.get()}) {
    if (attempt != nullptr) attempt->require(goal(*attempt));
  }
  goals_.push_back(std::move(goal));
}

Answer Search::next(Effort budget) {
  if (census_.conflict) return answered(Answer::None, "counting");
  for (; stage_ < stages_.size(); ++stage_) {
    options_.control.progress(
        fmt::format("searching: {}, step {} of {}", stages_[stage_].strategy, stage_ + 1, stages_.size() + 1));
    if (searchNarrow() == Answer::Found) return answered(Answer::Found, stages_[stage_].strategy);
    narrow_.reset();
    if (!goals_.empty() && isRefutedEarly()) return answered(Answer::None, "relaxation");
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

bool Search::isRefutedEarly() {
  if (!canRefuteEarly_) return false;
  try {
    if (!whole_) openWhole();
    Effort budget = effortFor(*whole_) / 2;
    return whole_->check({}, budget) == Answer::None && whole_->objects().space().isComplete;
  } catch (const LimitReached&) {
    whole_.reset();
    canRefuteEarly_ = false;
    return false;
  }
}

Answer Search::searchWhole(Effort budget) {
  for (;; unrolling_ *= 2, whole_.reset()) {
    if (!whole_) openWhole();
    const bool isComplete = whole_->objects().space().isComplete;
    if (!deferredRequirements_.empty() || !deferredTerms_.empty()) {
      Effort trial = std::min(budget, effortFor(*whole_));
      if (isComplete && whole_->check({}, trial) == Answer::None) return answered(Answer::None, "relaxation");
      groundDeferred();
    }
    const Answer answer = whole_->check({}, budget);
    if (answer == Answer::None && !isComplete) throw LimitReached("a qualifier has more values than can be tried");
    if (answer != Answer::TooShallow) return answered(answer, "whole space");
    if (unrolling_ >= limits::unrollDepth) {
      throw LimitReached(fmt::format(
          "the answer may depend on a recursion more than {} calls deep, on a range or closure of very many "
          "values, or on an operation without an OCL body",
          limits::unrollDepth));
    }
  }
}

std::unique_ptr<Attempt> Search::open(Space space) const {
  return std::make_unique<Attempt>(demands_, relaxation_, std::move(space), unrolling_, limits::groundingSize,
                                   options_);
}

void Search::aim(Attempt& attempt) const {
  if (options_.strategies.symmetry) attempt.breakSymmetry(namesMatter_);
  for (const Goal& goal : goals_) attempt.require(goal(attempt));
}

void Search::openNarrow() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  narrow_ = open(stages_[stage_].build());
  // Invariants come first in the list and cost the most; a wrong guess often fails on the rest already.
  for (const Requirement& requirement : demands_.all() | std::views::reverse) {
    if (relaxation_.keeps(requirement)) narrow_->require(narrow_->literalOf(requirement));
    if (narrow_->isRefuted()) return;
  }
  for (const Term& term : terms_) narrow_->valueOf(term.expr);
  aim(*narrow_);
}

void Search::openWhole() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  deferredRequirements_.clear();
  deferredTerms_.clear();
  whole_ = open(denseSpace(demands_, relaxation_, newObjectsAllowed(demands_, relaxation_)));
  for (const Requirement& requirement : demands_.all()) {
    if (!relaxation_.keeps(requirement)) continue;
    const auto ground = [&] { whole_->require(whole_->literalOf(requirement)); };
    if (requirement.need != Need::Invariant) {
      ground();
    } else if (!isCheap(ground)) {
      deferredRequirements_.push_back(requirement);
    }
  }
  for (const Term& term : terms_) {
    const auto ground = [&] { whole_->valueOf(term.expr); };
    const auto values = possibleValues(demands_.model(), term.expr);
    if (!values) {
      ground();
    } else if (!isCheap(ground)) {
      whole_->standIn(term.expr, *values);
      deferredTerms_.push_back(&term.expr);
    }
  }
  aim(*whole_);
}

bool Search::isCheap(const std::function<void()>& grounding) {
  Circuit& circuit = whole_->circuit();
  const std::size_t allowance = circuit.allowance();
  if (options_.strategies.deferring)
    circuit.allow(std::min(allowance, circuit.spent() + options_.strategies.cheapGrounding));
  bool finished = true;
  try {
    grounding();
  } catch (const LimitReached&) {
    finished = false;
  }
  circuit.allow(allowance);
  return finished;
}

void Search::groundDeferred() {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  for (const Requirement& requirement : std::exchange(deferredRequirements_, {}))
    whole_->require(whole_->literalOf(requirement));
  for (const Expr* term : std::exchange(deferredTerms_, {})) whole_->settle(*term);
}

Answer Search::answered(Answer answer, const std::string& strategy) const {
  if (options_.statistics == nullptr || answer == Answer::OutOfBudget) return answer;
  auto& strategies = options_.statistics->answeredBy;
  if (std::ranges::find(strategies, strategy) == strategies.end()) strategies.push_back(strategy);
  return answer;
}

}  // namespace specimen
