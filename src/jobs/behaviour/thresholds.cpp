#include "jobs/behaviour/thresholds.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

std::set<Number> wholeNumbersAround(const std::set<Number>& points) {
  std::set<Number> numbers;
  for (const Number& point : points) numbers.insert({point.floor() - 1, point.floor(), point.floor() + 1});
  return numbers;
}

std::set<Number> fractionsAround(const std::set<Number>& points) {
  if (points.empty()) return {};
  std::set<Number> numbers = points;
  numbers.insert({*points.begin() - 1, *points.rbegin() + 1});
  for (auto upper = std::next(points.begin()); upper != points.end(); ++upper)
    numbers.insert((*std::prev(upper) + *upper) / 2);
  return numbers;
}

/// A string or a collection of that size; null if none is at hand.
Value sampleOfSize(const Type& type, std::int64_t size) {
  if (type.is(TypeKind::String)) return Value::string(std::string(size, 'a'));
  std::vector<Value> elements;
  elements.reserve(size);
  for (std::int64_t number = 1; number <= size; ++number) {
    if (type.element().is(TypeKind::String)) {
      elements.push_back(Value::string("string" + std::to_string(number)));
    } else if (type.element().is(TypeKind::Integer) || type.element().is(TypeKind::Real)) {
      elements.emplace_back(Numeric{number, type.element().is(TypeKind::Real)});
    } else {
      return {};
    }
  }
  return Value::collection(type.collection == CollectionKind::Collection ? CollectionKind::Set : type.collection,
                           std::move(elements));
}

}  // namespace

Thresholds::Thresholds(Evaluator& state, std::vector<Value> arguments, std::span<const Slot> open)
    : state_(state), frame_(std::move(arguments)), open_(open.begin(), open.end()) {}

bool Thresholds::isKnown(const Expr& expr) const {
  return std::ranges::none_of(expr.freeVariables, [&](Slot slot) { return open_.contains(slot); });
}

std::optional<Slot> Thresholds::openSlotOf(const Expr& expr) const {
  const auto* variable = expr.as<node::Variable>();
  return variable != nullptr && open_.contains(variable->slot) ? std::optional(variable->slot) : std::nullopt;
}

std::optional<Thresholds::Line> Thresholds::sumOf(const Expr& left, const Expr& right, const Number& sign) {
  const std::optional<Line> one = lineOf(left);
  const std::optional<Line> other = lineOf(right);
  if (!one || !other || (one->variable && other->variable && one->variable != other->variable)) return std::nullopt;
  return Line{one->variable ? one->variable : other->variable, one->slope + sign * other->slope,
              one->offset + sign * other->offset};
}

std::optional<Thresholds::Line> Thresholds::lineOf(const Expr& expr) {
  if (!expr.type.is(TypeKind::Integer) && !expr.type.is(TypeKind::Real)) return std::nullopt;
  if (isKnown(expr)) {
    // An undefined number gives the comparison one answer for all values, so any abstraction will do.
    const Value value = valueOf(expr);
    return Line{.offset = value.asNumeric() != nullptr ? value.asNumeric()->number : 0};
  }
  if (const auto slot = openSlotOf(expr)) return Line{std::pair(*slot, false), 1};
  if (expr.is(Op::Add) || expr.is(Op::Subtract))
    return sumOf(expr.operands[0], expr.operands[1], expr.is(Op::Add) ? 1 : -1);
  if (expr.is(Op::Length) || expr.is(Op::Size)) {
    areComplete_ = false;
    const auto slot = openSlotOf(expr.operands[0]);
    return slot ? std::optional(Line{std::pair(*slot, true), 1}) : std::nullopt;
  }
  if (!expr.is(Op::Negate) && !expr.is(Op::Multiply) && !expr.is(Op::Divide)) return std::nullopt;
  std::optional<Line> line = lineOf(expr.operands[0]);
  std::optional<Line> factor = expr.is(Op::Negate) ? Line{.offset = -1} : lineOf(expr.operands[1]);
  if (!line || !factor) return std::nullopt;
  if (expr.is(Op::Multiply) && factor->variable) std::swap(line, factor);
  if (factor->variable || (expr.is(Op::Divide) && factor->offset == 0)) return std::nullopt;
  const Number scale = expr.is(Op::Divide) ? Number(1) / factor->offset : factor->offset;
  return Line{line->variable, line->slope * scale, line->offset * scale};
}

void Thresholds::addEqualValue(Slot slot, const Value& value) {
  if (const Numeric* numeric = value.asNumeric()) points_[{slot, false}].insert(numeric->number);
  if (value.asString() != nullptr) equalValues_[slot].insert(value);
}

bool Thresholds::addComparison(const Expr& expr) {
  const auto isPlain = [&](const Expr& operand) {
    return openSlotOf(operand) &&
           (operand.type.is(TypeKind::Integer) || operand.type.is(TypeKind::Real) || operand.type.is(TypeKind::String));
  };
  if (expr.is(Op::IsDefined) || expr.is(Op::IsUndefined)) return isPlain(expr.operands[0]);
  if (expr.is(Op::Includes) || expr.is(Op::Excludes)) {
    if (!isKnown(expr.operands[0]) || !isPlain(expr.operands[1])) return false;
    const Value choices = valueOf(expr.operands[0]);
    if (choices.asCollection() == nullptr) return true;
    for (const Value& element : choices.asCollection()->elements) addEqualValue(*openSlotOf(expr.operands[1]), element);
    return true;
  }
  const bool isEquality = expr.is(Op::Equal) || expr.is(Op::NotEqual);
  if (!isEquality && !expr.is(Op::Less) && !expr.is(Op::LessEqual) && !expr.is(Op::Greater) &&
      !expr.is(Op::GreaterEqual))
    return false;
  for (const std::size_t side : {0, 1}) {
    if (!isEquality || !isPlain(expr.operands[side]) || !isKnown(expr.operands[1 - side])) continue;
    addEqualValue(*openSlotOf(expr.operands[side]), valueOf(expr.operands[1 - side]));
    return true;
  }
  const std::optional<Line> difference = sumOf(expr.operands[0], expr.operands[1], -1);
  if (difference && difference->slope != 0)
    points_[*difference->variable].insert(-difference->offset / difference->slope);
  return difference.has_value();
}

void Thresholds::add(const Expr& condition) {
  if (isKnown(condition)) return;
  const auto* let = condition.as<node::Let>();
  if (let != nullptr && isKnown(condition.operands[0])) {
    Value value = valueOf(condition.operands[0]);
    frame_.resize(std::max<std::size_t>(frame_.size(), let->variable.slot + 1));
    frame_[let->variable.slot] = std::move(value);
    add(condition.operands[1]);
  } else if (isConnective(condition) || condition.as<node::If>() != nullptr) {
    for (const Expr& operand : condition.operands) add(operand);
  } else if (!addComparison(condition)) {
    areComplete_ = false;
  }
}

std::vector<Value> Thresholds::samples(Slot slot, const Type& type) const {
  const auto pointsOf = [&](bool isSize) {
    return points_.contains({slot, isSize}) ? points_.at({slot, isSize}) : std::set<Number>();
  };
  std::set<Value> values;
  if (type.is(TypeKind::Integer)) {
    for (const Number& number : wholeNumbersAround(pointsOf(false))) values.insert(Value::integer(number));
  } else if (type.is(TypeKind::Real)) {
    for (const Number& number : fractionsAround(pointsOf(false))) values.insert(Value::real(number));
  } else if (type.is(TypeKind::String)) {
    if (equalValues_.contains(slot)) values = equalValues_.at(slot);
    for (std::size_t number = 1; !values.insert(Value::string("string" + std::to_string(number))).second;) ++number;
  }
  for (const Number& size : wholeNumbersAround(pointsOf(true))) {
    if (size < 0 || size > std::int64_t{limits::madeUpStringLength}) continue;
    if (Value sample = sampleOfSize(type, *size.toInt()); !sample.isNull()) values.insert(std::move(sample));
  }
  return {values.begin(), values.end()};
}

}  // namespace specimen
