#include "engine/explain/selectors.hpp"

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/prove/alike_classes.hpp"
#include "engine/stopwatch.hpp"
#include "engine/strategies/relevance.hpp"
#include "engine/strategies/symmetry.hpp"
#include "engine/values/value_symmetry.hpp"

#include <algorithm>

namespace specimen {
namespace {

/// A guess need not have objects of every subclass, if nothing tells them apart.
void mergeAlikeClasses(const Demands& demands, const Selectors::Plan& plan, const Requirements& requirements,
                       ClassCounts& newObjects) {
  const Table<ClassId, ClassId> standIns =
      standInsFor(demands, requirements, mapped(termsOf(plan.premises), [](const Term& term) { return &term.expr; }));
  ClassCounts sums(newObjects.size());
  ClassCounts largest(newObjects.size());
  for (const ClassId cls : newObjects.ids()) {
    const bool merges = isGuessed(demands, plan.relaxation, cls) && isGuessed(demands, plan.relaxation, standIns[cls]);
    const ClassId standIn = merges ? standIns[cls] : cls;
    sums[standIn] += newObjects[cls];
    largest[standIn] = std::max(largest[standIn], newObjects[cls]);
  }
  for (const ClassId cls : newObjects.ids())
    newObjects[cls] = std::min(sums[cls], largest[cls] + budgets::extraWhenDropped);
}

}  // namespace

std::unique_ptr<Selectors> Selectors::open(const Demands& demands, Plan plan, const SearchOptions& options) {
  const Requirements requirements = unionOf(keptBy(plan.relaxation, demands), plan.selectable);
  const Table<ClassId, bool> isRelevant = relevantClasses(demands, requirements, termsOf(plan.premises));
  ClassCounts newObjects = newObjectsAllowed(demands, plan.relaxation);
  for (const ClassId cls : newObjects.ids()) {
    if (!isRelevant[cls]) newObjects[cls] = 0;
  }
  mergeAlikeClasses(demands, plan, requirements, newObjects);
  if (!plan.mayBeLarge && denseSize(demands, newObjects) > budgets::largestSelectable) return nullptr;
  try {
    return std::make_unique<Selectors>(demands, std::move(plan), newObjects, options);
  } catch (const LimitReached&) {
    return nullptr;
  }
}

Selectors::Selectors(const Demands& demands, Plan plan, const ClassCounts& newObjects, const SearchOptions& options)
    : plan_(std::move(plan)),
      attempt_(demands, plan_.relaxation, denseSpace(demands, plan_.relaxation, newObjects), plan_.unrolling,
               plan_.mayBeLarge ? limits::groundingSize : budgets::selectableGrounding, options) {
  const Stopwatch stopwatch(options, Phase::Grounding);
  for (const Requirement& requirement : keptBy(plan_.relaxation, demands))
    attempt_.require(attempt_.literalOf(requirement));
  attempt_.require(goalHolds(attempt_, plan_.premises));
  Circuit& circuit = attempt_.circuit();
  for (const Requirement& requirement : plan_.selectable) selectors_[requirement] = circuit.input();
  for (const auto& [requirement, selector] : selectors_) {
    const bool maySkip = plan_.skipsCostly && requirement.need == Need::Invariant;
    const std::size_t left = circuit.allowance() - circuit.spent();
    if (maySkip) circuit.allow(circuit.spent() + options.strategies.cheapGrounding);
    try {
      attempt_.require(circuit.implies(selector, attempt_.literalOf(requirement)));
    } catch (const LimitReached&) {
      if (!maySkip) throw;
      skipped_.push_back(requirement);
    }
    if (maySkip) circuit.allow(circuit.spent() + left);
  }
  if (options.strategies.symmetry)
    attempt_.breakSymmetry(
        classesWhoseNamesMatter(demands.model(), plan_.terms.empty() ? termsOf(plan_.premises) : plan_.terms));
  if (options.strategies.symmetry && plan_.onlyDecides)
    attempt_.require(usesStringsInOrder(circuit, attempt_.objects(), plan_.selectable, termsOf(plan_.premises)));
}

template <class Items, class SelectorOf>
Answer Selectors::check(Items& kept, Lit goal, const SelectorOf& selectorOf) {
  assumptions_ = {goal};
  for (const auto& item : kept) assumptions_.push_back(selectorOf(item));
  Effort budget = plan_.effort;
  const Answer answer = attempt_.check(assumptions_, budget);
  if (answer != Answer::None && answer != Answer::NoneInGuess) return answer;
  std::set<Lit> core(attempt_.core().begin(), attempt_.core().end());
  core.insert(always);
  std::erase_if(kept, [&](const auto& item) { return !core.contains(selectorOf(item)); });
  return answer;
}

Answer Selectors::check(Requirements& kept, const Expr* goal) {
  // Attempt::valueOf would keep what this goal cuts off out of all later checks.
  Grounder& grounder = attempt_.grounder();
  if (goal != nullptr) attempt_.circuit().allow(attempt_.circuit().spent() + budgets::goalGrounding);
  const auto [isMet, cutOff] =
      grounder.run([&] { return goal != nullptr ? truthOf(grounder.term(*goal)).yes : always; });
  const Answer answer = check(kept, attempt_.circuit().either(isMet, cutOff), [&](const Requirement& each) {
    return plan_.relaxation.keeps(each) ? always : selectors_.at(each);
  });
  assumptions_.push_back(!cutOff);
  return answer == Answer::Found && attempt_.solution()[cutOff] ? Answer::TooShallow : answer;
}

bool Selectors::shrink(Requirements& kept, std::vector<const Expr*>& goals) {
  Grounder& grounder = attempt_.grounder();
  attempt_.circuit().allow(attempt_.circuit().spent() + budgets::goalGrounding);
  std::map<const Expr*, Lit> goalLits;
  std::vector<Lit> needed;
  for (const Expr* goal : goals) {
    const auto [isMet, cutOff] = grounder.run([&] { return truthOf(grounder.term(*goal)).yes; });
    needed.push_back(goalLits[goal] = attempt_.circuit().either(isMet, cutOff));
  }
  for (const Requirement& each : kept) {
    if (!plan_.relaxation.keeps(each)) needed.push_back(selectors_.at(each));
  }
  Effort budget = plan_.effort;
  const auto refutes = [&](const std::vector<Lit>& some) {
    const Answer answer = attempt_.check(some, budget);
    if (answer == Answer::None || answer == Answer::NoneInGuess) needed = attempt_.core();
    return answer == Answer::None || answer == Answer::NoneInGuess;
  };
  if (!refutes(std::vector(needed))) return false;
  for (const Lit lit : std::vector(needed)) {
    std::vector<Lit> rest = needed;
    if (budget > 0 && std::erase(rest, lit) > 0) refutes(rest);
  }
  const auto isNeeded = [&](Lit lit) { return std::ranges::count(needed, lit) > 0; };
  std::erase_if(goals, [&](const Expr* goal) { return !isNeeded(goalLits[goal]); });
  std::erase_if(
      kept, [&](const Requirement& each) { return !plan_.relaxation.keeps(each) && !isNeeded(selectors_.at(each)); });
  return true;
}

Answer Selectors::check(std::vector<const Expr*>& kept) {
  return check(kept, always, [&](const Expr* part) { return attempt_.grounder().switchOf(*part); });
}

void Selectors::polishSolution() {
  polish(attempt_, assumptions_);
}

}  // namespace specimen
