#include "jobs/validate/no_completion.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "engine/explain/causes.hpp"
#include "engine/explain/explain.hpp"
#include "engine/explain/narrow.hpp"
#include "engine/refutation.hpp"
#include "eval/evaluator.hpp"
#include "jobs/validate/widening.hpp"

namespace specimen {
namespace {

std::string neededFor(const Requirement& bound, Evaluator& pair) {
  if (bound.need == Need::ClassMin || bound.need == Need::ClassMax)
    return std::to_string(pair.objects().objectsOf(bound.id<ClassId>()).size());
  if (bound.need == Need::TotalMax) return std::to_string(pair.instances(bound.id<ClassId>()).size());
  if (bound.need == Need::LinkMin || bound.need == Need::LinkMax)
    return std::to_string(pair.links(bound.id<AssociationId>()).size());
  return "";
}

}  // namespace

Requirements explainNoCompletion(const Demands& demands, const Sides& sides, std::size_t unrolling,
                                 const SearchOptions& options, Finding& finding) {
  const Core core = findCore(demands, unrolling, options, {backgroundOf(demands, sides)});
  finding.conflict = conflictOf(demands, core);
  narrow(demands, core, finding.conflict, options);
  finding.forAnyNumber = rulesOutAnySize(demands, sides, core.requirements, options);
  if (finding.forAnyNumber) {
    finding.inWiderBounds = Status::Unsatisfiable;
    return core.requirements;
  }
  const WiderCompletion wider = completeInWiderBounds(demands, sides, core.requirements, options);
  finding.inWiderBounds = wider.status;
  if (!wider.pair) return core.requirements;
  Evaluator evaluator(*wider.pair, options.control);
  for (const Requirement& bound : wider.exceeded)
    finding.tightBounds.push_back({causeOf(demands, bound), neededFor(bound, evaluator)});
  return core.requirements;
}

bool rulesOutAnySize(const Demands& demands, const Sides& sides, const Requirements& conflict,
                     const SearchOptions& options) {
  if (demands.bounds().isDerived) return true;
  if (std::ranges::any_of(conflict, isBound)) return false;
  return isQuicklyProved(demands, {unionOf(conflict, backgroundOf(demands, sides))}, options.control);
}

bool sharesConflict(const Demands& demands, const Sides& sides, const Requirements& conflict,
                    const SearchOptions& options) {
  // The facts of one problem are not those of another.
  if (std::ranges::any_of(conflict, &Requirement::isGiven)) return false;
  const Requirements kept = unionOf(conflict, backgroundOf(demands, sides));
  return SideSearch(demands, keepingOnly(demands, kept, options.control), {}, options)
             .run(budgets::effortPerFrequentQuery) == Answer::None;
}

}  // namespace specimen
