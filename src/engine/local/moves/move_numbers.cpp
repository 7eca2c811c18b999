// Moves for arithmetic: an operation is inverted for one operand, while the others keep their values.

#include <algorithm>
#include <cmath>

#include "engine/local/moves/mover.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// To two decimals, which keeps the fractions of what follows from it small.
Number roundedFrom(double number) {
  constexpr double largest = 1e15;
  return std::abs(number) < largest ? Number(std::llround(number * 100)) / 100 : Number::fromDouble(std::round(number));
}

/// From the least whole number of the range to the greatest.
Interval wholeNumbersOf(Interval range) {
  if (auto& lower = range.lower) lower = {lower->at.isWhole() && !lower->isOpen ? lower->at : lower->at.floor() + 1};
  if (auto& upper = range.upper) upper = {upper->at.isWhole() && upper->isOpen ? upper->at - 1 : upper->at.floor()};
  return range;
}

/// The numbers whose `floor` is in the range.
Interval flooredInto(const Interval& range) {
  Interval whole = wholeNumbersOf(range);
  if (whole.upper) whole.upper = {whole.upper->at + 1, true};
  return whole;
}

}  // namespace

std::optional<std::int64_t> Mover::integerIn(const Interval& range, std::int64_t near) {
  const Interval whole = wholeNumbersOf(range);
  if (whole.isEmpty()) return std::nullopt;
  const auto lower = whole.lower ? whole.lower->at.toInt() : std::nullopt;
  const auto upper = whole.upper ? whole.upper->at.toInt() : std::nullopt;
  if (lower && upper) {
    const std::uint64_t span = static_cast<std::uint64_t>(*upper) - static_cast<std::uint64_t>(*lower);
    return *lower + static_cast<std::int64_t>(random_.below(std::min(span, std::uint64_t{1} << 62U) + 1));
  }
  if (lower) return std::max(*lower, near);
  return upper ? std::min(*upper, near) : near;
}

bool Mover::pursueNumber(const Expr& expr, Op op, const Interval& range) {
  const Expr& first = expr.operands.front();
  const auto within = [&](const Expr& operand, Interval wanted) {
    return pursue(operand, Want::within(std::move(wanted)));
  };
  const auto present = [&] {
    const Value value = evaluate(expr);
    return value.asNumeric() != nullptr ? value.asNumeric()->number : Number();
  };
  switch (op) {
    case Op::Plus:
      return within(first, range);
    case Op::Negate:
      return within(first, range.times(-1));
    case Op::Abs: {
      const Interval magnitudes = intersection(range, {{{0}}, {}});
      return either(
          0.5, [&] { return within(first, magnitudes); }, [&] { return within(first, magnitudes.times(-1)); });
    }
    case Op::Floor:
      return within(first, flooredInto(range));
    case Op::Round:
      return within(first, flooredInto(range).plus(Number(-1) / 2));
    case Op::Sqrt: {
      Interval squares = intersection(range, {{{0}}, {}});
      if (squares.isEmpty()) return false;
      squares.lower->at = squares.lower->at * squares.lower->at;
      if (squares.upper) squares.upper->at = squares.upper->at * squares.upper->at;
      return within(first, squares);
    }
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Div:
    case Op::Mod:
    case Op::Min:
    case Op::Max:
      return anyOf(2, [&](std::size_t side) {
        return expr.operands[side].as<node::Literal>() == nullptr && pursueOperand(expr, op, side, range);
      });
    case Op::Size:
      return pursue(first, {range.isAboveLower(present()) ? Aim::Shrink : Aim::Grow});
    case Op::Count:
      return pursue(first, {range.isAboveLower(present()) ? Aim::Lack : Aim::Hold, evaluate(expr.operands[1])});
    case Op::Sum:
      return pursueSum(first, present(), range);
    case Op::Smallest:
    case Op::Largest:
      return pursueExtreme(first, op == Op::Largest, range);
    case Op::Length:
    case Op::Find:
    case Op::FindLast:
    case Op::ToInteger:
    case Op::ToReal:
      return pursueMeasureOfString(expr, op, range);
    default:
      return perturb(expr);
  }
}

bool Mover::pursueOperand(const Expr& expr, Op op, std::size_t side, const Interval& range) {
  const Expr& operand = expr.operands[side];
  const Value otherValue = evaluate(expr.operands[1 - side]);
  if (otherValue.asNumeric() == nullptr) return false;
  const Number& other = otherValue.asNumeric()->number;
  const auto within = [&](Interval wanted) { return pursue(operand, Want::within(std::move(wanted))); };
  const auto own = [&] {
    const Value value = evaluate(operand);
    return value.asNumeric() != nullptr ? value.asNumeric()->number : Number();
  };
  if (op == Op::Add) return within(range.plus(-other));
  if (op == Op::Subtract) return within(side == 0 ? range.plus(other) : range.times(-1).plus(other));
  if (op == Op::Multiply) {
    if (other.sign() == 0) return false;
    const Interval factors = range.times(Number(1) / other);
    // A price of 4021/93 would meet the equation, but there is mostly a better way.
    return (context_.reach > 0 || !factors.isPoint() || (factors.lower->at * 100).isWhole()) && within(factors);
  }
  if (op == Op::Min || op == Op::Max) {
    // The other operand may be as it is, beyond the range, or in it; on the near side it would be the result.
    const bool isBeyond = op == Op::Min ? !range.isBelowUpper(other) : !range.isAboveLower(other);
    if (range.contains(other)) return within(op == Op::Min ? Interval{range.lower, {}} : Interval{{}, range.upper});
    return isBeyond ? within(range) : !range.contains(own()) && within(range);
  }
  if (side == 1) {
    const bool isPositive = range.lower && range.lower->at.sign() > 0;
    if (op == Op::Mod || other.sign() <= 0 || (!isPositive && !(range.upper && range.upper->at.sign() > 0)))
      return pursue(operand, Want::avoid(evaluate(operand)));
    Interval divisors{{{0, true}}, {}};
    if (range.upper) divisors.lower = {other / range.upper->at, range.upper->isOpen};
    if (isPositive) divisors.upper = {other / range.lower->at, range.lower->isOpen};
    return within(divisors);
  }
  if (other.sign() == 0) return false;
  if (op == Op::Divide) return within(range.times(other));
  if (op == Op::Div) return within(flooredInto(range).times(other));
  const auto remainder = integerIn(intersection(range, {{{0}}, {{other.abs(), true}}}), 0);
  if (!remainder) return false;
  const Number multiple = own().quotient(other) * other;
  return anyOf(3, [&](std::size_t i) {
    return within(Interval::only(multiple + *remainder + other * (static_cast<std::int64_t>(i) - 1)));
  });
}

bool Mover::pursueSum(const Expr& collection, const Number& sum, const Interval& range) {
  const bool isTooLow = !range.isAboveLower(sum);
  if (!isTooLow && range.isBelowUpper(sum)) return false;
  const auto resize = [&] { return pursue(collection, {isTooLow ? Aim::Grow : Aim::Shrink}); };
  if (!collection.is(LoopKind::Collect) || collection.operands[1].type.is(TypeKind::Collection))
    return attempt(resize) || perturb(collection);
  const Quantified loop{collection.operands[0], iteratorOf(collection).slot, collection.operands[1]};
  const auto term = [&] {
    const Value value = evaluate(loop.body);
    return value.asNumeric() != nullptr ? value.asNumeric()->number : Number();
  };
  const auto changeOne = [&] {
    return forSomeElement(loop, loop.source,
                          [&](const Value&) { return pursue(loop.body, Want::within(range.plus(term() - sum))); });
  };
  // Each term gets about an equal part of what is left, and the last one all of it.
  const auto shareOut = [&] {
    const Value source = evaluate(loop.source);
    const std::span<const Value> elements = elementsOf(source);
    pursuitsLeft_ += 4 * elements.size();
    const double goal = (isTooLow ? range.lower : range.upper)->at.toDouble();
    Bound variable(*this, loop.variable, {}, {});
    Number settled;
    bool hasMoved = false;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      variable.set(elements[i]);
      const double part = (goal - settled.toDouble()) / static_cast<double>(elements.size() - i);
      if (!std::isfinite(part)) return false;
      const double slack = std::max(std::abs(part) * 0.2, loop.body.type.is(TypeKind::Real) ? 0.01 : 1);
      const Interval wanted = i + 1 == elements.size()
                                  ? range.plus(-settled)
                                  : Interval{{{roundedFrom(part - slack)}}, {{roundedFrom(part + slack)}}};
      const Number old = term();
      if (!wanted.contains(old)) {
        const Interval nearer =
            wanted.isAboveLower(old) ? Interval{wanted.lower, {{old, true}}} : Interval{{{old, true}}, wanted.upper};
        hasMoved = pursue(loop.body, Want::within(wanted)) ||
                   (context_.reach > 0 && pursue(loop.body, Want::within(nearer))) || hasMoved;
      }
      settled = settled + term();
    }
    return hasMoved;
  };
  return either(
      context_.freedom >= Freedom::Links ? 0.4 : 1,
      [&] { return either(range.isPoint() ? 0.1 : 0.5, changeOne, shareOut); }, resize);
}

bool Mover::pursueExtreme(const Expr& collection, bool isLargest, const Interval& range) {
  if (!collection.is(LoopKind::Collect) || collection.operands[1].type.is(TypeKind::Collection))
    return perturb(collection);
  const Quantified loop{collection.operands[0], iteratorOf(collection).slot, collection.operands[1]};
  const auto overshoots = [&](const Value& value) {
    const Numeric* number = value.asNumeric();
    return number != nullptr && (isLargest ? !range.isBelowUpper(number->number) : !range.isAboveLower(number->number));
  };
  const Value all = evaluate(collection);
  const bool someOvershoots = std::ranges::any_of(elementsOf(all), overshoots);
  return forSomeElement(loop, loop.source, [&](const Value& element) {
    if (!someOvershoots) return pursue(loop.body, Want::within(range));
    return overshoots(evaluate(loop.body)) &&
           (pursue(loop.body, Want::within(range)) || pursue(loop.source, {Aim::Lack, element}));
  });
}

}  // namespace specimen
