#include "eval/indexes/plan.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace specimen {
namespace {

/// Puts the values of `let`s and the bodies of Boolean queries in place, so that an equation within them shows.
class Unfolding {
 public:
  using Substitution = std::map<Slot, Expr>;

  Unfolding(const Model& model, Slot variable) : model_(model), variable_(variable) {}

  Expr unfold(const Expr& expr, const Substitution& known) {
    if (nodesLeft_ <= 0 || expr.as<node::Loop>() != nullptr || expr.as<node::Iterate>() != nullptr ||
        expr.as<node::AtPre>() != nullptr) {
      return opaque(expr);
    }
    --nodesLeft_;
    if (const auto* variable = expr.as<node::Variable>())
      return known.contains(variable->slot) ? unfold(known.at(variable->slot), {}) : expr;
    if (const auto* let = expr.as<node::Let>()) {
      Substitution inner = known;
      inner.insert_or_assign(let->variable.slot, unfold(expr.operands[0], known));
      return unfold(expr.operands[1], inner);
    }
    std::vector<Expr> operands;
    operands.reserve(expr.operands.size());
    for (const Expr& operand : expr.operands) operands.push_back(unfold(operand, known));
    const Expr* body = std::ranges::all_of(operands, isObjectVariable) ? onlyBodyOf(expr) : nullptr;
    if (body == nullptr) return makeExpr(expr.node, expr.type, expr.span, std::move(operands));
    Substitution parameters;
    for (Expr& operand : operands) {
      arguments_.push_back(operand.as<node::Variable>()->slot);
      parameters.emplace(static_cast<Slot>(parameters.size()), std::move(operand));
    }
    return unfold(*body, parameters);
  }

  std::vector<Slot> arguments() && { return std::move(arguments_); }

 private:
  static bool isObjectVariable(const Expr& expr) {
    return expr.as<node::Variable>() != nullptr && expr.type.is(TypeKind::Class);
  }

  /// Of a call of a Boolean query that nothing overrides.
  const Expr* onlyBodyOf(const Expr& expr) const {
    const auto* call = expr.as<node::Call>();
    if (call == nullptr || !expr.type.is(TypeKind::Boolean)) return nullptr;
    const Operation& called = model_.operations[call->operation];
    const auto runsIt = [&](ClassId cls) { return model_.dispatch(call->operation, cls) == call->operation; };
    return called.query && std::ranges::all_of(model_.classes[called.owner].descendants, runsIt) ? &*called.query
                                                                                                 : nullptr;
  }

  /// Stands for what is left out. It reads the variable and another, so no key or probe can contain it.
  Expr opaque(const Expr& expr) const {
    const auto reading = [&](Slot slot) { return makeExpr(node::Variable{slot}, {}, expr.span); };
    return makeExpr(node::Unknown{}, expr.type, expr.span,
                    {reading(variable_), reading(std::numeric_limits<Slot>::max())});
  }

  const Model& model_;
  Slot variable_;
  std::vector<Slot> arguments_;
  int nodesLeft_ = 400;  ///< Queries may recurse, and each `let` may double the size.
};

bool hasLetOrCall(const Expr& expr) {
  if (expr.as<node::Let>() != nullptr || expr.as<node::Call>() != nullptr) return true;
  return expr.as<node::Loop>() == nullptr && std::ranges::any_of(expr.operands, hasLetOrCall);
}

/// Returns whether there is one.
bool addJoin(LoopPlan& plan, const Expr& condition, std::span<const Slot> unbound, bool idle, Dialect dialect) {
  plan.join = findJoin(condition, unbound, idle, dialect);
  if (plan.join) return true;
  for (const Shortcut& shortcut : findShortcuts(condition, unbound.subspan(1), idle, dialect)) {
    if (!shortcut.part->is(shortcut.when ? Op::Excludes : Op::Includes)) continue;
    const Expr& members = shortcut.part->operands.front();
    const Expr& probe = shortcut.part->operands.back();
    if (members.freeVariables != std::vector{unbound.front()} || probe.reads(unbound.front())) continue;
    plan.join = Join{{&members}, {&probe}, idle};
    plan.joinsByMember = true;
    return true;
  }
  return false;
}

}  // namespace

LoopPlan makePlan(const Model& model, const Expr& condition, std::span<const Slot> unbound, bool idle) {
  LoopPlan plan{.shortcuts = findShortcuts(condition, unbound, idle, model.dialect)};
  if (addJoin(plan, condition, unbound, idle, model.dialect) || !hasLetOrCall(condition)) return plan;
  Unfolding unfolding(model, unbound.front());
  auto unfolded = std::make_unique<const Expr>(unfolding.unfold(condition, {}));
  if (!addJoin(plan, *unfolded, unbound, idle, model.dialect)) return plan;
  plan.unfolded = std::move(unfolded);
  plan.arguments = std::move(unfolding).arguments();
  std::erase_if(plan.arguments, [&](Slot slot) { return std::ranges::count(unbound, slot) > 0; });
  return plan;
}

}  // namespace specimen
