#include <algorithm>
#include <set>

#include "jobs/analyze/scoped_expr.hpp"
#include "jobs/setup.hpp"
#include "model/metamodel.hpp"
#include "model/net.hpp"
#include "model/ocl/expr_shapes.hpp"

namespace specimen {
namespace {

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
    CountBounds& count = bounds.classes[id].count = {{0}, {present + room}, !scope};
    // A completion adds nothing that it can leave out, and leaving this out would switch its invariants off.
    if (given.size() > 0 && room > 0 && onlyCarriesInvariants(model, id)) {
      count.min.value = 1;
      if (!scope) count.max.value = std::max<std::int64_t>(present, 1);
    }
  }
  if (model.net) bounds.classes[model.net->cls].count = {{1}, {1}};
  for (AssociationBounds& association : bounds.associations) association.count = {{0}, {unlimited}};
}

/// Adds the attributes whose values, or parts of them, the expression tests for being undefined.
void addTestedForNull(const Model& model, const ScopedExpr& test, std::set<AttributeId>& tested) {
  const auto isAmong = [](const ScopedExpr& expr, std::initializer_list<Op> ops) {
    return std::ranges::any_of(ops, [&](Op op) { return expr->is(op); });
  };
  const auto add = [&](ScopedExpr subject) {
    while (isAmong(subject, {Op::Substring, Op::CharacterAt, Op::Characters, Op::ToUpper, Op::ToLower, Op::Trim}))
      subject = operandOf(subject, 0);
    std::ranges::copy(attributesBehind(model, subject), std::inserter(tested, tested.end()));
  };
  if (isAmong(test, {Op::IsDefined, Op::IsUndefined, Op::SetOf})) add(operandOf(test, 0));
  if (!isAmong(test, {Op::Equal, Op::NotEqual, Op::Includes, Op::Excludes, Op::IncludesAll, Op::Count})) return;
  for (const std::size_t side : {0, 1}) {
    const auto isNullLiteral = [](const ScopedExpr& origin) { return isLiteral(*origin.expr, Value()); };
    if (std::ranges::any_of(originsOf(model, operandOf(test, 1 - side)), isNullLiteral)) add(operandOf(test, side));
  }
}

void allowUndefined(Bounds& bounds, const ObjectModel& given, std::span<const Term> terms) {
  const Model& model = given.model();
  std::set<AttributeId> tested;
  const auto note = [&](const ScopedExpr& expr) { addTestedForNull(model, expr, tested); };
  for (const Invariant& invariant : model.invariants) {
    if (!isMadeUp(invariant)) forEachScoped(model, bodyOf(invariant), note);
  }
  for (const Term& term : terms) forEachScoped(model, {&term.expr}, note);
  for (const AttributeId id : model.attributes.ids()) {
    const Type& type = model.attributes[id].type;
    const bool needsAnObject = !type.is(TypeKind::Collection) && holdsObjects(model, type);
    if (needsAnObject || tested.contains(id)) bounds.attributes[id].defined.min.value = 0;
  }
  if (!model.metamodel) return;
  // In Ecore, an optional attribute that a given object omits may stay so.
  for (const ObjectId id : given.objects()) {
    for (const AttributeId attribute : model.classes[given[id].identity->cls].attributes) {
      if (model.metamodel->attributes[attribute].count.lower == 0 && given.field(id, attribute).value.isNull())
        bounds.attributes[attribute].defined.min.value = 0;
    }
  }
}

}  // namespace

Bounds deriveBounds(const Model& model, const ObjectModel& given, std::span<const Term> terms,
                    std::optional<std::int64_t> scope) {
  Bounds bounds = defaultBounds(model);
  bounds.isDerived = true;
  boundClasses(bounds, given, scope);
  allowUndefined(bounds, given, terms);
  return bounds;
}

}  // namespace specimen
