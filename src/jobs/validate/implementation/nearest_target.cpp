#include "jobs/validate/implementation/nearest_target.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/verify.hpp"
#include "jobs/validate/guesses.hpp"
#include "jobs/validate/side_agreement.hpp"
#include "jobs/validate/widening.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

/// Returns what keeps the solution as near as it has come.
std::vector<Lit> approach(Attempt& attempt, std::vector<Agreement> agreements) {
  std::ranges::stable_sort(agreements, {}, &Agreement::aspect);
  const std::vector<Lit> soft = mapped(agreements, &Agreement::holds);
  const std::vector<Lit> changes = mapped(soft, &Lit::operator!);
  Effort budget = budgets::effortOfNearest;
  std::vector<Lit> kept;
  satisfyMost(attempt, kept, soft, budget);
  for (;;) {
    const std::int64_t count = std::ranges::count_if(changes, [&](Lit change) { return attempt.solution()[change]; });
    if (count <= 1 || count > budgets::mostChangesCounted) break;
    const Lit fewer = atMost(attempt.circuit(), changes, count - 1);
    if (attempt.improve({fewer}, budget) != Verdict::Satisfiable) break;
  }
  return filtered(soft, [&](Lit lit) { return attempt.solution()[lit]; });
}

}  // namespace

std::optional<ObjectModel> nearestRightPair(Problem problem, const Sides& sides, const ObjectModel& known,
                                            const SearchOptions& options) {
  if (problem.given.size() > known.size() + budgets::hopelessSurplus) return std::nullopt;
  // An object of the output can become any other of its class, so the known target needs no room beside them.
  widenToHold(problem.bounds, sides, known);
  for (const ClassId cls : sides.classes.ids()) {
    if (sides.classes[cls] == Side::Target && problem.model->classes[cls].hasObjects())
      ++problem.bounds.classes[cls].count.max.value;
  }
  problem = withinGuesses(std::move(problem));
  const Demands demands(problem);
  if (wholeSize(demands) > budgets::largestDenseSpace) return std::nullopt;
  const Requirements kept = without(demands.all(), [&](const Requirement& each) {
    return each.isGiven() && sideOf(sides, demands, each) == Side::Target;
  });
  SideSearch side(demands, dropping(demands, kept, 0), {}, inWholeSpaceOnly(options));
  if (side.run(budgets::effortOfNearest) != Answer::Found) return std::nullopt;
  Attempt& attempt = side.search().attempt();
  const ObjectModel output = projection(sides, demands.facts(), Side::Target);
  polish(attempt, approach(attempt, agreementsOn(Side::Target, sides, attempt.circuit(), attempt.objects(), output)));
  return checkedSolution(attempt, kept, options);
}

}  // namespace specimen
