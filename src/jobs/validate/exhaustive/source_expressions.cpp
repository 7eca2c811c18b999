#include "jobs/validate/exhaustive/source_expressions.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "engine/reachable_expressions.hpp"

namespace specimen {
namespace {

std::vector<Binding> freeVariablesOf(const Expr& expr) {
  std::vector<Binding> variables;
  forEachNode(expr, [&](const Expr& each) {
    const auto* variable = each.as<node::Variable>();
    if (variable != nullptr && expr.reads(variable->slot) &&
        std::ranges::count(variables, variable->slot, &Binding::slot) == 0)
      variables.push_back({"", each.type, variable->slot});
  });
  return variables;
}

}  // namespace

std::vector<SourceExpression> sourceExpressions(const Model& model, const Sides& sides) {
  std::vector<const Expr*> roots;
  for (const InvariantId id : model.invariants.ids()) {
    if (sides.invariants[id] == Side::Transformation) roots.push_back(&model.invariants[id].body);
  }
  const auto isSourceObject = [&](const Binding& variable) {
    return variable.type.is(TypeKind::Class) && sides.classes[variable.type.classId()] == Side::Source;
  };
  std::vector<SourceExpression> found;
  forEachRunBy(model, roots, [&](const Expr& expr) {
    if (expr.freeVariables.size() > budgets::mostFeatureVariables || expr.as<node::Variable>() != nullptr ||
        expr.as<node::Range>() != nullptr)
      return;
    std::vector<Binding> variables = freeVariablesOf(expr);
    if (!std::ranges::all_of(variables, isSourceObject)) return;
    const Side side = sideReadBy(model, sides, expr);
    if (side == Side::Source || (side == Side::Each && !variables.empty()))
      found.push_back({&expr, std::move(variables)});
  });
  return found;
}

std::vector<SourceExpression> numberExpressions(const Model& model, const Sides& sides) {
  std::vector<const Expr*> roots;
  for (const InvariantId id : model.invariants.ids()) {
    if (sides.invariants[id] != Side::Source) roots.push_back(&model.invariants[id].body);
  }
  std::vector<SourceExpression> found;
  forEachRunBy(model, roots, [&](const Expr& expr) {
    if (expr.freeVariables.size() > budgets::mostFeatureVariables || expr.as<node::Range>() != nullptr) return;
    const Type& basic = innermost(expr.type);
    if (!basic.is(TypeKind::Real) && !basic.is(TypeKind::Integer)) return;
    std::vector<Binding> variables = freeVariablesOf(expr);
    if (std::ranges::all_of(variables, [](const Binding& each) { return each.type.is(TypeKind::Class); }))
      found.push_back({&expr, std::move(variables)});
  });
  return found;
}

}  // namespace specimen
