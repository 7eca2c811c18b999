#include "jobs/turning_points.hpp"

#include "base/diagnostic.hpp"
#include "eval/library.hpp"

namespace specimen {
namespace {

/// Definitions may be recursive, and this is asked for every comparison of a model.
constexpr std::size_t mostSteps = 200;

std::optional<Value> fold(const Model& model, const ScopedExpr& expr, std::size_t& steps) {
  if (++steps > mostSteps) return std::nullopt;
  if (const auto* literal = expr->as<node::Literal>()) return literal->value;
  if (expr->as<node::Let>() != nullptr) return fold(model, operandOf(expr, 1), steps);
  if (const auto* variable = expr->as<node::Variable>()) {
    const Locals local = localOf(expr, variable->slot);
    return local->source.expr != nullptr && !local->isElement ? fold(model, local->source, steps) : std::nullopt;
  }
  if (const auto* builtin = expr->as<node::Builtin>()) {
    std::vector<Value> operands;
    for (std::size_t index = 0; index < expr->operands.size(); ++index) {
      std::optional<Value> operand = fold(model, operandOf(expr, index), steps);
      if (!operand) return std::nullopt;
      operands.push_back(std::move(*operand));
    }
    return apply(builtin->op, operands, expr->type, model.dialect);
  }
  const std::vector<ScopedExpr> definitions = definitionsOf(model, expr);
  return definitions.size() == 1 ? fold(model, definitions.front(), steps) : std::nullopt;
}

/// The operand for which `operand op constant`, or with `isLeft` false `constant op operand`, is `target`.
std::optional<Number> undo(const Expr& operation, bool isLeft, const Number& constant, const Number& target) {
  if (operation.is(Op::Add)) return target - constant;
  if (operation.is(Op::Subtract)) return isLeft ? target + constant : constant - target;
  if (operation.is(Op::Multiply)) return constant.sign() != 0 ? std::optional(target / constant) : std::nullopt;
  if (isLeft) return target * constant;
  return target.sign() != 0 ? std::optional(constant / target) : std::nullopt;
}

std::optional<TurningPoint> oneStepBack(const Model& model, const ScopedExpr& expr, const Number& target) {
  if (expr->is(Op::Negate)) return TurningPoint{operandOf(expr, 0), -target};
  if (expr->is(Op::Abs) || expr->is(Op::Floor) || expr->is(Op::Round)) return TurningPoint{operandOf(expr, 0), target};
  if (expr->is(Op::Sqrt)) return TurningPoint{operandOf(expr, 0), target * target};
  if (!expr->is(Op::Add) && !expr->is(Op::Subtract) && !expr->is(Op::Multiply) && !expr->is(Op::Divide) &&
      !expr->is(Op::Div)) {
    return std::nullopt;
  }
  for (const std::size_t open : {0, 1}) {
    const std::optional<Value> constant = constantOf(model, operandOf(expr, 1 - open));
    if (!constant || constant->asNumeric() == nullptr) continue;
    if (auto value = undo(*expr.expr, open == 0, constant->asNumeric()->number, target)) {
      return TurningPoint{operandOf(expr, open), std::move(*value)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Value> constantOf(const Model& model, const ScopedExpr& expr) {
  try {
    std::size_t steps = 0;
    return fold(model, expr, steps);
  } catch (const LimitReached&) {
    // The search evaluates the same expression, and reports the limit if it matters.
    return std::nullopt;
  }
}

std::vector<TurningPoint> turningPointsOf(const Model& model, const ScopedExpr& side, const Number& target) {
  std::vector<TurningPoint> points;
  std::vector<TurningPoint> pending{{side, target}};
  try {
    for (std::size_t steps = 0; !pending.empty() && steps < mostSteps;) {
      const TurningPoint current = std::move(pending.back());
      pending.pop_back();
      for (const ScopedExpr& origin : originsOf(model, current.subject)) {
        ++steps;
        if (auto inner = oneStepBack(model, origin, current.value)) {
          pending.push_back(std::move(*inner));
        } else {
          points.push_back({origin, current.value});
        }
      }
    }
  } catch (const LimitReached&) {
    return points;
  }
  return points;
}

}  // namespace specimen
