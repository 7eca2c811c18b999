#include "engine/explain/core.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"

namespace specimen {
namespace {

SearchOptions silenced(SearchOptions options) {
  options.control.onProgress = nullptr;
  options.statistics = nullptr;
  return options;
}

}  // namespace

Requirements unionOf(const Requirements& some, const Requirements& others) {
  Requirements result;
  std::ranges::set_union(some, others, std::back_inserter(result));
  return result;
}

Requirements differenceOf(const Requirements& all, const Requirements& unwanted) {
  Requirements result;
  std::ranges::set_difference(all, unwanted, std::back_inserter(result));
  return result;
}

Requirements keptBy(const Relaxation& relaxation, const Demands& demands) {
  return without(demands.all(), [&](const Requirement& each) { return !relaxation.keeps(each); });
}

bool limitsSpace(const Requirement& requirement) {
  return requirement.isDomain() || requirement.need == Need::ClassMax || requirement.need == Need::SizeMax;
}

bool isUpperBound(const Requirement& requirement) {
  return limitsSpace(requirement) || requirement.need == Need::TotalMax || requirement.need == Need::LinkMax ||
         requirement.need == Need::DefinedMax;
}

Relaxation dropping(const Demands& demands, const Requirements& kept, std::int64_t extraObjects) {
  const Requirements dropped = differenceOf(demands.all(), kept);
  return {{dropped.begin(), dropped.end()}, ClassCounts(demands.model().classes.size(), extraObjects)};
}

Relaxation keepingOnly(const Demands& demands, const Requirements& kept, const Control& control) {
  const CountingResult counting = solveByCounting(demands, dropping(demands, kept, limits::objectSlots), control);
  Relaxation relaxation = dropping(demands, kept, 0);
  const ClassCounts allowed = newObjectsAllowed(demands, relaxation);
  for (const ClassId cls : allowed.ids())
    relaxation.extraObjects[cls] = std::max(budgets::extraWhenDropped, counting.newObjects[cls] - allowed[cls]);
  ClassCounts room = counting.newObjects;
  for (const ClassId cls : room.ids()) room[cls] += budgets::extraWhenDropped;
  return withRoom(demands, std::move(relaxation), room);
}

std::span<const Term> termsOf(const Premises& premises) {
  return {premises.goal.get(), premises.goal ? 1U : 0U};
}

Lit goalHolds(Attempt& attempt, const Premises& premises) {
  if (!premises.goal) return always;
  const auto& [value, cutOff] = attempt.valueOf(premises.goal->expr);
  return attempt.circuit().either(truthOf(value).yes, cutOff);
}

SideSearch::SideSearch(const Demands& demands, Relaxation relaxation, Premises premises, SearchOptions options)
    : options_(silenced(std::move(options))),
      premises_(std::move(premises)),
      search_(demands, std::move(relaxation), options_, termsOf(premises_)) {
  if (premises_.goal)
    search_.require([this](Attempt& attempt) { return goalHolds(attempt, premises_); }, premises_.goal->expr);
}

Answer SideSearch::run(Effort budget) {
  try {
    return search_.next(budget);
  } catch (const LimitReached&) {
    return Answer::OutOfBudget;
  }
}

}  // namespace specimen
