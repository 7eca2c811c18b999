#include "jobs/generate/order.hpp"

#include <fmt/format.h>

#include "formats/ocl/literal.hpp"
#include "jobs/setup.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

/// A file's numbers of objects, links and defined values were written for a small search, so they are left out.
void adoptValuesAndSwitches(Bounds& bounds, Bounds file) {
  for (const ClassId cls : bounds.classes.ids()) {
    file.classes[cls].count = bounds.classes[cls].count;
    file.classes[cls].maxTotal = bounds.classes[cls].maxTotal;
  }
  for (const AssociationId id : bounds.associations.ids()) file.associations[id].count = bounds.associations[id].count;
  for (const AttributeId id : bounds.attributes.ids()) {
    CountBounds& defined = file.attributes[id].defined;
    if (!defined.min.span) defined.min = bounds.attributes[id].defined.min;
    if (defined.min.value > 0 || defined.max.value == 0) defined.min.value = 0;
    if (defined.max.value > 0) defined.max = {unlimited};
  }
  bounds = std::move(file);
}

}  // namespace

Expr attributeOfSelf(ClassId cls, AttributeId attribute, const Type& type) {
  return makeExpr(node::Attribute{attribute}, type, {}, {makeExpr(node::Variable{0}, Type::of(cls), {})});
}

void addValueShare(Order& order, const Model& model, AttributeId id, const Value& value, double part,
                   bool isFromSample) {
  const Attribute& attribute = model.attributes[id];
  Expr read = attributeOfSelf(attribute.owner, id, attribute.type);
  Expr test = value.isNull() ? condition::isUndefined(std::move(read)) : condition::equals(std::move(read), value);
  const std::string words = value.isNull() ? attribute.name + ".oclIsUndefined()"
                                           : attribute.name + " = " + literalOf(model, value, attribute.type);
  order.addShare(Share{attribute.owner, std::move(test), part}, ShareLabel{words, isFromSample});
}

Problem problemFor(const Order& order, ObjectModel given, const std::optional<Bounds>& file) {
  const Model& model = given.model();
  // As with a term, an attribute may be undefined if a share tests it for that.
  std::vector<Term> tests;
  for (const Share& share : order.steering.shares) {
    if (share.part == 0) continue;
    tests.push_back({"", condition::exists(condition::allInstances(share.cls), {{"self", Type::of(share.cls), 0}},
                                           share.condition)});
  }
  Bounds bounds = deriveBounds(model, given, tests, std::nullopt);
  if (file) adoptValuesAndSwitches(bounds, *file);
  // Derived bounds ask for some object, which `--objects 0` does not.
  bounds.isDerived = std::ranges::any_of(order.quotas, &Quota::count);
  for (const Quota& quota : order.quotas) {
    if (quota.isOfOneClass()) bounds.classes[quota.classes.front()].count = {{quota.count}, {quota.count}};
  }
  return makeProblem(std::move(bounds), std::move(given), {});
}

Cause causeOf(const Model& model, const Quota& quota) {
  const char* const noun = quota.count == 1 ? "object" : "objects";
  if (!quota.named) {
    return {CauseKind::Bound, fmt::format("--objects {}", quota.count),
            fmt::format("exactly {} {} in all", quota.count, noun)};
  }
  const std::string& name = model.classes[*quota.named].name;
  return {CauseKind::Bound, fmt::format("--objects {}={}", name, quota.count),
          fmt::format("exactly {} {} {}", quota.count, name, noun)};
}

}  // namespace specimen
