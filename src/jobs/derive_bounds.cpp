#include <algorithm>
#include <limits>
#include <unordered_set>

#include "base/limits.hpp"
#include "jobs/attribute_uses.hpp"
#include "jobs/derive_strings.hpp"
#include "jobs/setup.hpp"
#include "jobs/stored_values.hpp"
#include "model/metamodel.hpp"
#include "model/net.hpp"
#include "read/default_bounds.hpp"

namespace specimen {
namespace {

constexpr std::int64_t leastMagnitude = 10;
constexpr std::int64_t finestDenominator = 10'000;

/// A transformation commonly makes an object of some class for each given object, or for each link of some kind.
std::int64_t scopeFor(const ObjectModel& given) {
  std::size_t most = given.size();
  for (const AssociationId id : given.model().associations.ids()) most = std::max(most, given.links(id).size());
  return std::max(defaultScope, static_cast<std::int64_t>(most));
}

/// A class with invariants but no features and no relatives: the usual home of a transformation's rules.
bool onlyCarriesInvariants(const Model& model, ClassId id) {
  const Class& cls = model.classes[id];
  if (!cls.attributes.empty() || cls.association || cls.ancestors.size() > 1 || cls.descendants.size() > 1)
    return false;
  if (std::ranges::any_of(model.ends, [&](const End& end) { return end.cls == id; })) return false;
  return std::ranges::any_of(model.invariants, [&](const Invariant& invariant) { return invariant.context == id; });
}

void boundClasses(Bounds& bounds, const ObjectModel& given, std::optional<std::int64_t> scope) {
  const Model& model = given.model();
  const std::int64_t room = scope ? *scope : scopeFor(given);
  for (const ClassId id : model.classes.ids()) {
    if (!model.classes[id].hasObjects()) continue;
    const auto present = static_cast<std::int64_t>(given.objectsOf(id).size());
    CountBounds& count = bounds.classes[id].count = {{0}, {present + room}};
    // A completion adds nothing that it can leave out, and leaving this out would switch its invariants off.
    if (given.size() > 0 && room > 0 && onlyCarriesInvariants(model, id)) {
      count.min.value = 1;
      if (!scope) count.max.value = std::max<std::int64_t>(present, 1);
    }
  }
  if (model.net) bounds.classes[model.net->cls].count = {{1}, {1}};
  for (AssociationBounds& association : bounds.associations) association.count = {{0}, {unlimited}};
}

void boundAttributes(Bounds& bounds, const Model& model, const AttributeUses& uses) {
  for (const AttributeId id : model.attributes.ids()) {
    const Type& type = model.attributes[id].type;
    const auto use = uses.find(id);
    AttributeBounds& attribute = bounds.attributes[id];
    const bool needsAnObject = !type.is(TypeKind::Collection) && holdsObjects(model, type);
    if (needsAnObject || (use != uses.end() && use->second.testedForNull)) attribute.defined.min.value = 0;
    if (use != uses.end() && type.is(TypeKind::Collection)) {
      attribute.size.max.value = std::max(attribute.size.max.value, use->second.largestSize + 1);
    }
  }
}

/// In Ecore, an optional attribute that a given object omits may stay so.
void boundEcoreAttributes(Bounds& bounds, const ObjectModel& given) {
  const Model& model = given.model();
  for (const ObjectId id : given.objects()) {
    for (const AttributeId attribute : model.classes[given[id].identity->cls].attributes) {
      if (model.metamodel->attributes[attribute].count.lower == 0 && given.field(id, attribute).value.isNull())
        bounds.attributes[attribute].defined.min.value = 0;
    }
  }
}

/// How many values the attribute needs to differ in all its objects.
std::size_t valuesToDiffer(const Model& model, const Bounds& bounds, AttributeId attribute) {
  std::size_t objects = 0;
  for (const ClassId cls : model.classes[model.attributes[attribute].owner].descendants) {
    objects = std::min<std::size_t>(objects + bounds.classes[cls].count.max.value, limits::candidateValues);
  }
  const bool isCollection = model.attributes[attribute].type.is(TypeKind::Collection);
  return std::max<std::size_t>(objects, isCollection ? bounds.attributes[attribute].size.max.value : 0);
}

std::size_t valuesToDiffer(const Model& model, const Bounds& bounds, TypeKind kind) {
  std::size_t most = 0;
  for (const AttributeId id : model.attributes.ids()) {
    if (basicTypeOf(model.attributes[id].type).is(kind)) most = std::max(most, valuesToDiffer(model, bounds, id));
  }
  // The IDs of all classes must differ.
  std::size_t ids = 0;
  for (const ClassId cls : model.classes.ids()) {
    const std::optional<AttributeId> id = model.metamodel ? model.metamodel->classes[cls].id : std::nullopt;
    if (id && model.attributes[*id].type.is(kind))
      ids = std::min<std::size_t>(ids + bounds.classes[cls].count.max.value, limits::candidateValues);
  }
  return std::max(most, ids);
}

std::vector<Value> literalsIn(const Model& model, std::span<const Term> terms) {
  std::vector<Value> literals;
  for (const TypeKind kind : {TypeKind::Integer, TypeKind::Real, TypeKind::String}) {
    std::ranges::move(literalsOf(model, kind), std::back_inserter(literals));
  }
  for (const Term& term : terms) {
    forEachNode(term.expr, [&](const Expr& expr) {
      if (const auto* literal = expr.as<node::Literal>()) literals.push_back(literal->value);
    });
  }
  return literals;
}

std::vector<Number> numbersAmong(const std::vector<Value>& values) {
  std::vector<Number> numbers;
  for (const Value& value : values) {
    if (const Numeric* numeric = value.asNumeric()) numbers.push_back(numeric->number);
  }
  return numbers;
}

/// Around 0, since `balance + 500 < 0` needs the opposite of its literal, and with room beyond the largest number
/// for sums and for `distinct` keys.
NumberBounds rangeCovering(const std::vector<Number>& numbers, std::size_t distinct, const Number& step) {
  Number largest = 0;
  for (const Number& number : numbers) largest = std::max(largest, -(-number.abs()).floor());
  Number limit =
      std::max<Number>(leastMagnitude, largest + std::max<Number>(largest, static_cast<std::int64_t>(distinct)));
  // USE can open only what fits 32 bits.
  const Number largestOfUse = std::numeric_limits<std::int32_t>::max();
  if (largest < largestOfUse) limit = std::min(limit, largestOfUse);
  return {.range = NumberBounds::Range{{-limit}, {limit}, {step}}};
}

Number commonDenominator(const Number& whole, const Number& number) {
  return whole * number.denominator() / greatestCommonDivisor(whole, number.denominator());
}

/// Fine enough to hit each literal and something between any two; likewise the Reals' turning points, as long as
/// their denominators, which may be any numbers, do not multiply too far.
Number stepFor(const Model& model, const std::vector<Number>& literals, const AttributeUses& uses) {
  Number common = 1;
  for (const Number& literal : literals) common = commonDenominator(common, literal);
  for (const auto& [attribute, use] : uses) {
    if (attribute && !basicTypeOf(model.attributes[*attribute].type).is(TypeKind::Real)) continue;
    for (const Number& point : use.turningPoints) {
      const Number finer = commonDenominator(common, point);
      if (finer <= finestDenominator) common = finer;
    }
  }
  return Number(1) / (common * 2);
}

std::vector<Value> deriveStrings(const Model& model, const Bounds& bounds, const AttributeUses& uses,
                                 const std::vector<Value>& literals, const std::vector<Value>& givenValues,
                                 std::size_t leastStrings) {
  std::vector<Value> strings =
      stringDomain(model, std::max(leastStrings, valuesToDiffer(model, bounds, TypeKind::String)));
  std::unordered_set<Value, ValueHash> seen(strings.begin(), strings.end());
  const auto add = [&](const Value& value) {
    if (value.asString() != nullptr && seen.insert(value).second) strings.push_back(value);
  };
  const auto addTexts = [&](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) add(Value::string(text));
  };
  std::ranges::for_each(literals, add);
  for (const auto& [attribute, use] : uses) {
    const std::size_t copies = attribute && use.comparedWithItself ? valuesToDiffer(model, bounds, *attribute) : 1;
    addTexts(stringsFor(use, copies, numbersAmong(literals)));
  }
  if (std::ranges::any_of(uses, [](const auto& entry) { return entry.second.changesCase; })) {
    for (const Value& literal : literals) {
      if (literal.asString() != nullptr) addTexts(casesOf(*literal.asString()));
    }
  }
  std::ranges::for_each(givenValues, add);
  return strings;
}

}  // namespace

Bounds deriveBounds(const Model& model, const ObjectModel& given, std::span<const Term> terms,
                    std::optional<std::int64_t> scope, std::size_t leastStrings) {
  Bounds bounds = defaultBounds(model);
  bounds.isDerived = true;
  const AttributeUses uses = attributeUses(model, terms);
  boundClasses(bounds, given, scope);
  boundAttributes(bounds, model, uses);
  if (model.metamodel) boundEcoreAttributes(bounds, given);

  const std::vector<Value> literals = literalsIn(model, terms);
  const std::vector<Value> givenValues = basicValuesOf(given);
  std::vector<Number> numbers = numbersAmong(literals);
  const Number step = stepFor(model, numbers, uses);
  for (const auto& [attribute, use] : uses) std::ranges::copy(use.turningPoints, std::back_inserter(numbers));
  std::ranges::move(numbersAmong(givenValues), std::back_inserter(numbers));
  bounds.integers = rangeCovering(numbers, valuesToDiffer(model, bounds, TypeKind::Integer), 1);
  bounds.reals = rangeCovering(numbers, valuesToDiffer(model, bounds, TypeKind::Real), step);
  bounds.strings = {deriveStrings(model, bounds, uses, literals, givenValues, leastStrings)};
  return bounds;
}

}  // namespace specimen
