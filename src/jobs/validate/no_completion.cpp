#include "jobs/validate/no_completion.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "search/causes.hpp"
#include "search/explain.hpp"
#include "search/narrow.hpp"
#include "search/polish.hpp"
#include "search/verify.hpp"

namespace specimen {
namespace {

constexpr Effort effortPerSearch = 3'000'000;

/// The source with its own rules, and one object of each carrier.
Requirements backgroundOf(const Demands& demands, const Sides& sides) {
  return without(demands.all(), [&](const Requirement& each) {
    const bool countsObjects = each.need == Need::ClassMin || each.need == Need::ClassMax;
    return sideOf(sides, demands, each) != Side::Source &&
           !(countsObjects && std::ranges::count(sides.carriers, each.id<ClassId>()) > 0);
  });
}

bool isBound(const Requirement& requirement) {
  return requirement.need > Need::NonEmpty && requirement.need <= Need::Strings;
}

std::string neededFor(const Requirement& bound, Evaluator& pair) {
  if (bound.need == Need::ClassMin || bound.need == Need::ClassMax)
    return std::to_string(pair.objects().objectsOf(bound.id<ClassId>()).size());
  if (bound.need == Need::LinkMin || bound.need == Need::LinkMax)
    return std::to_string(pair.links(bound.id<AssociationId>()).size());
  return "";
}

WiderCompletion completeWithout(const Demands& demands, const Requirements& bounds, const SearchOptions& options) {
  const Requirements kept = differenceOf(demands.all(), bounds);
  Relaxation relaxation = keepingOnly(demands, kept, options.control);
  for (std::int64_t& extra : relaxation.extraObjects)
    extra = std::max(extra, static_cast<std::int64_t>(demands.facts().size()));
  SideSearch side(demands, std::move(relaxation), {}, options);
  const Answer answer = side.run(effortPerSearch);
  if (answer != Answer::Found) return {answer == Answer::None ? Status::Unsatisfiable : Status::Unknown};

  Attempt& attempt = side.search().attempt();
  std::vector<Lit> met;
  std::vector<Lit> wishes;
  for (const Requirement& bound : bounds) wishes.push_back(attempt.literalOf(bound));
  Effort budget = effortPerSearch;
  grantWishes(attempt, met, wishes, budget);
  polish(attempt, met);
  WiderCompletion wider{Status::Satisfiable, attempt.objects().decode(attempt.solution())};
  Evaluator evaluator(*wider.pair, options.control);
  const auto isKept = [&](const Requirement& each) { return isMet(demands, each, evaluator); };
  if (!std::ranges::all_of(kept, isKept)) throw InternalError("a completion in wider bounds breaks a rule");
  wider.exceeded = without(bounds, isKept);
  return wider;
}

}  // namespace

WiderCompletion completeInWiderBounds(const Demands& demands, const Sides& sides, const Requirements& suspects,
                                      const SearchOptions& options) {
  const Requirements bounds = without(differenceOf(demands.all(), backgroundOf(demands, sides)), std::not_fn(isBound));
  const Requirements blamed = differenceOf(bounds, differenceOf(bounds, suspects));
  if (!blamed.empty()) {
    WiderCompletion wider = completeWithout(demands, blamed, options);
    if (wider.pair) return wider;
  }
  return completeWithout(demands, bounds, options);
}

Requirements explainNoCompletion(const Demands& demands, const Sides& sides, const Search& search,
                                 const SearchOptions& options, Finding& finding) {
  const Core core = findCore(demands, search, options, {backgroundOf(demands, sides)});
  finding.conflict = conflictOf(demands, core);
  narrow(demands, core, finding.conflict, options);
  const WiderCompletion wider = completeInWiderBounds(demands, sides, core.requirements, options);
  finding.inWiderBounds = wider.status;
  if (!wider.pair) return core.requirements;
  Evaluator evaluator(*wider.pair, options.control);
  for (const Requirement& bound : wider.exceeded)
    finding.tightBounds.push_back({causeOf(demands, bound), neededFor(bound, evaluator)});
  return core.requirements;
}

bool sharesConflict(const Demands& demands, const Sides& sides, const Requirements& conflict,
                    const SearchOptions& options) {
  // The facts of one problem are not those of another.
  if (std::ranges::any_of(conflict, &Requirement::isGiven)) return false;
  const Requirements kept = unionOf(conflict, backgroundOf(demands, sides));
  return SideSearch(demands, keepingOnly(demands, kept, options.control), {}, options).run(effortPerSearch) ==
         Answer::None;
}

}  // namespace specimen
