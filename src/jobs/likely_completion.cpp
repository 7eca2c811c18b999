#include "jobs/likely_completion.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/chase/finished_draft.hpp"
#include "engine/stopwatch.hpp"
#include "engine/strategies/counting.hpp"
#include "engine/verify.hpp"
#include "jobs/kept_defaults.hpp"

namespace specimen {
namespace {

/// Whether a script leaves a value for the completion to fill in. What XMI omits has its default.
bool leavesValuesOpen(const Demands& demands) {
  const Model& model = demands.model();
  return !model.metamodel && std::ranges::any_of(demands.facts().objects(), [&](ObjectId object) {
    const Identity& identity = *demands.facts()[object].identity;
    return std::ranges::any_of(model.classes[identity.cls].attributes, [&](AttributeId attribute) {
      return !model.attributes[attribute].derivation && !demands.isSettled(identity, attribute);
    });
  });
}

/// Whether the evaluator accepts the guess, which is then the strategy's answer.
bool answers(const Demands& demands, const ObjectModel& objects, const std::string& strategy,
             const SearchOptions& options) {
  const Stopwatch stopwatch(options, Phase::Checking);
  Evaluator evaluator(objects, options.control);
  const auto holds = [&](const Requirement& requirement) { return isMet(demands, requirement, evaluator); };
  // The given facts come last in the list, and are the least likely to fail. The invariants cost the most.
  const auto facts = std::ranges::partition_point(demands.all(), std::not_fn(&Requirement::isGiven));
  if (!std::all_of(std::make_reverse_iterator(facts), demands.all().rend(), holds) ||
      !std::all_of(facts, demands.all().end(), holds))
    return false;
  if (options.statistics != nullptr) options.statistics->answeredBy.push_back(strategy);
  return true;
}

std::optional<ObjectModel> completionWithoutFormula(const Demands& demands, const SearchOptions& options) try {
  if (!leavesValuesOpen(demands) && answers(demands, demands.facts(), "the given state", options))
    return demands.facts();
  // A small completion is left to the solver, which also polishes it.
  if (static_cast<double>(demands.facts().size()) <=
      budgets::sparseFrom * static_cast<double>(options.strategies.smallProblem))
    return std::nullopt;
  options.control.progress("drafting a completion");
  const CountingResult counting = solveByCounting(demands, {}, options.control);
  if (counting.conflict) return std::nullopt;
  ObjectModel draft = finishedDraft(demands, counting.newObjects, options);
  if (!answers(demands, draft, "witness seeding", options)) return std::nullopt;
  return draft;
} catch (const LimitReached&) {
  return std::nullopt;
}

}  // namespace

std::optional<ObjectModel> likelyCompletion(const Demands& demands, const SearchOptions& options) {
  if (demands.problem().given.size() == 0) return std::nullopt;
  if (auto objects = options.strategies.seeding ? completionWithoutFormula(demands, options) : std::nullopt)
    return objects;
  return demands.model().metamodel ? completionKeepingDefaults(demands, options) : std::nullopt;
}

}  // namespace specimen
