#include "jobs/validate/widening.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/cut_short.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/values/stored_values.hpp"
#include "engine/verify.hpp"
#include "jobs/validate/guesses.hpp"

namespace specimen {
namespace {

WiderCompletion completeWithout(const Demands& demands, const Requirements& bounds, const SearchOptions& options) {
  const Requirements kept = differenceOf(demands.all(), bounds);
  Relaxation relaxation = keepingOnly(demands, kept, options.control);
  for (std::int64_t& extra : relaxation.extraObjects)
    extra = std::max(extra, static_cast<std::int64_t>(demands.facts().size()));
  SideSearch side(demands, std::move(relaxation), {}, options);
  const Answer answer = side.run(budgets::effortPerFrequentQuery);
  if (answer != Answer::Found) return {answer == Answer::None ? Status::Unsatisfiable : Status::Unknown};

  Attempt& attempt = side.search().attempt();
  std::vector<Lit> met;
  const std::vector<Lit> soft = mapped(bounds, [&](const Requirement& bound) { return attempt.literalOf(bound); });
  Effort budget = budgets::effortPerFrequentQuery;
  satisfyMost(attempt, met, soft, budget);
  polish(attempt, met);
  WiderCompletion wider{Status::Satisfiable, checkedSolution(attempt, kept, options)};
  Evaluator evaluator(*wider.pair, options.control);
  wider.exceeded = without(bounds, [&](const Requirement& each) { return isMet(demands, each, evaluator); });
  return wider;
}

/// With values in as many attributes as it can have.
SmallCompletion searchSmall(const Problem& problem, Effort effort, const SearchOptions& options) {
  const Demands demands(problem);
  SearchOptions fewestFirst = options;
  // Even a small space can be costly to ground, and most of a derived one is not needed.
  if (wholeSize(demands) <= static_cast<double>(options.strategies.smallProblem))
    fewestFirst.strategies = {.sparseLinks = false, .seeding = false, .splitting = false, .smallProblem = 0};
  Search search(demands, {}, fewestFirst);
  if (search.next(effort) != Answer::Found) return {std::nullopt, search.unrolling()};
  Attempt& attempt = search.attempt();
  std::vector<Lit> kept;
  if (problem.bounds.isDerived) {
    std::vector<Lit> areDefined;
    for (const AttributeId attribute : demands.storedAttributes()) {
      Lit isDefined = always;
      for (const Item& object : attempt.objects().allInstances(demands.model().attributes[attribute].owner)) {
        const Lit isGap =
            attempt.circuit().both(object.guard, isNull(attempt.objects().field(identityOf(object).id, attribute)));
        if (isGap != always) isDefined = attempt.circuit().both(isDefined, !isGap);
      }
      areDefined.push_back(isDefined);
    }
    Effort budget = budgets::effortPerFrequentQuery;
    satisfyMost(attempt, kept, areDefined, budget);
  }
  polish(attempt, std::move(kept));
  return {attempt.objectModel(), search.unrolling()};
}

/// Most completions fit the guesses, and a search that may go past them spends its time on proofs that there is none.
SmallCompletion searchGuessesFirst(const Problem& problem, Effort effort, const SearchOptions& options) {
  SmallCompletion small;
  if (hasGuesses(problem))
    reasonIfCutShort([&] { small = searchSmall(withinGuesses(problem), budgets::effortPerGuess, options); });
  options.control.throwIfStopped();
  return small.pair ? small : searchSmall(problem, effort, options);
}

/// The attributes that the completion leaves undefined, although the bounds do not allow that.
std::set<AttributeId> gapsIn(const ObjectModel& pair, const Problem& problem) {
  std::set<AttributeId> gaps;
  for (const ObjectId object : pair.objects()) {
    if (problem.given.contains(object)) continue;
    for (const AttributeId id : pair.model().classes[pair[object].identity->cls].attributes) {
      if (!pair.model().attributes[id].derivation && pair.field(object, id).value.isNull() &&
          problem.bounds.attributes[id].defined.min.value != 0)
        gaps.insert(id);
    }
  }
  return gaps;
}

void admit(CountBounds& bounds, std::size_t actual) {
  const auto count = static_cast<std::int64_t>(actual);
  if (bounds.min.value != unlimited) bounds.min.value = std::min(bounds.min.value, count);
  if (bounds.max.value != unlimited) bounds.max.value = std::max(bounds.max.value, count);
}

void admit(std::vector<Value>& domain, const Value& value) {
  if (const Collection* collection = value.asCollection()) {
    for (const Value& element : collection->elements) admit(domain, element);
  } else if (!value.isNull() && std::ranges::count(domain, value) == 0) {
    domain.push_back(value);
  }
}

}  // namespace

SearchOptions inWholeSpaceOnly(SearchOptions options) {
  Strategies& strategies = options.strategies;
  strategies.smallestFirst = strategies.sparseLinks = strategies.seeding = strategies.deferring = false;
  return options;
}

bool isBound(const Requirement& requirement) {
  return requirement.need > Need::NonEmpty && requirement.need <= Need::Strings;
}

Requirements backgroundOf(const Demands& demands, const Sides& sides) {
  return without(demands.all(), [&](const Requirement& each) {
    const bool countsObjects = each.need == Need::ClassMin || each.need == Need::ClassMax;
    return sideOf(sides, demands, each) != Side::Source &&
           !(countsObjects && std::ranges::count(sides.carriers, each.id<ClassId>()) > 0);
  });
}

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

void widenToHold(Bounds& bounds, const Sides& sides, const ObjectModel& target) {
  const Model& model = target.model();
  for (const ClassId cls : model.classes.ids()) {
    if (sides.classes[cls] == Side::Target) admit(bounds.classes[cls].count, target.objectsOf(cls).size());
    const auto isInTarget = [&](ClassId exact) { return sides.classes[exact] == Side::Target; };
    if (std::ranges::any_of(model.classes[cls].descendants, isInTarget)) bounds.classes[cls].maxTotal = {unlimited};
  }
  for (const AssociationId id : model.associations.ids()) {
    if (sides.associations[id] == Side::Target && !model.isComputed(id))
      admit(bounds.associations[id].count, target.links(id).size());
  }
  for (const ObjectId object : target.objects()) {
    for (const AttributeId id : model.classes[target[object].identity->cls].attributes) {
      const Value& value = target.field(object, id).value;
      AttributeBounds& attribute = bounds.attributes[id];
      if (value.isNull()) attribute.defined.min.value = 0;
      if (value.asCollection() != nullptr) admit(attribute.size, value.asCollection()->elements.size());
      if (attribute.domain) admit(attribute.domain->value, value);
    }
  }
  for (const Value& value : basicValuesOf(target)) {
    if (value.asString() != nullptr && bounds.strings) admit(bounds.strings->value, value);
    if (value.asNumeric() == nullptr) continue;
    NumberBounds& numbers = value.asNumeric()->isReal ? bounds.reals : bounds.integers;
    admit(numbers.listed.value, value);
  }
}

SmallCompletion smallCompletion(Problem& problem, const Sides& sides, const SearchOptions& options) {
  if (!problem.bounds.isDerived) return searchGuessesFirst(problem, anyEffort, options);
  Problem lenient = problem;
  allowUndefinedInTarget(lenient, sides, Room(*problem.model).withUndefined().undefined);
  SmallCompletion small = searchGuessesFirst(lenient, anyEffort, options);
  if (!small.pair) {
    problem = std::move(lenient);
    return small;
  }
  const std::set<AttributeId> gaps = gapsIn(*small.pair, problem);
  if (gaps.empty()) return small;
  // More objects may do without the gaps.
  SmallCompletion strict;
  reasonIfCutShort([&] { strict = searchGuessesFirst(problem, budgets::effortPerGuess, options); });
  options.control.throwIfStopped();
  if (strict.pair) return strict;
  allowUndefinedInTarget(problem, sides, gaps);
  return small;
}

std::optional<ObjectModel> someCompletion(const Transformation& transformation, const ObjectModel& source,
                                          const SearchOptions& options) {
  Problem problem = completionProblem(transformation, source);
  return smallCompletion(problem, transformation.sides, options).pair;
}

}  // namespace specimen
