#include "engine/prove/unbounded_prover.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "engine/explain/selectors.hpp"
#include "engine/strategies/relevance.hpp"
#include "engine/strategies/stages.hpp"
#include "engine/values/possible_values.hpp"
#include "normal/conditions.hpp"

namespace specimen {

UnboundedProver::UnboundedProver(const Demands& demands, const Relaxation& relaxation, std::span<const Term> terms,
                                 const SearchOptions& options)
    : demands_(demands), relaxation_(relaxation), terms_(terms), options_(options) {}

UnboundedProver::Progress UnboundedProver::prove(const ClassCounts* refuted, ProofEffort effort) {
  // Without a class to exclude, the terms are only what the goals read.
  while (possible_.size() < terms_.size() && !excluded_.empty())
    possible_.push_back(possibleValues(demands_, relaxation_, terms_[possible_.size()].expr).value_or(Domain()).values);
  Progress progress;
  std::unique_ptr<Selectors> space;
  for (;;) {
    const std::vector<const Combination*> known = mapped(excluded_, [](const Combination& each) { return &each; });
    Combination open(possible_.size());
    progress.isProved = !findOpenCombination(open, 0, known);
    if (progress.isProved) return progress;
    const Refutation whole{keptBy(relaxation_, demands_), goalsFor(open), relaxation_.loosened};
    progress.openGoals = whole.goals;
    std::optional<Refutation> core = refuted != nullptr ? coreOf(whole, *refuted, space) : std::nullopt;
    bool coreStands = core && stands(*core, effort, progress);
    // The core of a larger space may be out of reach, or no easier than one that a quick proof has given up on.
    std::vector<Refutation>& earlier = unprovedCores_[whole.goals];
    for (auto each = earlier.rbegin(); each != earlier.rend() && !coreStands && effort == ProofEffort::Deep; ++each) {
      coreStands = stands(*each, effort, progress);
      if (coreStands) core = *each;
    }
    if (core && !coreStands) earlier.push_back(*core);
    const bool needsMoreObjects = effort != ProofEffort::Deep && !progress.likelyCounts.empty();
    if (!coreStands && (needsMoreObjects || !stands(whole, effort, progress))) {
      if (core) widen(*core, *refuted, progress.likelyCounts);
      return progress;
    }
    const std::vector<const Expr*>& needed = (coreStands ? *core : whole).goals;
    for (std::size_t term = 0; term < open.size(); ++term) {
      if (open[term] && std::ranges::count(needed, hasValue(term, *open[term])) == 0) open[term].reset();
    }
    if (!open.empty() && std::ranges::none_of(possible_, &std::vector<Value>::empty))
      progress.impossible.push_back(open);
    if (open.empty()) return {.isProved = true};
    excluded_.push_back(std::move(open));
  }
}

/// `fitting` are the excluded combinations that agree with the values chosen so far.
bool UnboundedProver::findOpenCombination(Combination& combination, std::size_t term,
                                          const std::vector<const Combination*>& fitting) const {
  const auto coversAll = [&](const Combination* known) {
    for (std::size_t i = 0; i < known->size(); ++i) {
      if ((*known)[i] && (i >= term || !combination[i])) return false;
    }
    return true;
  };
  if (std::ranges::any_of(fitting, coversAll)) return false;
  if (term == combination.size()) return true;
  if (possible_[term].empty()) return findOpenCombination(combination, term + 1, fitting);
  return std::ranges::any_of(possible_[term], [&](const Value& value) {
    combination[term] = value;
    const std::vector<const Combination*> still =
        filtered(fitting, [&](const Combination* known) { return (*known)[term].value_or(value) == value; });
    return findOpenCombination(combination, term + 1, still);
  });
}

const Expr* UnboundedProver::hasValue(std::size_t term, const Value& value) {
  const Expr*& goal = hasValue_[{term, value}];
  if (goal == nullptr) goal = &goals_.emplace_back(condition::haveValues(terms_.subspan(term, 1), {&value, 1}));
  return goal;
}

std::vector<const Expr*> UnboundedProver::goalsFor(const Combination& combination) {
  std::vector<const Expr*> goals = conditions_;
  for (std::size_t term = 0; term < combination.size(); ++term) {
    if (combination[term]) goals.push_back(hasValue(term, *combination[term]));
  }
  // Terms with endlessly many values must avoid those that they have had beside these.
  for (std::size_t place = 0; place < excluded_.size(); ++place) {
    const Combination& known = excluded_[place];
    if (!std::ranges::equal(known, combination,
                            [](const auto& one, const auto& other) { return !one || !other || one == other; }))
      continue;
    if (!avoids_.contains(place)) {
      Expr hasAll = condition::constant(true);
      for (std::size_t term = 0; term < known.size(); ++term) {
        if (known[term]) hasAll = condition::both(std::move(hasAll), *hasValue(term, *known[term]));
      }
      avoids_[place] = &goals_.emplace_back(condition::negation(std::move(hasAll)));
    }
    goals.push_back(avoids_[place]);
  }
  return goals;
}

std::optional<Refutation> UnboundedProver::coreOf(Refutation whole, const ClassCounts& refuted,
                                                  std::unique_ptr<Selectors>& space) {
  if (denseSize(demands_, refuted) > budgets::largestSelectable) return std::nullopt;
  try {
    if (!space) {
      Selectors::Plan plan{relaxation_,
                           without(whole.requirements, &Requirement::shapesSpace),
                           {},
                           firstUnrolling,
                           budgets::effortPerQuickTrial};
      plan.relaxation.dropped.insert(plan.selectable.begin(), plan.selectable.end());
      plan.relaxation.listsValues = false;
      plan.terms = terms_;
      space = std::make_unique<Selectors>(demands_, std::move(plan), refuted, options_);
    }
    if (!space->shrink(whole.requirements, whole.goals)) return std::nullopt;
    splitInvariants(whole);
    space->shrink(whole.requirements, whole.goals);
    return whole;
  } catch (const LimitReached&) {
    return std::nullopt;
  }
}

/// Makes a goal of each conjunct of the invariants, so that those which do not matter can be left out too.
void UnboundedProver::splitInvariants(Refutation& refutation) {
  if (!refutation.loosened.empty()) return;
  std::erase_if(refutation.requirements, [&](const Requirement& requirement) {
    if (requirement.need != Need::Invariant) return false;
    const auto id = requirement.id<InvariantId>();
    const Invariant& invariant = demands_.model().invariants[id];
    if (invariant.existential || demands_.bounds().invariants[id].value != InvariantUse::Active ||
        !invariant.body.is(Op::And))
      return false;
    const auto [entry, isNew] = conjuncts_.try_emplace(id);
    for (const Expr* conjunct : isNew ? chainOf(invariant.body, Op::And) : std::vector<const Expr*>())
      entry->second.push_back(condition::holds(
          {.context = invariant.context, .variableCount = invariant.variableCount, .body = *conjunct}));
    for (const Expr& conjunct : entry->second) refutation.goals.push_back(&conjunct);
    return true;
  });
}

/// Unless the proof asks for clearly more objects than there were, the other classes of the core are too small: they
/// get as many, or twice what they had.
void UnboundedProver::widen(const Refutation& core, const ClassCounts& refuted, ClassCounts& counts) const {
  const std::vector<Term> goals = mapped(core.goals, [](const Expr* goal) { return Term{"", *goal}; });
  const Requirements rules =
      without(core.requirements, [](const Requirement& each) { return each.need == Need::NonEmpty; });
  const Table<ClassId, bool> isBlamed = relevantClasses(demands_, rules, goals);
  if (counts.empty()) counts = ClassCounts(refuted.size());
  for (const ClassId cls : counts.ids()) {
    if (counts[cls] > demands_.givenCount(cls) + refuted[cls] + budgets::extraWhenDropped) return;
  }
  const std::int64_t most = std::ranges::max(counts);
  for (const ClassId cls : counts.ids()) {
    if (isBlamed[cls] && isGuessed(demands_, relaxation_, cls) && counts[cls] == 0)
      counts[cls] = demands_.givenCount(cls) +
                    std::min(most > 0 ? std::max(most, refuted[cls]) : 2 * refuted[cls], limits::guessedObjects);
  }
}

bool UnboundedProver::stands(const Refutation& refutation, ProofEffort effort, Progress& progress) {
  const auto [entry, isNew] = failed_.try_emplace({refutation.requirements, refutation.goals}, effort);
  if (!isNew && std::exchange(entry->second, std::max(entry->second, effort)) >= effort) return false;
  ClassCounts likely;
  if (standingOf(demands_, refutation, effort, options_.control, &likely) != Standing::Open) {
    failed_.erase(entry);
    return true;
  }
  if (progress.likelyCounts.empty() && std::ranges::any_of(likely, [](std::int64_t count) { return count > 1; }))
    progress.likelyCounts = std::move(likely);
  return false;
}

}  // namespace specimen
