#include "jobs/validate/exhaustive/all_pairs.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/strategies/counting.hpp"
#include "engine/strategies/stages.hpp"
#include "engine/strategies/symmetry.hpp"
#include "jobs/validate/guesses.hpp"
#include "logic/counting.hpp"

namespace specimen {

AllPairs::AllPairs(const Transformation& transformation, Purpose purpose, const Room& room,
                   const SearchOptions& options)
    : transformation_(transformation),
      purpose_(purpose),
      options_(options),
      problem_(withinGuesses(pairProblem(transformation, room, {}))),
      demands_(problem_),
      setting_(makeSetting()) {
  for (const Requirement& requirement : demands_.all()) {
    const Side side = sideOf(sides(), demands_, requirement);
    if (side == Side::Source || side == Side::Each) sourceRules_.push_back(requirement);
    if (side != Side::Source) completionRules_.push_back(requirement);
  }
}

ModelCopy::Setting AllPairs::makeSetting() const {
  // What the bounds ask of the other side is a rule to meet, and must not be built into the space: a source has none of
  // it.
  Relaxation relaxation;
  for (const Requirement& each : demands_.all()) {
    if ((each.need == Need::ClassMin || each.isGiven()) && sideOf(sides(), demands_, each) != Side::Source)
      relaxation.dropped.insert(each);
  }
  ClassCounts counts = mostNewObjects(demands_, {}, options_.control);
  const ClassCounts allowed = newObjectsAllowed(demands_, {});
  std::int64_t longestChain = 1;
  for (const ClassId cls : counts.ids()) {
    if (sides().classes[cls] == Side::Source || std::ranges::count(sides().carriers, cls) > 0)
      counts[cls] = allowed[cls];
    longestChain = std::max(longestChain, counts[cls] + demands_.givenCount(cls));
  }
  Space space = denseSpace(demands_, relaxation, counts);
  return {demands_, std::move(relaxation), std::move(space),
          std::min<std::size_t>(longestChain + 1, budgets::deepestNarrowUnrolling), options_.control};
}

bool AllPairs::isSource(ObjectId slot) const {
  return sides().classes[setting_.space.slots[slot].identity->cls] == Side::Source;
}

Content AllPairs::withSource(Content rest, const Content& source) const {
  for (const ObjectId slot : rest.exists.ids()) {
    if (!isSource(slot)) continue;
    rest.exists[slot] = source.exists[slot];
    rest.fields[slot] = source.fields[slot];
  }
  for (const AssociationId association : rest.links.ids()) {
    if (sides().associations[association] == Side::Source) rest.links[association] = source.links[association];
  }
  return rest;
}

Content AllPairs::sourceAlone(Content pair) const {
  for (const ObjectId slot : pair.exists.ids()) {
    if (!isSource(slot))
      pair.exists[slot] = Lit::of(std::ranges::count(sides().carriers, setting_.space.slots[slot].identity->cls) > 0);
  }
  for (const AssociationId association : pair.links.ids()) {
    if (sides().associations[association] == Side::Source) continue;
    for (SymbolicLink& link : pair.links[association]) link.guard = never;
  }
  return pair;
}

Lit AllPairs::isWorthTesting(Circuit& circuit, const SymbolicModel& objects) const {
  std::vector<Lit> ways{Lit::of(!problem_.bounds.isDerived)};
  for (const ObjectId slot : setting_.space.slots.ids()) {
    if (isSource(slot)) ways.push_back(objects.exists(slot));
  }
  return circuit.any(std::move(ways));
}

Lit AllPairs::isSmaller(Circuit& circuit, const SymbolicModel& objects, const Assignment& solution) const {
  std::vector<Lit> parts;
  for (const ObjectId slot : setting_.space.slots.ids()) {
    if (isSource(slot)) parts.push_back(objects.exists(slot));
  }
  for (const AssociationId association : sides().associations.ids()) {
    if (sides().associations[association] != Side::Source) continue;
    for (const SymbolicLink& link : objects.links(association)) parts.push_back(link.guard);
  }
  return !atLeast(circuit, parts, std::ranges::count_if(parts, [&](Lit part) { return solution[part]; }));
}

Table<ClassId, bool> AllPairs::pinnedClasses(std::initializer_list<Side> pinnedSides) const {
  Table<ClassId, bool> pinned = classesWhoseNamesMatter(demands_.model(), {});
  for (const ClassId cls : pinned.ids())
    pinned[cls] = pinned[cls] || std::ranges::count(pinnedSides, sides().classes[cls]) > 0;
  return pinned;
}

Effort AllPairs::effortPerCheck() const {
  if (purpose_ == Purpose::FindCounterexample) return budgets::effortForCounterexample;
  return isFinite(demands_) ? budgets::effortForWholeSpace : budgets::effortWithOpenValues;
}

std::optional<Assignment> AllPairs::solvePreferring(Solver& solver, const std::vector<Lit>& assumptions,
                                                    std::vector<Lit> soft) const {
  std::erase_if(soft, [&](Lit lit) { return lit.isConstant() || std::ranges::count(assumptions, lit) > 0; });
  std::optional<Assignment> solution;
  int tries = 0;
  const auto check = [&](const std::vector<Lit>& all) {
    if (!soft.empty() && ++tries > budgets::triesWithSoft) return Verdict::OutOfBudget;
    Effort budget = soft.empty() ? effortPerCheck() : budgets::effortPerSoftSet;
    const Verdict verdict = solver.check(all, budget);
    if (verdict == Verdict::Satisfiable) solution = solver.withPlainValues(solver.solution(), all);
    return verdict;
  };
  if (relaxByCores(solver, assumptions, soft, GiveUp::LaterHalf, check) != Verdict::OutOfBudget) return solution;
  if (!soft.empty()) return solvePreferring(solver, assumptions, {});
  throw LimitReached("the solver gave up; a smaller scope, or bounds on the values, may settle it");
}

void AllPairs::requireNothingLeftOut(Solver& solver, Lit cutOff) const {
  if (purpose_ == Purpose::FindCounterexample) return;
  if (!hasAllValues(setting_.space))
    throw LimitReached("a qualifier or an attribute has more values than can be tried; a bounds file can list them");
  Effort budget = effortPerCheck();
  if (solver.check({&cutOff, 1}, budget) != Verdict::Unsatisfiable)
    throw LimitReached("the answer may depend on a deep recursion, or on an operation without an OCL body");
}

}  // namespace specimen
