#include <algorithm>

#include "eval/library/primitives.hpp"
#include "model/metamodel.hpp"
#include "model/values/date.hpp"

namespace specimen::primitive {
namespace {

enum class Result { AsOperands, Integer, Real };

/// Applies `compute` to the one or two numbers. It is null for `*`, and where `compute` gives nothing.
template <class Compute>
Value arithmetic(const Arguments& arguments, Result result, const Compute& compute) {
  const Numeric* left = arguments.values.front().asNumeric();
  const Numeric* right = arguments.values.back().asNumeric();
  if (left == nullptr || right == nullptr) return {};
  std::optional<Number> number = compute(left->number, right->number);
  if (!number) return {};
  const bool isReal = result == Result::AsOperands ? left->isReal || right->isReal : result == Result::Real;
  return Value(Numeric{std::move(*number), isReal});
}

template <class Compute>
Value division(const Arguments& arguments, Result result, const Compute& compute) {
  return arguments[1] == Value::integer(0) ? Value() : arithmetic(arguments, result, compute);
}

Value negation(const Value& value) {
  return value.isUndefined() ? value : Value::boolean(value.isFalse());
}

Value disjunction(const Value& left, const Value& right) {
  if (left.isTrue() || right.isTrue()) return Value::boolean(true);
  return left.isFalse() || right.isInvalid() ? right : left;
}

Number half() {
  return Number(1) / 2;
}

}  // namespace

Value identity(const Arguments& arguments) {
  return arguments[0];
}

Value equal(const Arguments& arguments) {
  return Value::boolean(arguments[0] == arguments[1]);
}

Value notEqual(const Arguments& arguments) {
  return Value::boolean(arguments[0] != arguments[1]);
}

Value isDefined(const Arguments& arguments) {
  return Value::boolean(!arguments[0].isUndefined());
}

Value isUndefined(const Arguments& arguments) {
  return Value::boolean(arguments[0].isUndefined());
}

Value isInvalid(const Arguments& arguments) {
  return Value::boolean(arguments[0].isInvalid());
}

Value isTrue(const Arguments& arguments) {
  return Value::boolean(arguments[0].isTrue());
}

Value text(const Arguments& arguments) {
  if (arguments[0].asString() != nullptr) return arguments[0];
  const EnumLiteral* literal = arguments[0].asEnum();
  return Value::string(literal != nullptr ? literal->type->literals[literal->index] : toString(arguments[0]));
}

Value dateText(const Arguments& arguments) {
  const Numeric* instant = arguments[0].asNumeric();
  const Number last(lastInstant);
  const Number nearest = instant != nullptr ? std::clamp(instant->number, Number(firstInstant), last) : last;
  return Value::string(specimen::dateText(nearest.toInt().value()));
}

Value resource(const Arguments& arguments) {
  const Identity* object = arguments[0].asObject();
  return integerOf(object != nullptr && object->xmi ? object->xmi->resource : 0);
}

Value logicalNot(const Arguments& arguments) {
  return negation(arguments[0]);
}

Value logicalAnd(const Arguments& arguments) {
  return negation(disjunction(negation(arguments[0]), negation(arguments[1])));
}

Value logicalOr(const Arguments& arguments) {
  return disjunction(arguments[0], arguments[1]);
}

Value implies(const Arguments& arguments) {
  return disjunction(negation(arguments[0]), arguments[1]);
}

Value less(const Arguments& arguments) {
  return Value::boolean(arguments[0] < arguments[1]);
}

Value lessEqual(const Arguments& arguments) {
  return Value::boolean(arguments[0] <= arguments[1]);
}

Value greater(const Arguments& arguments) {
  return Value::boolean(arguments[0] > arguments[1]);
}

Value greaterEqual(const Arguments& arguments) {
  return Value::boolean(arguments[0] >= arguments[1]);
}

Value negate(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, [](const Number& x, const Number&) { return -x; });
}

Value add(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, std::plus<>());
}

Value subtract(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, std::minus<>());
}

Value multiply(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, std::multiplies<>());
}

Value divide(const Arguments& arguments) {
  return division(arguments, Result::Real, std::divides<>());
}

Value div(const Arguments& arguments) {
  return division(arguments, Result::Integer, [](const Number& x, const Number& y) { return x.quotient(y); });
}

Value mod(const Arguments& arguments) {
  return division(arguments, Result::Integer, [](const Number& x, const Number& y) { return x - x.quotient(y) * y; });
}

Value abs(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, [](const Number& x, const Number&) { return x.abs(); });
}

Value min(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, std::ranges::min);
}

Value max(const Arguments& arguments) {
  return arithmetic(arguments, Result::AsOperands, std::ranges::max);
}

Value lesser(const Arguments& arguments) {
  return std::ranges::all_of(arguments.values, &Value::asNumeric) ? min(arguments) : std::ranges::min(arguments.values);
}

Value larger(const Arguments& arguments) {
  return std::ranges::all_of(arguments.values, &Value::asNumeric) ? max(arguments) : std::ranges::max(arguments.values);
}

Value floor(const Arguments& arguments) {
  return arithmetic(arguments, Result::Integer, [](const Number& x, const Number&) { return x.floor(); });
}

Value round(const Arguments& arguments) {
  return arithmetic(arguments, Result::Integer, [](const Number& x, const Number&) { return (x + half()).floor(); });
}

Value pow(const Arguments& arguments) {
  return arithmetic(arguments, Result::Real, [](const Number& x, const Number& y) { return x.power(y); });
}

Value sqrt(const Arguments& arguments) {
  return arithmetic(arguments, Result::Real, [](const Number& x, const Number&) { return x.power(half()); });
}

}  // namespace specimen::primitive
