#include "engine/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/deepening.hpp"
#include "engine/optimise/agreement.hpp"
#include "engine/prove/unbounded_prover.hpp"
#include "engine/refutation.hpp"
#include "engine/stopwatch.hpp"
#include "engine/strategies/projection.hpp"
#include "engine/strategies/symmetry.hpp"
#include "ground/space/domain.hpp"

namespace specimen {
namespace {

bool hasOpenValues(const Demands& demands, const Relaxation& relaxation) {
  return std::ranges::any_of(demands.storedAttributes(), [&](AttributeId attribute) {
    return domainOf(demands, attribute, [&](const Requirement& each) { return !relaxation.keeps(each); }).isOpen();
  });
}

}  // namespace

Search::Search(const Demands& demands, Relaxation relaxation, const SearchOptions& options, std::span<const Term> terms,
               bool populate)
    : demands_(demands),
      relaxation_(std::move(relaxation)),
      options_(options),
      terms_(terms),
      namesMatter_(classesWhoseNamesMatter(demands.model(), terms)),
      unrolling_(firstUnrolling),
      prover_(std::make_unique<UnboundedProver>(demands, relaxation_, terms, options)) {
  if (options.strategies.counting) {
    const Stopwatch stopwatch(options_, Phase::Solving);
    counting_ = solveByCounting(demands, relaxation_, options.control, populate);
  } else {
    counting_.newObjects = newObjectsNeeded(demands, relaxation_);
  }
  if (counting_.conflict) return;
  hasOtherValuesToTry_ = hasOpenValues(demands, relaxation_);
  const std::int64_t objects =
      std::accumulate(counting_.newObjects.begin(), counting_.newObjects.end(), std::int64_t{0});
  relaxation_.listsValues = hasOtherValuesToTry_ && objects > budgets::mostObjectsInTheories;
  planStages();
}

Search::~Search() = default;

void Search::forgetGroundings() {
  narrow_.reset();
  whole_.reset();
}

void Search::planStages() {
  forgetGroundings();
  stages_ = narrowStages(demands_, relaxation_, counting_.newObjects, options_);
  stage_ = 0;
  undecidedStages_ = 0;
  canRefuteEarly_ = options_.strategies.deferring && !isUnbounded() && !relaxation_.listsValues &&
                    wholeSize(demands_, relaxation_) <= budgets::largestEarlyRefutation;
}

void Search::require(Goal goal, std::optional<Expr> condition) {
  const Stopwatch stopwatch(options_, Phase::Grounding);
  if (narrow_) narrow_->require(goal(*narrow_));
  if (whole_) whole_->requireGoal(goal(whole_->attempt()));
  goals_.push_back(std::move(goal));
  if (condition) prover_->require(std::move(*condition));
}

void Search::exclude(const Combination& values) {
  requireOtherValues(values);
  prover_->exclude(values);
}

void Search::requireOtherValues(const Combination& values) {
  require([terms = terms_, values](Attempt& attempt) {
    std::vector<Lit> agree;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (values[i]) agree.push_back(hasValues(attempt, terms.subspan(i, 1), {&*values[i], 1}));
    }
    return !attempt.circuit().all(std::move(agree));
  });
}

void Search::requireInstead(Goal goal, std::optional<Expr> condition) {
  goals_.clear();
  prover_->forgetConditions();
  require(std::move(goal), std::move(condition));
}

Answer Search::next(Effort budget) {
  if (counting_.conflict) return answered(Answer::None, "counting");
  isFrugal_ = false;
  Effort forGuesses = std::min(budget, budgets::effortForAllGuesses);
  for (;;) {
    if (const std::optional<Answer> answer = searchStages(forGuesses)) return *answer;
    if (!isUnbounded() && !relaxation_.listsValues) {
      const Answer answer = searchWhole(std::min(budget, budgets::effortForWholeSpace));
      if (answer == Answer::Found || answer == Answer::None) return answer;
    }
    // A space that only outran the caller's budget is no harder to refute than all sizes are.
    const bool mayProve = isUnbounded() || budget == anyEffort || !obstacle_.empty();
    if (mayProve && !relaxation_.listsValues && isProved(ProofEffort::Deep)) return answered(Answer::None, "any size");
    const bool isWorthRelisting = relaxation_.listsValues || !obstacle_.empty() ||
                                  (budget == anyEffort && (undecidedStages_ > 0 || !isUnbounded()));
    if (!isWorthRelisting || !std::exchange(hasOtherValuesToTry_, false)) break;
    relaxation_.listsValues = !relaxation_.listsValues;
    forGuesses = std::min(budget, budgets::effortForAllGuesses);
    planStages();
  }
  if (budget != anyEffort) return Answer::OutOfBudget;
  throw LimitReached(howFarItLooked());
}

Answer Search::nextIfCheap(Effort& budget) {
  if (counting_.conflict) return answered(Answer::None, "counting");
  isFrugal_ = true;
  if (const std::optional<Answer> answer = searchStages(budget)) return *answer;
  // Counting may have bounded the objects meanwhile.
  return isUnbounded() || budget == 0 ? Answer::OutOfBudget : next(budget);
}

std::optional<Answer> Search::searchStages(Effort& budget) {
  for (; stage_ < stages_.size(); ++stage_) {
    if (isUnbounded() && (budget == 0 || undecidedStages_ >= budgets::undecidedTries)) break;
    const Stage stage = stages_[stage_];
    // Lists of values are a second try at the sizes that the theories could not decide, not a way to larger ones.
    if (isUnbounded() && relaxation_.listsValues && !hasOtherValuesToTry_ && stage.spare > budgets::modestSpare) break;
    options_.control.progress(
        fmt::format("searching: {}, step {} of {}", stage.strategy, stage_ + 1, stages_.size() + 1));
    Effort cost = 0;
    const Answer answer = searchNarrow(budget, cost);
    budget -= std::min(budget, cost);
    if (answer == Answer::Found) {
      lastFruitful_ = stage_;
      proofsTried_ = std::min(proofsTried_, 1);
      for (const Term& term : terms_)
        triedValues_.emplace(&term, decode(narrow_->valueOf(term.expr).value, narrow_->solution()));
      return answered(Answer::Found, stage.strategy);
    }
    if (narrow_) narrowGrounding_ = narrow_->circuit().spent();
    narrow_.reset();
    // While widening still brings something new there is likely more, and only the cheapest proof is worth a try.
    // The narrowest space leaves so little choice that it says nothing of what is missing.
    if (!goals_.empty() && stage_ > 0 && isRefutedEarly(lastFruitful_ != stage_))
      return answered(Answer::None, "relaxation");
    // A wider layout of the same objects is harder still, and gets less effort than the stage with all their links.
    while (isUnbounded() && !stage.dense && answer == Answer::OutOfBudget && !relaxation_.listsValues &&
           stage_ + 1 < stages_.size() && !stages_[stage_ + 1].dense)
      ++stage_;
    if (!isUnbounded() || !stage.dense) continue;
    const bool isRefuted = answer == Answer::None || answer == Answer::NoneInGuess;
    if (!isRefuted && (answer != Answer::TooShallow || proofsTried_ > 0)) ++undecidedStages_;
    if (isRefuted) lastRefuted_ = *stage.dense;
    if (isRefuted && !relaxation_.listsValues) roomRefuted_ = std::max(roomRefuted_, stage.spare);
    if (stage.spare < budgets::spareBeforeProof && cost < budgets::effortBeforeProof && isRefuted) continue;
    const bool isDeep =
        proofsTried_ >= budgets::proofsBeforeDeepProof || (proofsTried_ > 0 && cost >= budgets::effortBeforeDeepProof);
    if (isFrugal_) budget -= std::min(budget, budgets::quickProof.effort);
    if (isProved(isDeep && !isFrugal_ ? ProofEffort::Deep : ProofEffort::Quick,
                 lastRefuted_.empty() ? nullptr : &lastRefuted_))
      return answered(Answer::None, "any size");
    if (stage.spare > 0 && isBoundedByCounting()) {
      planStages();
      return searchStages(budget);
    }
  }
  return std::nullopt;
}

Answer Search::checkNarrow(Effort budget, Effort& cost) {
  const bool splits = options_.strategies.splitting && terms_.empty() && !narrow_->objects().space().isUniform &&
                      narrow_->circuit().size() > budgets::gatesPerOpenChoice * options_.strategies.smallProblem;
  if (const auto answer = splits ? narrow_->checkInParts(budgets::effortPerPart) : std::nullopt) return *answer;
  // Terms join all the blocks into one formula, and the next stage of a large one may be too large to ground.
  const bool isLarge = !terms_.empty() && !isUnbounded() && narrow_->circuit().spent() > budgets::selectableGrounding;
  const Effort usual = (isLarge ? budgets::stageFactorIfUnbounded : 1) *
                       (budgets::effortPerStage + budgets::effortPerGate * narrow_->circuit().size());
  const bool isLastResort = isUnbounded() && stages_[stage_].dense && !relaxation_.listsValues;
  Effort granted = isLastResort ? std::clamp(budget, usual, budgets::stageFactorIfUnbounded * usual) : usual;
  if (isFrugal_) granted = std::min(granted, budget);
  Effort left = granted;
  const Answer answer = narrow_->check({}, left);
  cost += granted - left + narrow_->circuit().spent();
  return answer;
}

Answer Search::searchNarrow(Effort budget, Effort& cost) {
  // What cannot be at any depth is cheaper to prove than to unroll.
  const std::size_t deepest = isUnbounded() && proofsTried_ == 0 ? unrolling_ : budgets::deepestNarrowUnrolling;
  Answer answer = Answer::OutOfBudget;
  try {
    deepenUntil(unrolling_, deepest, [&](bool hasGrown) {
      if (hasGrown) forgetGroundings();
      if (!narrow_) openNarrow();
      answer = checkNarrow(budget, cost);
      return answer != Answer::TooShallow;
    });
  } catch (const LimitReached& limit) {
    obstacle_ = limit.what();
    // More objects would only meet the limit again.
    if (stages_[stage_].dense) undecidedStages_ = budgets::undecidedTries;
    return Answer::OutOfBudget;
  }
  if (answer == Answer::TooShallow && unrolling_ >= budgets::deepestNarrowUnrolling && isUnbounded())
    obstacle_ = "it may need a deeper recursion or a longer collection, for which C_attr_minSize makes room";
  return answer;
}

bool Search::isRefutedEarly(bool withInvariants) {
  if (!options_.strategies.deferring || isUnbounded() || relaxation_.listsValues) return false;
  ruleOutTermValues();
  if (!canRefuteEarly_) return !terms_.empty() && isProved(ProofEffort::Quick);
  try {
    if (!whole_) openWhole();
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
  const std::size_t allowance = options_.strategies.cheapGrounding + narrowGrounding_;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const std::vector<Value> untried =
        filtered(literalValues(demands_.model(), terms_[i].expr.type),
                 [&](const Value& value) { return triedValues_.emplace(&terms_[i], value).second; });
    if (untried.empty()) continue;
    for (const Value& value : valuesRuledOut(demands_, relaxation_, terms_[i], untried, allowance, options_)) {
      Combination impossible(terms_.size());
      impossible[i] = value;
      exclude(impossible);
    }
  }
}

Answer Search::checkWhole(Effort& budget) {
  if (!whole_) openWhole();
  if (whole_->sparesWork() && whole_->refutesWithCheapInvariants()) return answered(Answer::None, "relaxation");
  whole_->finish();
  const Answer answer = whole_->attempt().check({}, budget);
  if (answer == Answer::NoneInGuess) throw LimitReached("a qualifier has more values than can be tried");
  if (answer != Answer::TooShallow) return answered(answer, "whole space");
  return isProved(ProofEffort::Quick) ? answered(Answer::None, "any size") : answer;
}

Answer Search::searchWhole(Effort budget) {
  options_.control.progress("searching the whole space");
  obstacle_.clear();
  try {
    Answer answer = Answer::TooShallow;
    const bool isSettled = deepenUntil(unrolling_, limits::unrollDepth, [&](bool hasGrown) {
      if (hasGrown) whole_.reset();
      answer = checkWhole(budget);
      return answer != Answer::TooShallow;
    });
    if (isSettled) return answer;
    throw LimitReached(
        fmt::format("the answer may depend on a recursion more than {} calls deep, on a range, closure or collection "
                    "of very many values, or on an operation without an OCL body",
                    limits::unrollDepth));
  } catch (const LimitReached& limit) {
    if (!hasOtherValuesToTry_ && !isProved(ProofEffort::Deep)) throw;
    if (!hasOtherValuesToTry_) return answered(Answer::None, "any size");
    whole_.reset();
    unrolling_ = std::min(unrolling_, budgets::deepestNarrowUnrolling);
    obstacle_ = limit.what();
    return Answer::OutOfBudget;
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
