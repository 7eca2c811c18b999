#include "engine/local/monitor/gauge.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/budgets.hpp"
#include "engine/local/monitor/rules.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

bool countsObjects(const Expr& number) {
  return number.is(Op::Size) || (RuleBook::aggregateOf(number) && number.type.is(TypeKind::Integer));
}

/// A wrong number is one fault however wrong it is, but a less wrong one is better.
double gapBetween(const Value& left, const Value& right, bool isCount) {
  constexpr double damping = 16;
  if (left.asNumeric() == nullptr || right.asNumeric() == nullptr) return 3;
  const double gap = std::abs(left.asNumeric()->number.toDouble() - right.asNumeric()->number.toDouble());
  if (!std::isfinite(gap)) return 3;
  return isCount ? 1 + gap / 2 : 1 + std::log1p(gap) / damping;
}

double missingFrom(const Value& collection, const Value& wanted) {
  return static_cast<double>(
      std::ranges::count_if(elementsOf(wanted), [&](const Value& element) { return !isOrHolds(collection, element); }));
}

}  // namespace

bool isOrHolds(const Value& value, const Value& element) {
  const Collection* collection = value.asCollection();
  if (collection == nullptr) return value == element;
  constexpr std::size_t scanned = 16;
  const std::span<const Value> elements = elementsOf(value);
  return isOrdered(collection->kind) || elements.size() <= scanned
             ? std::ranges::find(elements, element) != elements.end()
             : std::binary_search(elements.begin(), elements.end(), element);
}

void Gauge::restart() {
  work_ += 1 + state_.reads().size();
  state_.reads().clear();
  evaluation_.forgetState();
  version_ = state_.version();
  budget_.restartWithin(budgets::stepsPerRule + budgets::stepsPerRuleAndObject * state_.size(),
                        budgets::deepestRuleRecursion);
}

Value Gauge::evaluate(const Expr& expr, Frame& frame) {
  ++work_;
  if (std::exchange(version_, state_.version()) != state_.version()) evaluation_.forgetState();
  return evaluation_.evaluate(expr, frame);
}

double Gauge::shortfall(const Expr& condition, Frame& frame) {
  return evaluate(condition, frame).isTrue() ? 0 : std::max(1.0, distance(condition, frame));
}

/// Of a condition that is not true.
double Gauge::distance(const Expr& condition, Frame& frame) {
  if (condition.is(Op::IsTrue)) return distance(condition.operands[0], frame);
  if (condition.is(Op::And)) return shortfall(condition.operands[0], frame) + shortfall(condition.operands[1], frame);
  if (condition.is(Op::Or)) {
    // Unlike the minimum, the harmonic mean rewards progress on either side.
    const double left = std::max(1.0, distance(condition.operands[0], frame));
    const double right = std::max(1.0, distance(condition.operands[1], frame));
    return 2 * left * right / (left + right);
  }
  if (condition.as<node::If>() != nullptr) {
    const Value choice = evaluate(condition.operands[0], frame);
    return choice.isUndefined() ? 1 : distance(condition.operands[choice.isTrue() ? 1 : 2], frame);
  }
  if (const auto* let = condition.as<node::Let>()) {
    Value value = evaluate(condition.operands[0], frame);
    Rebinding variable(frame, let->variable.slot);
    variable.set(std::move(value));
    return distance(condition.operands[1], frame);
  }
  if (const auto* loop = condition.as<node::Loop>())
    return loop->variables.size() == 1 ? distanceOfLoop(condition, frame) : 1;
  return condition.as<node::Builtin>() != nullptr ? distanceOfTest(condition, frame) : 1;
}

double Gauge::distanceOfLoop(const Expr& loop, Frame& frame) {
  if (loop.is(LoopKind::Exists)) return 1;
  const Value source = evaluate(loop.operands[0], frame);
  Rebinding variable(frame, iteratorOf(loop).slot);
  double sum = 0;
  std::unordered_set<Value, ValueHash> seen;
  for (const Value& element : elementsOf(source)) {
    variable.set(element);
    if (loop.is(LoopKind::ForAll)) sum += shortfall(loop.operands[1], frame);
    if (loop.is(LoopKind::One) && evaluate(loop.operands[1], frame).isTrue()) ++sum;
    if (loop.is(LoopKind::IsUnique) && !seen.insert(evaluate(loop.operands[1], frame)).second) ++sum;
  }
  return loop.is(LoopKind::One) ? std::abs(sum - 1) : sum;
}

double Gauge::distanceOfTest(const Expr& test, Frame& frame) {
  const auto operand = [&](std::size_t index) { return evaluate(test.operands[index], frame); };
  const auto isNumber = [](const Expr& expr) {
    return expr.type.is(TypeKind::Integer) || expr.type.is(TypeKind::Real);
  };
  switch (test.as<node::Builtin>()->op) {
    case Op::Equal:
      if (test.operands[0].type.is(TypeKind::Collection)) {
        const Value left = operand(0);
        const Value right = operand(1);
        return missingFrom(left, right) + missingFrom(right, left);
      }
      [[fallthrough]];
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      if (!isNumber(test.operands[0])) return 1;
      return gapBetween(operand(0), operand(1), std::ranges::any_of(test.operands, countsObjects));
    case Op::Includes: {
      if (!isNumber(test.operands[1])) return 1;
      const Value options = operand(0);
      const Value number = operand(1);
      double nearest = gapBetween({}, {}, false);
      for (const Value& option : elementsOf(options)) nearest = std::min(nearest, gapBetween(option, number, false));
      return nearest;
    }
    case Op::IsEmpty:
      return static_cast<double>(elementsOf(operand(0)).size());
    case Op::IncludesAll:
      return missingFrom(operand(0), operand(1));
    case Op::ExcludesAll: {
      const Value unwanted = operand(1);
      return static_cast<double>(elementsOf(unwanted).size()) - missingFrom(operand(0), unwanted);
    }
    default:
      return 1;
  }
}

}  // namespace specimen
