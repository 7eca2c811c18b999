#include "engine/sampling/number_set.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// Where the search for a common point is too long, it is the first lattice.
std::optional<Lattice> commonLattice(const Lattice& one, const Lattice& other) {
  if (one.step < other.step) return commonLattice(other, one);
  const Number period = (one.step / other.step).denominator();
  if (period > budgets::stepsToCommonMultiple) return one;
  for (std::int64_t steps = 0; steps < period; ++steps) {
    if (Number point = one.origin + steps * one.step; other.contains(point))
      return Lattice{std::move(point), one.step * period};
  }
  return std::nullopt;
}

NumberSet allNumbers() {
  return {Stretch{}};
}

NumberSet united(NumberSet one, const NumberSet& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

NumberSet setOf(Interval interval) {
  return interval.isEmpty() ? NumberSet() : NumberSet{Stretch{std::move(interval)}};
}

/// Each number times the factor, which is not 0, plus the offset.
NumberSet transformed(NumberSet set, const Number& factor, const Number& offset) {
  for (auto& [interval, lattice] : set) {
    if (interval.lower) interval.lower->at = interval.lower->at * factor + offset;
    if (interval.upper) interval.upper->at = interval.upper->at * factor + offset;
    if (factor.sign() < 0) std::swap(interval.lower, interval.upper);
    if (lattice) lattice = Lattice{lattice->origin * factor + offset, lattice->step * factor.abs()};
  }
  return set;
}

NumberSet allBut(std::vector<Number> numbers) {
  std::ranges::sort(numbers);
  NumberSet gaps;
  std::optional<Interval::Bound> lower;
  for (const Number& number : numbers) {
    const Interval::Bound end{number, true};
    if (const Interval gap{lower, end}; !gap.isEmpty()) gaps.push_back({gap});
    lower = end;
  }
  gaps.push_back({Interval{lower, std::nullopt}});
  return gaps;
}

const Number* constantNumber(const Expr& expr) {
  const auto* literal = expr.as<node::Literal>();
  return literal != nullptr && literal->value.asNumeric() != nullptr ? &literal->value.asNumeric()->number : nullptr;
}

/// The numbers of a constant collection, or nothing if it is none.
std::optional<NumberSet> membersOf(const Expr& collection) {
  NumberSet members;
  if (const auto* literal = collection.as<node::Literal>(); literal != nullptr && literal->value.asCollection()) {
    for (const Value& element : literal->value.asCollection()->elements) {
      if (element.asNumeric() != nullptr) members.push_back({Interval::only(element.asNumeric()->number)});
    }
    return members;
  }
  if (collection.as<node::CollectionLiteral>() == nullptr) return std::nullopt;
  for (const Expr& item : collection.operands) {
    const bool isRange = item.as<node::Range>() != nullptr;
    const Number* first = constantNumber(isRange ? item.operands[0] : item);
    const Number* last = constantNumber(isRange ? item.operands[1] : item);
    if (first == nullptr || last == nullptr) return std::nullopt;
    const Interval interval{Interval::Bound{*first}, Interval::Bound{*last}};
    if (!interval.isEmpty()) members.push_back({interval, Lattice{*first}});
  }
  return members;
}

bool startsBefore(const Stretch& one, const Stretch& other) {
  const auto& left = one.interval.lower;
  const auto& right = other.interval.lower;
  return right && (!left || std::pair(left->at, left->isOpen) < std::pair(right->at, right->isOpen));
}

/// The union, with overlapping intervals merged.
NumberSet either(NumberSet one, const NumberSet& other) {
  NumberSet all = united(std::move(one), other);
  const auto lattices = std::ranges::stable_partition(all, [](const Stretch& each) { return !each.lattice; }).begin();
  std::stable_sort(all.begin(), lattices, startsBefore);
  NumberSet merged;
  for (const Stretch& next : std::span(all.begin(), lattices)) {
    if (merged.empty() || !commonPart(merged.back(), next)) {
      merged.push_back(next);
    } else {
      merged.back().interval = hullOf({merged.back(), next});
    }
  }
  merged.insert(merged.end(), lattices, all.end());
  return merged;
}

/// The intersection, or just the first set where overlapping lattices would make it ever longer.
NumberSet both(NumberSet one, const NumberSet& other) {
  NumberSet common = commonPart(one, other);
  return common.size() > one.size() + other.size() + budgets::shortList ? std::move(one) : std::move(common);
}

/// Reads conditions from the outside in: from the values that an expression may have to those of its operand.
class NumberReader {
 public:
  explicit NumberReader(const IsSubject& isSubject) : isSubject_(isSubject) {}

  /// Where the condition has this truth value.
  NumberSet where(const Expr& condition, bool truth) const {
    const std::vector<Expr>& operands = condition.operands;
    if (condition.is(Op::Not)) return where(operands[0], !truth);
    if (condition.is(Op::IsTrue) && truth) return where(operands[0], true);
    if (condition.is(Op::IsUndefined) && truth && isSubject_(operands[0])) return {};
    if (condition.is(truth ? Op::And : Op::Or)) return both(where(operands[0], truth), where(operands[1], truth));
    if (condition.is(truth ? Op::Or : Op::And)) return either(where(operands[0], truth), where(operands[1], truth));
    if (condition.as<node::If>() != nullptr) {
      return either(both(where(operands[0], true), where(operands[1], truth)), where(operands[2], truth));
    }
    if (condition.is(Op::Less) || condition.is(Op::LessEqual))
      return ordered(operands[truth ? 0 : 1], operands[truth ? 1 : 0], condition.is(Op::Less) == truth);
    if (condition.is(Op::Equal) || condition.is(Op::NotEqual))
      return equated(operands[0], operands[1], condition.is(Op::Equal) == truth);
    if (condition.is(Op::Includes) || condition.is(Op::Excludes))
      return among(operands[0], operands[1], condition.is(Op::Includes) == truth);
    if (condition.is(LoopKind::ForAll) || condition.is(LoopKind::Exists)) return quantified(condition, truth);
    return allNumbers();
  }

 private:
  /// `list->exists(each | each = x)` spells out `includes`, and `forAll` with `<>` spells out `excludes`.
  NumberSet quantified(const Expr& loop, bool truth) const {
    const Expr& body = loop.operands[1];
    if (!body.is(loop.is(LoopKind::Exists) ? Op::Equal : Op::NotEqual)) return allNumbers();
    for (const std::size_t side : {0, 1}) {
      if (isVariable(body.operands[side], iteratorOf(loop).slot))
        return among(loop.operands[0], body.operands[1 - side], loop.is(LoopKind::Exists) == truth);
    }
    return allNumbers();
  }

  NumberSet ordered(const Expr& less, const Expr& greater, bool isStrict) const {
    if (const Number* limit = constantNumber(greater))
      return within(less, setOf({std::nullopt, Interval::Bound{*limit, isStrict}}));
    if (const Number* limit = constantNumber(less))
      return within(greater, setOf({Interval::Bound{*limit, isStrict}, std::nullopt}));
    return allNumbers();
  }

  NumberSet equated(const Expr& left, const Expr& right, bool areEqual) const {
    if (const Number* number = constantNumber(right))
      return within(left, areEqual ? setOf(Interval::only(*number)) : allBut({*number}));
    const auto rounds = [](const Expr& rounded, const Expr& exact) {
      return (rounded.is(Op::Floor) || rounded.is(Op::Round)) && isSameExpr(rounded.operands[0], exact);
    };
    const NumberSet whole{Stretch{Interval(), Lattice()}};
    if (areEqual && rounds(left, right)) return within(right, whole);
    return areEqual && rounds(right, left) ? within(left, whole) : allNumbers();
  }

  NumberSet among(const Expr& collection, const Expr& element, bool isMember) const {
    const std::optional<NumberSet> members = membersOf(collection);
    if (!members) return allNumbers();
    if (isMember) return within(element, *members);
    std::vector<Number> excluded;
    for (const Stretch& member : *members) {
      if (member.interval.isPoint()) excluded.push_back(member.interval.lower->at);
    }
    return within(element, allBut(std::move(excluded)));
  }

  /// Where the expression has one of these values.
  NumberSet within(const Expr& expr, const NumberSet& values) const {
    if (isSubject_(expr)) return values;
    const std::vector<Expr>& operands = expr.operands;
    if (expr.is(Op::Negate)) return within(operands[0], transformed(values, -1, 0));
    if (expr.is(Op::Abs)) {
      const NumberSet positive = commonPart(values, setOf({Interval::Bound{0}, std::nullopt}));
      return within(operands[0], united(transformed(positive, -1, 0), positive));
    }
    if (expr.as<node::Builtin>() == nullptr || operands.size() != 2) return allNumbers();
    const bool isConstantFirst = constantNumber(operands[0]) != nullptr;
    const Number* constant = constantNumber(operands[isConstantFirst ? 0 : 1]);
    const Expr& rest = operands[isConstantFirst ? 1 : 0];
    if (constant == nullptr) return allNumbers();
    if (expr.is(Op::Add)) return within(rest, transformed(values, 1, -*constant));
    if (expr.is(Op::Subtract)) return within(rest, transformed(values, isConstantFirst ? -1 : 1, *constant));
    if (constant->sign() == 0) return allNumbers();
    if (expr.is(Op::Multiply)) return within(rest, transformed(values, 1 / *constant, 0));
    if (expr.is(Op::Divide) && !isConstantFirst) return within(rest, transformed(values, *constant, 0));
    if (expr.is(Op::Mod) && !isConstantFirst) return within(rest, withRemainders(values, constant->abs()));
    return allNumbers();
  }

  static NumberSet withRemainders(const NumberSet& remainders, const Number& divisor) {
    NumberSet numbers;
    for (const Stretch& remainder : remainders) {
      if (!remainder.interval.isPoint()) return allNumbers();
      numbers.push_back({Interval(), Lattice{remainder.interval.lower->at, divisor}});
    }
    return numbers;
  }

  const IsSubject& isSubject_;
};

}  // namespace

Number Lattice::firstWithin(const Interval::Bound& lower) const {
  const Number point = origin + ((lower.at - origin) / step).floor() * step;
  return point == lower.at && !lower.isOpen ? point : point + step;
}

Number Lattice::lastWithin(const Interval::Bound& upper) const {
  const Number point = origin + ((upper.at - origin) / step).floor() * step;
  return point == upper.at && upper.isOpen ? point - step : point;
}

std::optional<Stretch> commonPart(const Stretch& one, const Stretch& other) {
  Stretch common{intersection(one.interval, other.interval), one.lattice ? one.lattice : other.lattice};
  if (common.interval.isEmpty()) return std::nullopt;
  if (one.lattice && other.lattice) {
    common.lattice = commonLattice(*one.lattice, *other.lattice);
    if (!common.lattice) return std::nullopt;
  }
  if (!common.lattice) return common;
  auto& [lower, upper] = common.interval;
  if (lower) lower = Interval::Bound{common.lattice->firstWithin(*lower)};
  if (upper) upper = Interval::Bound{common.lattice->lastWithin(*upper)};
  return common.interval.isEmpty() ? std::nullopt : std::optional(std::move(common));
}

NumberSet commonPart(const NumberSet& one, const NumberSet& other) {
  NumberSet common;
  for (const Stretch& left : one) {
    for (const Stretch& right : other) {
      if (std::optional<Stretch> part = commonPart(left, right)) common.push_back(std::move(*part));
    }
  }
  return common;
}

Interval hullOf(const NumberSet& set) {
  Interval hull = set.front().interval;
  for (const Stretch& each : set) {
    const auto& [lower, upper] = each.interval;
    if (!lower || (hull.lower && !hull.isAboveLower(lower->at))) hull.lower = lower;
    if (!upper || (hull.upper && !hull.isBelowUpper(upper->at))) hull.upper = upper;
  }
  return hull;
}

NumberSet numbersOf(const Domain& domain) {
  const auto boundAt = [](const std::optional<Number>& end) {
    return end ? std::optional(Interval::Bound{*end}) : std::nullopt;
  };
  NumberSet set;
  for (const Value& value : domain.values) {
    if (value.asNumeric() != nullptr) set.push_back({Interval::only(value.asNumeric()->number)});
  }
  for (const Domain::Range& range : domain.ranges)
    set.push_back({Interval{boundAt(range.min), boundAt(range.max)}, Lattice{range.min, range.step}});
  for (const Domain::Open& open : domain.open) {
    if (open.sort == Sort::String) continue;
    set.push_back({Interval{boundAt(open.min), boundAt(open.max)}});
    if (open.step) set.back().lattice = Lattice{open.origin, *open.step};
  }
  // That moves the ends onto the lattices.
  return commonPart(set, allNumbers());
}

NumberSet numbersAllowedBy(const Conditions& conditions, const IsSubject& isSubject) {
  NumberSet allowed = allNumbers();
  for (const Expr& condition : conditions)
    allowed = both(std::move(allowed), NumberReader(isSubject).where(condition, true));
  return allowed;
}

Multiplicity::Range sizesAllowedBy(const Conditions& conditions) {
  const auto isSize = [](const Expr& expr) {
    if (!expr.is(Op::Size) && !expr.is(Op::Length)) return false;
    return isVariable(expr.operands[0].is(Op::Characters) ? expr.operands[0].operands[0] : expr.operands[0], 0);
  };
  const NumberSet natural{Stretch{Interval{Interval::Bound{0}, std::nullopt}, Lattice()}};
  const NumberSet sizes = commonPart(natural, numbersAllowedBy(conditions, isSize));
  if (sizes.empty()) return {};
  const Interval hull = hullOf(sizes);
  return {hull.lower->at.toInt().value_or(0), hull.upper ? hull.upper->at.toInt() : std::nullopt};
}

}  // namespace specimen
