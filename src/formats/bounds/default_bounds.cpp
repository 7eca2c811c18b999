#include "formats/bounds/default_bounds.hpp"

#include <set>

#include "model/metamodel.hpp"

namespace specimen {
namespace {

std::optional<Value> literalValue(const Expr& expr) {
  if (const auto* literal = expr.as<node::Literal>()) return literal->value;
  if (!expr.is(Op::Negate)) return std::nullopt;
  const auto* operand = expr.operands.front().as<node::Literal>();
  const Numeric* numeric = operand != nullptr ? operand->value.asNumeric() : nullptr;
  if (numeric == nullptr) return std::nullopt;
  return Value(Numeric{-numeric->number, numeric->isReal});
}

std::set<AttributeId> attributesReadIn(const Model& model) {
  std::set<AttributeId> found;
  forEachExpression(model, [&](const Expr& whole) {
    forEachNode(whole, [&](const Expr& expr) {
      if (const auto* attribute = expr.as<node::Attribute>()) found.insert(attribute->attribute);
    });
  });
  return found;
}

void fitToEcore(AttributeBounds& bounds, const Model& model, AttributeId id, bool isRead) {
  const EcoreAttribute& traits = model.metamodel->attributes[id];
  const Type& type = model.attributes[id].type;
  bounds.size.max.value = std::max(bounds.size.max.value, traits.count.lower);
  // EMF may refuse a text that is made up for an opaque attribute, so it gets one only where it needs one.
  const bool needsText = isRead || traits.count.lower > 0;
  if (traits.form == TextForm::Opaque && !(needsText && traits.knownTexts.empty())) {
    bounds.domain = {needsText ? traits.knownTexts : std::vector<Value>()};
    bounds.domainIsGuess = true;
  }
  const bool hasNoValue = type.is(TypeKind::Enum)
                              ? model.enums[type.enumId()].literals.empty()
                              : type.is(TypeKind::String) && bounds.domain && bounds.domain->value.empty();
  if (hasNoValue || (!traits.isChangeable && model.attributes[id].unsetValue.isNull())) bounds.defined.min.value = 0;
}

}  // namespace

Bounds defaultBounds(const Model& model) {
  const CountBounds exactlyOne{{1}, {1}};
  const CountBounds none{{0}, {0}};
  Bounds bounds;
  for (const Class& cls : model.classes) bounds.classes.add({.count = cls.hasObjects() ? exactlyOne : none});
  for (const AssociationId id : model.associations.ids()) {
    // One link in all is USE's default, and Ecore has no bounds files of USE to stay true to.
    const bool isFree = model.metamodel || model.isComputed(id) || model.associations[id].linkClass;
    bounds.associations.add({.count = isFree ? CountBounds{} : exactlyOne});
  }
  bounds.attributes =
      Table<AttributeId, AttributeBounds>(model.attributes.size(), {.size = {{0}, {defaultCollectionSize}, true}});
  if (model.metamodel) {
    const std::set<AttributeId> read = attributesReadIn(model);
    for (const AttributeId id : model.attributes.ids()) fitToEcore(bounds.attributes[id], model, id, read.contains(id));
  }
  bounds.invariants = Table<InvariantId, Setting<InvariantUse>>(model.invariants.size(), {InvariantUse::Active});
  return bounds;
}

void forEachExpression(const Model& model, const std::function<void(const Expr&)>& visit) {
  const auto visitIfPresent = [&](const std::optional<Expr>& expr) {
    if (expr) visit(*expr);
  };
  for (const Invariant& invariant : model.invariants) {
    if (!isMadeUp(invariant)) visit(invariant.body);
  }
  for (const Attribute& attribute : model.attributes) {
    visitIfPresent(attribute.derivation);
    visitIfPresent(attribute.initial);
  }
  for (const End& end : model.ends) visitIfPresent(end.derivation);
  for (const Operation& operation : model.operations) visitIfPresent(operation.query);
}

std::vector<Value> literalsOf(const Model& model, TypeKind kind) {
  std::set<Value> found;
  forEachExpression(model, [&](const Expr& whole) {
    forEachNode(whole, [&](const Expr& expr) {
      if (!expr.type.is(kind)) return;
      if (const auto value = literalValue(expr); value && !value->isNull()) found.insert(*value);
    });
  });
  return {found.begin(), found.end()};
}

std::vector<Value> stringDomain(const Model& model, std::size_t count, const std::vector<Value>& listed) {
  std::vector<Value> strings;
  std::set<Value> seen;
  const auto add = [&](const Value& value) {
    if (seen.insert(value).second) strings.push_back(value);
  };
  for (const Value& value : listed) add(value);
  for (std::size_t number = 1; strings.size() < count; ++number) add(Value::string("string" + std::to_string(number)));
  for (const Value& value : literalsOf(model, TypeKind::String)) add(value);
  return strings;
}

}  // namespace specimen
