#include "jobs/generate/key_capacity.hpp"

#include "engine/explain/core.hpp"
#include "engine/prove/any_size.hpp"
#include "engine/sampling/number_set.hpp"
#include "jobs/generate/order.hpp"
#include "model/objects/instances.hpp"
#include "normal/conditions.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

struct ValueCount {
  Number count;
  Requirements blamed;
};

std::vector<Value> givenValues(const Demands& demands, AttributeId attribute) {
  std::vector<Value> values;
  for (const ObjectId id : instancesOf(demands.facts(), demands.model().attributes[attribute].owner)) {
    if (demands.facts().field(id, attribute).isSet) values.push_back(demands.facts().field(id, attribute).value);
  }
  return values;
}

/// What the type and the bounds allow, if that is finite.
std::optional<ValueCount> countByBounds(const Demands& demands, AttributeId attribute) {
  const Domain domain = domainOf(demands, attribute);
  if (!domain.isListable() || domain.isPartial || demands.bounds().attributes[attribute].domainIsGuess ||
      demands.model().attributes[attribute].type.is(TypeKind::Class) || !domain.objectsOf.empty())
    return std::nullopt;
  ValueCount found{std::ssize(domain.values)};
  for (const Domain::Range& range : domain.ranges) found.count = found.count + range.count();
  found.blamed = filtered(demands.all(), [&](const Requirement& each) {
    return each.isDomain() && (each.need != Need::OwnDomain || each.id<AttributeId>() == attribute) &&
           domainUnder(demands, attribute, each);
  });
  // Bounds do not bind given values.
  for (const Value& value : givenValues(demands, attribute)) {
    if (!value.isNull() && !domain.contains(value)) found.count = found.count + 1;
  }
  return found;
}

/// That an object of the class has a number outside the interval.
Expr strays(ClassId cls, AttributeId attribute, const Interval& interval) {
  const Type integer = Type::of(TypeKind::Integer);
  const Expr read = attributeOfSelf(cls, attribute, integer);
  const auto beyond = [&](Op op, const Number& end) {
    const Expr literal = makeExpr(node::Literal{Value::integer(end)}, integer, {});
    return condition::isTrue(makeExpr(node::Builtin{op}, Type::of(TypeKind::Boolean), {}, {read, literal}));
  };
  return condition::exists(condition::allInstances(cls), {{"self", Type::of(cls), 0}},
                           condition::both(condition::negation(condition::isUndefined(read)),
                                           condition::either(beyond(Op::Less, interval.lower->at),
                                                             beyond(Op::Greater, interval.upper->at))));
}

/// The range that the invariants leave an Integer. It is read off as a sampler would, and then proved.
std::optional<ValueCount> countByInvariants(const Demands& demands, ClassId cls, AttributeId attribute,
                                            const Number& enough, const Control& control) {
  const Model& model = demands.model();
  if (!model.attributes[attribute].type.is(TypeKind::Integer)) return std::nullopt;
  ConditionTester tester(model, control);
  const NumberSet allowed = commonPart(
      numbersAllowedBy(givenDefined(ownConditions(demands, cls, attribute, tester)),
                       [](const Expr& each) { return each.as<node::Variable>() != nullptr && each.reads(0); }),
      NumberSet{Stretch{Interval(), Lattice()}});
  const Interval hull = allowed.empty() ? Interval() : hullOf(allowed);
  if (!hull.lower || !hull.upper) return std::nullopt;
  ValueCount found{hull.upper->at - hull.lower->at + 1};
  if (found.count >= enough) return std::nullopt;
  found.blamed = filtered(demands.all(), [&](const Requirement& each) {
    bool reads = false;
    if (each.need != Need::Invariant) return false;
    forEachNode(normalFormOf(model).invariant(each.id<InvariantId>()), [&](const Expr& node) {
      reads = reads || (node.as<node::Attribute>() != nullptr && node.as<node::Attribute>()->attribute == attribute);
    });
    return reads;
  });
  const Expr goal = strays(cls, attribute, hull);
  const auto proves = [&](const Requirements& rules) {
    return proveForAnySize(demands, {rules, {&goal}}, control).isRefuted;
  };
  if (!proves(found.blamed)) return std::nullopt;
  for (const Requirement& rule : Requirements(found.blamed)) {
    if (Requirements rest = differenceOf(found.blamed, {rule}); proves(rest)) found.blamed = std::move(rest);
  }
  return found;
}

std::optional<ValueCount> countValues(const Demands& demands, ClassId cls, AttributeId attribute, const Number& enough,
                                      const Control& control) {
  if (demands.model().attributes[attribute].derivation) return std::nullopt;
  std::optional<ValueCount> found = countByBounds(demands, attribute);
  if (auto fewer = countByInvariants(demands, cls, attribute, found ? std::min(found->count, enough) : enough, control))
    found = std::move(fewer);
  if (!found) return std::nullopt;
  if (demands.bounds().attributes[attribute].defined.min.value == unlimited &&
      std::ranges::none_of(givenValues(demands, attribute), &Value::isNull)) {
    found->blamed = unionOf(found->blamed, {{Need::DefinedMin, attribute.index}});
  } else {
    found->count = found->count + 1;
  }
  return found;
}

}  // namespace

std::vector<KeyCapacity> keyCapacities(const Demands& demands, std::int64_t enough, const Control& control) {
  const Model& model = demands.model();
  std::vector<KeyCapacity> capacities;
  for (const InvariantId id : model.invariants.ids()) {
    if (demands.bounds().invariants[id].value != InvariantUse::Active) continue;
    for (const KeyFact& key : normalFormOf(model).facts(id).keys) {
      ValueCount all{1, {{Need::Invariant, id.index}}};
      for (const AttributeId attribute : key.attributes) {
        const ValueCount own = countValues(demands, key.cls, attribute, enough, control).value_or(ValueCount{enough});
        all = {all.count * own.count, unionOf(all.blamed, own.blamed)};
      }
      if (all.count < enough) capacities.push_back({key.cls, *all.count.toInt(), key.unlessEmpty, all.blamed});
    }
  }
  return capacities;
}

}  // namespace specimen
