#include <array>

#include "eval/evaluation.hpp"
#include "eval/library/library.hpp"

namespace specimen {
namespace {

template <class Ordering>
Value comparison(Op op, Ordering order) {
  if (order == 0) return Value::boolean(op == Op::LessEqual || op == Op::GreaterEqual);
  return Value::boolean((order < 0) == (op == Op::Less || op == Op::LessEqual));
}

}  // namespace

/// The commonest operations on the commonest values are done here, on operands that are not copied. The library has
/// the meaning of all else.
Value Evaluation::operation(const Expr& expr, Op op, Frame& frame) {
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Implies:
      return connective(expr, op, frame);
    case Op::Not:
      return negation(expr, frame);
    case Op::IsDefined:
    case Op::IsUndefined:
      return definedness(expr, op, frame);
    case Op::Equal:
    case Op::NotEqual:
      return expr.operands[0].type.is(TypeKind::Class) ? sameObject(expr, op, frame) : binary(expr, op, frame);
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
      return binary(expr, op, frame);
    case Op::Size:
    case Op::IsEmpty:
    case Op::NotEmpty:
      return sizeQuery(expr, op, frame);
    case Op::Includes:
    case Op::Excludes:
    case Op::Count:
      return memberQuery(expr, op, frame);
    case Op::IncludesAll:
    case Op::ExcludesAll:
      return subsetQuery(expr, op, frame);
    case Op::Sum:
      return sum(expr, frame);
    case Op::AsSet:
      return gathered(expr, frame);
    default:
      return libraryCall(expr, op, frame);
  }
}

Value Evaluation::libraryCall(const Expr& expr, Op op, Frame& frame) {
  return builtin(expr, op, view(operandsOf(expr, frame)));
}

Value Evaluation::connective(const Expr& expr, Op op, Frame& frame) {
  Value left = evaluate(expr.operands[0], frame);
  if (op == Op::Or ? left.isTrue() : left.isFalse()) return Value::boolean(op != Op::And);
  if (left.asBoolean() != nullptr) return evaluate(expr.operands[1], frame);
  return specimen::apply(op, std::array{std::move(left), evaluate(expr.operands[1], frame)}, expr.type);
}

Value Evaluation::negation(const Expr& expr, Frame& frame) {
  const Value operand = evaluate(expr.operands[0], frame);
  return operand.asBoolean() != nullptr ? Value::boolean(operand.isFalse()) : builtin(expr, Op::Not, {&operand, 1});
}

Value Evaluation::definedness(const Expr& expr, Op op, Frame& frame) {
  Value other;
  const bool isDefined = objectOf(expr.operands[0], frame, other) != nullptr || !other.isUndefined();
  return Value::boolean(isDefined == (op == Op::IsDefined));
}

Value Evaluation::sameObject(const Expr& expr, Op op, Frame& frame) {
  std::array<Value, 2> others;
  const Identity* left = objectOf(expr.operands[0], frame, others[0]);
  const Identity* right = objectOf(expr.operands[1], frame, others[1]);
  if (left != nullptr && right != nullptr) return Value::boolean((left->id == right->id) == (op == Op::Equal));
  if (left != nullptr) others[0] = valueOf(left->id);
  if (right != nullptr) others[1] = valueOf(right->id);
  return builtin(expr, op, others);
}

Value Evaluation::binary(const Expr& expr, Op op, Frame& frame) {
  Value madeLeft;
  Value madeRight;
  const Value* first = &read(expr.operands[0], frame, madeLeft);
  const Value& right = read(expr.operands[1], frame, madeRight);
  // The frame may have grown meanwhile.
  const auto* variable = expr.operands[0].as<node::Variable>();
  const Value& left = variable != nullptr ? frame[variable->slot] : *first;
  if (!isSmallScalar(left) || !isSmallScalar(right) || left.isUndefined() || right.isUndefined())
    return builtin(expr, op, std::array{left, right});

  const Numeric* x = left.asNumeric();
  const Numeric* y = right.asNumeric();
  const bool areNumbers = x != nullptr && y != nullptr;
  if (op == Op::Equal || op == Op::NotEqual)
    return Value::boolean((areNumbers ? x->number == y->number : left == right) == (op == Op::Equal));
  if (op != Op::Add && op != Op::Subtract && op != Op::Multiply)
    return areNumbers ? comparison(op, x->number <=> y->number) : comparison(op, left <=> right);
  if (!areNumbers) return builtin(expr, op, std::array{left, right});
  const bool isReal = x->isReal || y->isReal;
  if (op == Op::Multiply) return Value(Numeric{x->number * y->number, isReal});
  return Value(Numeric{op == Op::Add ? x->number + y->number : x->number - y->number, isReal});
}

}  // namespace specimen
