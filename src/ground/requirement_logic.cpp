#include "ground/requirement_logic.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/structure.hpp"
#include "ground/values/comparison.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

class RequirementLogic {
 public:
  explicit RequirementLogic(Grounder& grounder)
      : grounder_(grounder),
        circuit_(grounder.circuit()),
        objects_(grounder.objects()),
        demands_(objects_.demands()),
        bounds_(demands_.bounds()) {}

  Lit of(const Requirement& requirement) {
    const auto cls = requirement.id<ClassId>();
    const auto association = requirement.id<AssociationId>();
    const auto attribute = requirement.id<AttributeId>();
    switch (requirement.need) {
      case Need::Invariant: {
        const Lit holds = grounder_.holds(requirement.id<InvariantId>());
        return bounds_.invariants[requirement.id<InvariantId>()].value == InvariantUse::Negate ? !holds : holds;
      }
      case Need::Multiplicity:
        return multiplicityHolds(grounder_, requirement.id<EndId>());
      case Need::Subsets:
        return subsettingHolds(grounder_, requirement.id<EndId>());
      case Need::NoCycles:
        return noPartContainsItself(circuit_, objects_);
      case Need::NoSharing:
        return noPartIsShared(circuit_, objects_);
      case Need::NonEmpty:
        return someObjectExists();
      case Need::ClassMin:
        return atLeast(circuit_, guardsOf(objects_.instances(cls)), bounds_.classes[cls].count.min.value);
      case Need::ClassMax:
        return atMost(circuit_, guardsOf(objects_.instances(cls)), bounds_.classes[cls].count.max.value);
      case Need::TotalMax:
        return totalFits(circuit_, objects_, cls, bounds_.classes[cls].maxTotal.value);
      case Need::LinkMin:
        return atLeast(circuit_, guardsOf(grounder_.links(association)),
                       bounds_.associations[association].count.min.value);
      case Need::LinkMax:
        return atMost(circuit_, guardsOf(grounder_.links(association)),
                      bounds_.associations[association].count.max.value);
      case Need::DefinedMin:
        if (const auto min = bounds_.attributes[attribute].defined.min.value; min != unlimited)
          return atLeast(circuit_, definedValues(attribute), min);
        return forOpenFields(attribute, [](const Sym& field) { return !isNull(field); });
      case Need::DefinedMax:
        return atMost(circuit_, definedValues(attribute), bounds_.attributes[attribute].defined.max.value);
      case Need::SizeMin:
      case Need::SizeMax:
        return forOpenFields(attribute, [&](const Sym& field) { return sizeFits(field, requirement); });
      case Need::OwnDomain:
      case Need::NumberMin:
      case Need::NumberMax:
      case Need::NumberStep:
      case Need::NumberSet:
      case Need::Strings:
        return grounder_.relaxation().keeps(requirement) ? always : domainHolds(requirement);
      case Need::FrozenClass:
        return classIsFrozen(cls);
      case Need::FrozenLinks:
        return linksAreFrozen(association);
      case Need::GivenObject:
        return objects_.exists(requirement.id<ObjectId>());
      case Need::GivenValue:
        return circuit_.both(objects_.exists(requirement.id<ObjectId>()),
                             hasGivenValue(requirement.id<ObjectId>(), {requirement.detail}));
      case Need::GivenLink:
        return objects_.links(association)[requirement.detail].guard;
    }
    throw InternalError("unknown requirement");
  }

 private:
  std::vector<Item> holdersOf(AttributeId attribute) const {
    return objects_.allInstances(objects_.model().attributes[attribute].owner);
  }

  Lit someObjectExists() {
    return circuit_.any(mapped(objects_.space().slots.ids(), [&](ObjectId object) { return objects_.exists(object); }));
  }

  std::vector<Lit> definedValues(AttributeId attribute) {
    return mapped(holdersOf(attribute), [&](const Item& object) {
      return circuit_.both(object.guard, !isNull(objects_.field(identityOf(object).id, attribute)));
    });
  }

  Lit hasGivenValue(ObjectId object, AttributeId attribute) {
    return equal(circuit_, objects_.field(object, attribute), Sym(demands_.facts().field(object, attribute).value));
  }

  /// Bounds on values bind every field but one that has its given value.
  template <class Holds>
  Lit forOpenFields(AttributeId attribute, const Holds& holds) {
    std::vector<Lit> conditions;
    for (const Item& object : holdersOf(attribute)) {
      const Identity& identity = identityOf(object);
      const Lit isAsGiven = demands_.isSettled(identity, attribute) ? hasGivenValue(identity.id, attribute) : never;
      if (isAsGiven != always)
        conditions.push_back(circuit_.any({!object.guard, isAsGiven, holds(objects_.field(identity.id, attribute))}));
    }
    return circuit_.all(std::move(conditions));
  }

  Lit sizeFits(const Sym& collection, const Requirement& requirement) {
    const CountBounds& size = bounds_.attributes[requirement.id<AttributeId>()].size;
    std::vector<Lit> conditions;
    for (const Case& each : collection.cases()) {
      const auto group = each.group();
      if (!group) continue;
      const std::vector<Lit> present = guardsOf(group->items);
      conditions.push_back(circuit_.implies(each.guard, requirement.need == Need::SizeMin
                                                            ? atLeast(circuit_, present, size.min.value)
                                                            : atMost(circuit_, present, size.max.value)));
    }
    return circuit_.all(std::move(conditions));
  }

  Lit domainHolds(const Requirement& requirement) {
    std::vector<Lit> conditions;
    for (const AttributeId attribute : demands_.storedAttributes()) {
      auto domain = domainUnder(demands_, attribute, requirement);
      if (!domain) continue;
      domain->add(Value());
      conditions.push_back(
          forOpenFields(attribute, [&](const Sym& field) { return isWithin(circuit_, field, *domain); }));
    }
    return circuit_.all(std::move(conditions));
  }

  Lit classIsFrozen(ClassId cls) {
    std::vector<Lit> conditions;
    for (const Item& object : objects_.instances(cls)) {
      const ObjectId id = identityOf(object).id;
      if (!demands_.facts().contains(id)) {
        conditions.push_back(!object.guard);
        continue;
      }
      for (const AttributeId attribute : objects_.model().classes[cls].attributes) {
        if (!demands_.facts().field(id, attribute).isSet) conditions.push_back(isNull(objects_.field(id, attribute)));
      }
    }
    return circuit_.all(std::move(conditions));
  }

  Lit linksAreFrozen(AssociationId association) {
    const std::vector<SymbolicLink>& links = objects_.links(association);
    std::vector<Lit> conditions;
    const SymbolicLink* previous = nullptr;
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (!isAmongFrozen(demands_, objects_.space(), *links[i].link)) continue;
      if (i >= demands_.givenLinks(association).size()) {
        conditions.push_back(!links[i].guard);
      } else if (const SymbolicLink* earlier = std::exchange(previous, &links[i])) {
        conditions.push_back(SymbolicModel::isEarlier(circuit_, *earlier, links[i]));
      }
    }
    const auto isFrozen = [&](const Link& link) { return isAmongFrozen(demands_, objects_.space(), link); };
    std::ranges::copy(objects_.placesAsGiven(circuit_, association, isFrozen), std::back_inserter(conditions));
    return circuit_.all(std::move(conditions));
  }

  Grounder& grounder_;
  Circuit& circuit_;
  const SymbolicModel& objects_;
  const Demands& demands_;
  const Bounds& bounds_;
};

}  // namespace

Lit totalFits(Circuit& circuit, const SymbolicModel& objects, ClassId cls, std::int64_t most) {
  return most == unlimited ? always : atMost(circuit, guardsOf(objects.allInstances(cls)), most);
}

Unrolled<Lit> literalOf(Grounder& grounder, const Requirement& requirement) {
  return grounder.run([&] { return RequirementLogic(grounder).of(requirement); });
}

}  // namespace specimen
