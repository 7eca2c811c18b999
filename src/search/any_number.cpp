#include "search/any_number.hpp"

#include <algorithm>

#include "search/explain.hpp"
#include "search/narrow.hpp"
#include "search/small_model.hpp"

namespace specimen {
namespace {

bool isRefutedByCounting(const Demands& demands, const Requirements& inForce, const Control& control) {
  Problem boundless = demands.problem();
  for (ClassBounds& bounds : boundless.bounds.classes) bounds.count.max.value = unlimited;
  const Demands others(boundless);
  return takeCensus(others, dropping(others, inForce, 0), control).conflict.has_value();
}

bool fitsWidenedSpace(const Demands& demands, const ClassCounts& enough) {
  const ClassCounts room = newObjectsAllowed(demands, dropping(demands, {}, leastExtraObjects));
  return std::ranges::equal(enough, room, std::less_equal<>());
}

}  // namespace

bool holdsForAnyNumber(const Demands& demands, const Core& core, const Control& control) {
  const Requirements inForce = unionOf(core.requirements, core.premises.background);
  if (std::ranges::any_of(inForce, isUpperBound)) return false;
  const auto enough = enoughObjects(demands, inForce, termsOf(core.premises));
  return (enough && fitsWidenedSpace(demands, *enough)) || isRefutedByCounting(demands, inForce, control);
}

Reason reasonOf(const Demands& demands, const Core& core, const SearchOptions& options) {
  // Counting has a budget of its own, and what was found must be delivered even once the time is up.
  Reason reason{conflictOf(demands, core), holdsForAnyNumber(demands, core, {})};
  narrow(demands, core, reason.conflict, options);
  return reason;
}

}  // namespace specimen
