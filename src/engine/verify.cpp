#include "engine/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/diagnostic.hpp"
#include "engine/attempt.hpp"
#include "engine/explain/causes.hpp"
#include "engine/stopwatch.hpp"
#include "eval/violations.hpp"
#include "ground/space/domain.hpp"
#include "model/objects/instances.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

class RequirementChecker {
 public:
  RequirementChecker(const Demands& demands, Evaluator& evaluator)
      : demands_(demands),
        model_(demands.model()),
        bounds_(demands.bounds()),
        evaluator_(evaluator),
        objects_(evaluator.objects()) {}

  bool isMet(const Requirement& requirement) const {
    const auto cls = requirement.id<ClassId>();
    const auto association = requirement.id<AssociationId>();
    const auto attribute = requirement.id<AttributeId>();
    const auto object = requirement.id<ObjectId>();
    switch (requirement.need) {
      case Need::Invariant:
        return evaluator_.holds(requirement.id<InvariantId>()) !=
               (bounds_.invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate);
      case Need::Multiplicity:
        return multiplicityViolations(evaluator_, requirement.id<EndId>()).empty();
      case Need::Subsets:
        return subsetViolations(evaluator_, requirement.id<EndId>()).empty();
      case Need::NoCycles:
        return cycleViolations(evaluator_, true).empty();
      case Need::NoSharing:
        return sharingViolations(evaluator_).empty();
      case Need::NonEmpty:
        return objects_.size() > 0;
      case Need::ClassMin:
        return static_cast<std::int64_t>(objects_.countOf(cls)) >= bounds_.classes[cls].count.min.value;
      case Need::ClassMax:
        return static_cast<std::int64_t>(objects_.countOf(cls)) <= bounds_.classes[cls].count.max.value;
      case Need::TotalMax:
        return std::ssize(evaluator_.instances(cls)) <= bounds_.classes[cls].maxTotal.value;
      case Need::LinkMin:
        return linkCount(association) >= bounds_.associations[association].count.min.value;
      case Need::LinkMax:
        return linkCount(association) <= bounds_.associations[association].count.max.value;
      case Need::DefinedMin:
        if (const auto min = bounds_.attributes[attribute].defined.min.value; min != unlimited)
          return definedCount(attribute) >= min;
        return allOpenValues(attribute, [](const Value& value) { return !value.isNull(); });
      case Need::DefinedMax:
        return definedCount(attribute) <= bounds_.attributes[attribute].defined.max.value;
      case Need::SizeMin:
      case Need::SizeMax:
        return allOpenValues(attribute, [&](const Value& value) { return sizeFits(value, requirement); });
      case Need::OwnDomain:
        return domainHolds(attribute, requirement);
      case Need::NumberMin:
      case Need::NumberMax:
      case Need::NumberStep:
      case Need::NumberSet:
      case Need::Strings:
        return std::ranges::all_of(demands_.storedAttributes(),
                                   [&](AttributeId each) { return domainHolds(each, requirement); });
      case Need::FrozenClass:
        return std::ranges::all_of(objects_.objectsOf(cls), [&](ObjectId each) { return isUntouched(each); });
      case Need::FrozenLinks:
        return linksAreFrozen(association);
      case Need::GivenObject:
        return objects_.contains(object);
      case Need::GivenValue:
        return objects_.contains(object) && hasGivenValue(object, {requirement.detail});
      case Need::GivenLink: {
        const Link& given = demands_.givenLinks(association)[requirement.detail];
        const Link* found = objects_.findLink(association, given);
        return found != nullptr && found->object == given.object;
      }
    }
    throw InternalError("unknown requirement");
  }

 private:
  std::vector<ObjectId> holdersOf(AttributeId attribute) const {
    return instancesOf(objects_, model_.attributes[attribute].owner);
  }

  bool hasGivenValue(ObjectId object, AttributeId attribute) const {
    return objects_.field(object, attribute).value == demands_.facts().field(object, attribute).value;
  }

  /// Of those that bounds bind: all but the given ones.
  template <class Predicate>
  bool allOpenValues(AttributeId attribute, const Predicate& holds) const {
    return std::ranges::all_of(holdersOf(attribute), [&](ObjectId object) {
      return (demands_.isSettled(*objects_[object].identity, attribute) && hasGivenValue(object, attribute)) ||
             holds(objects_.field(object, attribute).value);
    });
  }

  std::int64_t linkCount(AssociationId association) const {
    if (model_.isComputed(association)) return std::ssize(evaluator_.links(association));
    return static_cast<std::int64_t>(objects_.countOf(association));
  }

  std::int64_t definedCount(AttributeId attribute) const {
    return std::ranges::count_if(holdersOf(attribute),
                                 [&](ObjectId object) { return !objects_.field(object, attribute).value.isNull(); });
  }

  bool sizeFits(const Value& value, const Requirement& requirement) const {
    if (value.isNull()) return true;
    const CountBounds& size = bounds_.attributes[requirement.id<AttributeId>()].size;
    const std::int64_t count = std::ssize(value.asCollection()->elements);
    return requirement.need == Need::SizeMin ? count >= size.min.value : count <= size.max.value;
  }

  bool domainHolds(AttributeId attribute, const Requirement& requirement) const {
    // The domain may be a long list, so it is made only if there is an open value.
    if (allOpenValues(attribute, [](const Value&) { return false; })) return true;
    const auto domain = domainUnder(demands_, attribute, requirement);
    if (!domain) return true;
    const std::unordered_set<Value, ValueHash> listed(domain->values.begin(), domain->values.end());
    return allOpenValues(attribute, [&](const Value& value) {
      return value.isNull() || listed.contains(value) || domain->contains(value);
    });
  }

  bool isUntouched(ObjectId object) const {
    return demands_.facts().contains(object) &&
           std::ranges::all_of(model_.classes[objects_[object].identity->cls].attributes, [&](AttributeId attribute) {
             return demands_.facts().field(object, attribute).isSet || objects_.field(object, attribute).value.isNull();
           });
  }

  bool linksAreFrozen(AssociationId association) const {
    const std::vector<const Link*> facts = demands_.facts().links(association);
    auto next = facts.begin();
    for (const Link* link : objects_.links(association)) {
      if (!std::ranges::all_of(link->ends,
                               [&](ObjectId end) { return demands_.isFrozen(objects_[end].identity->cls); }))
        continue;
      const Link* given = demands_.facts().findLink(association, *link);
      next = std::find(next, facts.end(), given);
      if (next == facts.end() || given->object != link->object) return false;
    }
    return !hasTwoOrders(model_, association) || placesAreFrozen(association);
  }

  bool placesAreFrozen(AssociationId association) const {
    const EndId second = model_.associations[association].ends[1];
    const auto frozenPartners = [&](const ObjectModel& objects, ObjectId object) {
      std::vector<ObjectId> partners;
      for (const Link* link : objects.linksAt(second, object)) {
        if (demands_.isFrozen(objects[link->ends[0]].identity->cls)) partners.push_back(link->ends[0]);
      }
      return partners;
    };
    return std::ranges::all_of(instancesOf(objects_, model_.ends[second].cls), [&](ObjectId object) {
      return !demands_.isFrozen(objects_[object].identity->cls) ||
             frozenPartners(objects_, object) == frozenPartners(demands_.facts(), object);
    });
  }

  const Demands& demands_;
  const Model& model_;
  const Bounds& bounds_;
  Evaluator& evaluator_;
  const ObjectModel& objects_;
};

}  // namespace

bool isMet(const Demands& demands, const Requirement& requirement, Evaluator& evaluator) {
  return RequirementChecker(demands, evaluator).isMet(requirement);
}

void verify(const Demands& demands, const Requirements& requirements, const ObjectModel& objects,
            const SearchOptions& options, std::span<const Term> terms, std::span<const Value> values) {
  const Stopwatch stopwatch(options, Phase::Checking);
  Evaluator evaluator(objects, options.control);
  std::size_t checked = 0;
  for (const Requirement& requirement : requirements) {
    // A given fact takes next to no time, and any other requirement may look at all objects.
    constexpr std::size_t factsPerPoll = 4096;
    const Need need = requirement.need;
    const bool isFact = need == Need::GivenObject || need == Need::GivenValue || need == Need::GivenLink;
    if (!isFact || ++checked % factsPerPoll == 0) options.control.throwIfStopped();
    if (!isMet(demands, requirement, evaluator)) {
      throw InternalError(fmt::format("the solver's object model breaks {}", causeOf(demands, requirement).name));
    }
  }
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (const Value value = evaluator.evaluate(terms[i].expr); value != values[i]) {
      throw InternalError(fmt::format("the solver gives {} the value {}, but the evaluator {}", terms[i].name,
                                      toString(values[i]), toString(value)));
    }
  }
}

ObjectModel checkedSolution(const Attempt& attempt, const SearchOptions& options) {
  return checkedSolution(attempt, attempt.objects().demands().all(), options);
}

ObjectModel checkedSolution(const Attempt& attempt, const Requirements& requirements, const SearchOptions& options,
                            const Term* goal) {
  ObjectModel objects = attempt.objectModel();
  verify(attempt.objects().demands(), requirements, objects, options, {goal, goal != nullptr ? 1U : 0U},
         std::array{Value::boolean(true)});
  return objects;
}

}  // namespace specimen
