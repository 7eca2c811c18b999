#include "engine/prove/open_model.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "ground/space/space.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {

bool isScalarType(const Model& model, const Type& type) {
  return isObjectType(model, type) || type.is(TypeKind::Void) || isBasicType(type);
}

OpenModel::OpenModel(Circuit& circuit, OpenWorld& world, const Demands& demands, const Requirements& kept,
                     const Table<ClassId, ClassId>& standIns)
    : circuit_(circuit), world_(world), demands_(demands), model_(demands.model()), kept_(kept) {
  for (const ClassId cls : model_.classes.ids()) {
    const auto identity = [cls](const Member& member) {
      return Sym(Value(std::make_shared<const Identity>(Identity{{member.id}, cls, std::to_string(member.id)})));
    };
    const bool hasNone = standIns[cls] != cls ||
                         (keeps({Need::ClassMax, cls.index}) && demands.bounds().classes[cls].count.max.value == 0);
    const bool isClosed = !model_.classes[cls].hasObjects() || keeps({Need::FrozenClass, cls.index}) || hasNone;
    // Where only some classes are bounded, those bounds are what limits the others, so their objects are all named.
    const std::int64_t most = demands.bounds().classes[cls].count.max.value;
    const bool isListed = !isClosed && keeps({Need::ClassMax, cls.index}) && most <= budgets::mostListedObjects &&
                          demands.givenCount(cls) == 0 && !demands.isFrozen(cls) && hasGuessedClass(demands, {});
    world.addPool(identity, isClosed || isListed);
    Lit exists = always;
    for (std::int64_t place = 0; isListed && place < most; ++place)
      world.add(cls.index, exists = circuit.both(exists, circuit.input()));
  }
  integers_ =
      world.addPool([this](const Member&) { return symOf(circuit_.terms(), circuit_.variable(Value::integer(1))); });
  addGivenObjects();
}

bool OpenModel::keeps(const Requirement& requirement) const {
  return std::ranges::binary_search(kept_, requirement);
}

std::set<ObjectId> OpenModel::noteValuesBeyondBounds() {
  const ObjectModel& facts = demands_.facts();
  std::map<AttributeId, Domain> domains;
  const auto isBeyond = [&](AttributeId attribute, const Value& value) {
    if (value.isNull()) return keeps({Need::DefinedMin, attribute.index});
    if (const Collection* collection = value.asCollection()) {
      const CountBounds& size = demands_.bounds().attributes[attribute].size;
      if (keeps({Need::SizeMin, attribute.index}) && std::ssize(collection->elements) < size.min.value) return true;
      if (keeps({Need::SizeMax, attribute.index}) && std::ssize(collection->elements) > size.max.value) return true;
    }
    if (!domains.contains(attribute)) domains[attribute] = domainFor(attribute);
    return !domains[attribute].contains(value);
  };
  std::set<ObjectId> holders;
  for (const ObjectId id : facts.objects()) {
    for (const AttributeId attribute : model_.classes[facts[id].identity->cls].attributes) {
      if (model_.attributes[attribute].derivation || !demands_.isSettled(*facts[id].identity, attribute) ||
          !isBeyond(attribute, facts.field(id, attribute).value))
        continue;
      holders.insert(id);
      beyondBounds_.insert(attribute);
    }
  }
  return holders;
}

/// A given object that no requirement mentions is left out: it is like any other, unless its class is frozen or it has
/// a value that no other may have.
void OpenModel::addGivenObjects() {
  const ObjectModel& facts = demands_.facts();
  std::set<ObjectId> needed;
  for (const Requirement& fact : kept_) {
    std::vector<ObjectId> mentioned;
    if (fact.need == Need::GivenObject || fact.need == Need::GivenValue) mentioned.push_back(fact.id<ObjectId>());
    if (fact.need == Need::GivenValue) appendObjects(facts.field(fact.id<ObjectId>(), {fact.detail}).value, mentioned);
    if (fact.need == Need::GivenLink) {
      const Link& link = demands_.givenLinks(fact.id<AssociationId>())[fact.detail];
      mentioned = link.ends;
      if (link.object) mentioned.push_back(*link.object);
    }
    needed.insert(mentioned.begin(), mentioned.end());
  }
  const std::set<ObjectId> unusual = noteValuesBeyondBounds();
  for (const ObjectId id : facts.objects()) {
    const ClassId cls = facts[id].identity->cls;
    if (!needed.contains(id) && !demands_.isFrozen(cls) && !unusual.contains(id)) continue;
    given_[id] = &world_.add(cls.index, needed.contains(id) ? always : circuit_.input());
    givenAs_[given_[id]->id] = id;
  }
  for (const Requirement& fact : kept_) {
    if (fact.need != Need::GivenLink) continue;
    const auto association = fact.id<AssociationId>();
    const Link& link = demands_.givenLinks(association)[fact.detail];
    const std::vector<EndId>& ends = model_.associations[association].ends;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const Member& own = *given_[link.ends[i]];
      if (link.object) linkEnds_[{ends[i], given_[*link.object]->id}] = own.value;
      for (std::size_t j = 0; j < ends.size(); ++j) {
        if (i < j) links_[{ends[i], own.id, ends[j], given_[link.ends[j]]->id}] = always;
        if (i != j && hasOnePartner(ends[j])) partners_[{ends[j], own.id}] = given_[link.ends[j]]->value;
      }
    }
    if (ends.size() == 2) constrainLink(association, *given_[link.ends[0]], *given_[link.ends[1]], always);
  }
}

const OpenModel::Member* OpenModel::objectIn(const Case& each) const {
  const Identity* object = each.object();
  return object != nullptr ? &world_[object->id.index] : nullptr;
}

Lit OpenModel::equal(const Sym& left, const Sym& right) {
  std::vector<Lit> ways{specimen::equal(circuit_, left, right)};
  const auto isProbe = [&](const Case& each) { return objectIn(each) != nullptr && objectIn(each)->isProbe; };
  if (std::ranges::none_of(left.cases(), isProbe) && std::ranges::none_of(right.cases(), isProbe)) return ways.front();
  for (const Case& one : left.cases()) {
    for (const Case& other : right.cases()) {
      if (objectIn(one) != nullptr && objectIn(other) != nullptr)
        ways.push_back(circuit_.all({one.guard, other.guard, world_.same(*objectIn(one), *objectIn(other))}));
    }
  }
  return circuit_.any(std::move(ways));
}

Operand OpenModel::operandOf(const Value& value) {
  if (const Identity* object = value.asObject())
    return given_.contains(object->id) ? Operand{given_[object->id]->value} : throw Inexpressible();
  if (value.asTuple() != nullptr || std::holds_alternative<Unlimited>(value.data())) throw Inexpressible();
  if (value.asCollection() == nullptr) return {Sym(value)};
  std::vector<Guarded<Sym>> items;
  for (const Value& element : value.asCollection()->elements) {
    if (element.asCollection() != nullptr) throw Inexpressible();
    items.push_back({always, operandOf(element).value});
  }
  return Operand::of(listed(circuit_, std::move(items)));
}

namespace {

Elements elementsOfPool(OpenWorld& world, Circuit& circuit, OpenWorld::Pool pool, const OpenWorld::Predicate& admits) {
  using Member = OpenWorld::Member;
  const auto some = [&world, &circuit, pool, admits](const Elements::Predicate& holds) {
    return world.exists(pool, [&circuit, admits, holds](const Member& member) {
      const Lit isIn = admits(member);
      return isIn == never ? never : circuit.both(isIn, holds(member.value));
    });
  };
  const auto sum = [&world, pool, admits](const Elements::Weight& weight) {
    return world.sum(pool, admits, [weight](const Member& member) { return weight(member.value); });
  };
  return {some, sum};
}

}  // namespace

Elements OpenModel::instances(ClassId cls, const OpenWorld::Predicate& admits) {
  std::vector<Guarded<Elements>> parts;
  for (const ClassId exact : model_.classes[cls].descendants) {
    if (model_.classes[exact].hasObjects())
      parts.push_back({always, elementsOfPool(world_, circuit_, exact.index, admits ? admits : OpenWorld::anyMember)});
  }
  Elements all = joined(circuit_, parts);
  all.has = [this, cls, admits](const Sym& element) {
    std::vector<Lit> ways;
    for (const Case& each : element.cases()) {
      const Member* object = objectIn(each);
      if (object == nullptr || !model_.isKindOf({object->pool}, cls)) continue;
      ways.push_back(
          circuit_.all({each.guard, object->isProbe ? always : object->exists, admits ? admits(*object) : always}));
    }
    return circuit_.any(std::move(ways));
  };
  return all;
}

/// All whole numbers are one pool without end. No lemma about a quantifier needs it to have one.
Elements OpenModel::integersBetween(TermId first, TermId last) {
  const auto isBetween = [this, first, last](const Sym& element) {
    const auto [isNumber, number] = numberTermIn(circuit_, element);
    return circuit_.all(
        {isNumber, !relateTerms(circuit_, Op::Less, number, first), !relateTerms(circuit_, Op::Less, last, number)});
  };
  Terms& terms = circuit_.terms();
  const Numeric* from = terms[first].constant.asNumeric();
  const Numeric* to = terms[last].constant.asNumeric();
  if (from != nullptr && to != nullptr && to->number - from->number < std::int64_t{budgets::shortList}) {
    std::vector<Guarded<Sym>> items;
    for (Number number = from->number; number <= to->number; number = number + 1)
      items.push_back({always, Sym(Value::integer(number))});
    return listed(circuit_, std::move(items));
  }
  Elements all = elementsOfPool(world_, circuit_, integers_,
                                [isBetween](const Member& member) { return isBetween(member.value); });
  return {all.some};
}

/// Null if no guard holds.
Sym OpenModel::anyObject(ClassId cls, bool isProbe) {
  std::vector<Guarded<Sym>> candidates;
  Lit noneSoFar = always;
  const auto offer = [&](const Member& member, Lit exists) {
    const Lit isChosen = circuit_.both(exists, circuit_.input());
    candidates.push_back({circuit_.both(noneSoFar, isChosen), member.value});
    noneSoFar = circuit_.both(noneSoFar, !isChosen);
  };
  for (const ClassId exact : model_.classes[cls].descendants) {
    if (!model_.classes[exact].hasObjects()) continue;
    if (isProbe) {
      offer(world_.add(exact.index, never, true), always);
      continue;
    }
    world_.addWitness(exact.index);
    for (const Member* member : world_.membersOf(exact.index)) offer(*member, member->exists);
  }
  return mergeOrNull(circuit_, std::move(candidates));
}

Sym OpenModel::anyScalar(const Domain& domain, Lit isUsed) {
  // Bits would hide a range from the arithmetic that bounds the sums.
  Domain inTheories = domain;
  for (const auto& [min, max, step, isReal] : std::exchange(inTheories.ranges, {}))
    inTheories.open.push_back({isReal ? Sort::Real : Sort::Integer, min, max, step, min});
  const Table<ObjectId, Lit> noObjects;
  const Table<ClassId, std::vector<Item>> noInstances;
  Unknowns unknowns(circuit_, noObjects, noInstances);
  const auto [isValid, value] = unknowns.anyOf(inTheories);
  world_.require(circuit_.all(unknowns.constraints()));
  world_.require(circuit_.implies(isUsed, isValid));
  return value;
}

Elements OpenModel::anyElements(const Type& type, const Domain& element, bool mayHoldNull) {
  if (!isScalarType(model_, type.element())) throw Inexpressible();
  Elements all;
  if (isObjectType(model_, type.element())) {
    all = instances(type.element().classId(), [this, isIn = std::make_shared<std::map<std::uint32_t, Lit>>()](
                                                  const Member& member) {
      return (isIn->contains(member.id) ? isIn->find(member.id) : isIn->emplace(member.id, circuit_.input()).first)
          ->second;
    });
    if (!isUnique(type.collection)) all.sum = {};
  } else {
    const auto valueOf = [this, element, areDistinct = isUnique(type.collection)](const Member& member) {
      Sym value = anyScalar(element, member.exists);
      for (const Member* other :
           areDistinct && !member.isProbe ? world_.membersOf(member.pool) : std::vector<const Member*>())
        world_.require(!circuit_.all({member.exists, other->exists, equal(value, other->value)}));
      return value;
    };
    all = elementsOfPool(world_, circuit_, world_.addPool(valueOf), OpenWorld::anyMember);
  }
  if (!mayHoldNull) return all;
  all = joined(circuit_, {{always, all}, {always, listed(circuit_, {{circuit_.input(), Sym()}})}});
  if (!isUnique(type.collection)) all.sum = {};
  return all;
}

Operand OpenModel::anyValue(const Type& type, bool mayFail, bool isProbe) {
  const auto anyOf = [&](const Type& scalar) {
    if (!isScalarType(model_, scalar)) throw Inexpressible();
    return domainOf(demands_, scalar, [](const Requirement&) { return true; });
  };
  Operand any;
  if (type.is(TypeKind::Collection)) {
    any = Operand::of(anyElements(type, anyOf(type.element()), true));
  } else {
    any.value = isObjectType(model_, type) ? anyObject(type.classId(), isProbe) : anyScalar(anyOf(type), never);
  }
  if (!mayFail) return any;
  any.value = choose(circuit_, circuit_.input(), any.value, Sym());
  if (model_.dialect == Dialect::Omg) any.value = choose(circuit_, circuit_.input(), any.value, Sym(Value::invalid()));
  return any;
}

Domain OpenModel::domainFor(AttributeId attribute) const {
  return domainOf(demands_, attribute, [&](const Requirement& bound) { return !keeps(bound); });
}

Operand OpenModel::field(const Member& object, AttributeId attribute) {
  const auto known = fields_.find({object.id, attribute});
  return known != fields_.end() ? known->second : fields_[{object.id, attribute}] = newField(object, attribute);
}

Operand OpenModel::newField(const Member& object, AttributeId attribute) {
  const Type& type = model_.attributes[attribute].type;
  if (const auto given = givenAs_.find(object.id); given != givenAs_.end()) {
    const Identity& identity = *demands_.facts()[given->second].identity;
    const Field& field = demands_.facts().field(identity.id, attribute);
    if (keeps(field.isSet ? Requirement{Need::GivenValue, identity.id.index, attribute.index}
                          : Requirement{Need::FrozenClass, identity.cls.index}))
      return operandOf(field.value);
    // No bound binds a value that is as it was given.
    if (demands_.isSettled(identity, attribute)) return anyValue(type, true, false);
  }
  // A probe stands for the given objects too.
  if (object.isProbe && beyondBounds_.contains(attribute)) return anyValue(type, true, true);
  const AttributeBounds& bounds = demands_.bounds().attributes[attribute];
  const bool isDefined = bounds.defined.min.value == unlimited && keeps({Need::DefinedMin, attribute.index});
  Operand field;
  if (isObjectType(model_, type)) {
    field.value = anyObject(type.classId(), object.isProbe);
    if (isDefined) world_.require(circuit_.implies(object.exists, !isNull(field.value)));
    return field;
  }
  if (type.is(TypeKind::Collection)) {
    field = Operand::of(anyElements(type, domainFor(attribute).collections.front().element, false));
  } else {
    field.value = isScalarType(model_, type) ? Sym() : throw Inexpressible();
  }
  const Lit hasValue = isDefined ? always : circuit_.input();
  const Lit isUsed = circuit_.both(object.exists, hasValue);
  if (!field.elements) field.value = anyScalar(domainFor(attribute), isUsed);
  for (const Need need : {Need::SizeMin, Need::SizeMax}) {
    if (!keeps({need, attribute.index}) || !field.elements->sum) continue;
    const TermId size = field.elements->sum([one = circuit_.terms().integer(1)](const Sym&) { return one; });
    const TermId limit = circuit_.terms().integer((need == Need::SizeMin ? bounds.size.min : bounds.size.max).value);
    world_.assume(circuit_.implies(isUsed, need == Need::SizeMin ? !relateTerms(circuit_, Op::Less, size, limit)
                                                                 : !relateTerms(circuit_, Op::Less, limit, size)));
  }
  field.value = choose(circuit_, hasValue, field.value, Sym());
  return field;
}

}  // namespace specimen
