// Moves for connectives, comparisons and tests.

#include <algorithm>

#include "engine/local/moves/mover.hpp"

namespace specimen {

bool Mover::pursueCondition(const Expr& expr, Op op, bool truth) {
  const Expr& left = expr.operands.front();
  const Expr& right = expr.operands.back();
  const auto bring = [&](const Expr& operand, bool wanted) { return pursue(operand, Want::truth(wanted)); };
  // Of operands that are not as wanted yet: all that can be, or any one.
  const auto bringBoth = [&](bool ofLeft, bool ofRight) {
    const bool didLeft = isTrue(left) != ofLeft && bring(left, ofLeft);
    return (isTrue(right) != ofRight && bring(right, ofRight)) || didLeft;
  };
  const auto bringEither = [&](bool ofLeft, bool ofRight) {
    return either(0.5, [&] { return bring(left, ofLeft); }, [&] { return bring(right, ofRight); });
  };
  switch (op) {
    case Op::IsTrue:
      return bring(left, truth);
    case Op::Not:
      return bring(left, !truth);
    case Op::And:
      return truth ? bringBoth(true, true) : bringEither(false, false);
    case Op::Or:
      return truth ? bringEither(true, true) : bringBoth(false, false);
    case Op::Implies:
      return truth ? bringEither(false, true) : bringBoth(true, false);
    case Op::Xor:
      return bringEither(!isTrue(left), !isTrue(right));
    case Op::Equal:
    case Op::NotEqual:
      if (truth == (op == Op::Equal)) return makeEqual(left, right);
      return anyOf(
          2, [&](std::size_t i) { return pursue(expr.operands[i], Want::avoid(evaluate(expr.operands[1 - i]))); });
    case Op::IsDefined:
    case Op::IsUndefined:
    case Op::IsInvalid:
      return pursue(left, truth == (op == Op::IsDefined) ? Want::defined() : Want::be({}));
    case Op::Less:
    case Op::LessEqual:
      return truth ? makeLess(left, right, op == Op::Less) : makeLess(right, left, op != Op::Less);
    case Op::Greater:
    case Op::GreaterEqual:
      return truth ? makeLess(right, left, op == Op::Greater) : makeLess(left, right, op != Op::Greater);
    case Op::IsEmpty:
    case Op::NotEmpty:
      return pursue(left, {truth == (op == Op::IsEmpty) ? Aim::Shrink : Aim::Grow});
    case Op::Includes:
    case Op::Excludes:
      return pursueMembership(left, right, truth == (op == Op::Includes));
    case Op::IncludesAll:
    case Op::ExcludesAll:
      return pursueInclusion(left, right, truth == (op == Op::IncludesAll), truth);
    case Op::StartsWith:
    case Op::EndsWith:
    case Op::EqualsIgnoreCase:
      return pursueString(expr, op, Want::truth(truth));
    default:
      return perturb(expr);
  }
}

bool Mover::makeEqual(const Expr& left, const Expr& right) {
  const auto follow = [&](const Expr& side, const Expr& other) {
    if (side.as<node::Literal>() != nullptr) return false;
    const Value value = evaluate(other);
    // To take away a value is no way to agree with what has none.
    if (value.isUndefined() && other.as<node::Literal>() == nullptr &&
        attempt([&] { return pursue(other, Want::defined()); }))
      return true;
    return !value.isInvalid() && pursue(side, Want::be(value));
  };
  return either(0.5, [&] { return follow(left, right); }, [&] { return follow(right, left); });
}

bool Mover::makeLess(const Expr& left, const Expr& right, bool isStrict) {
  const auto move = [&](const Expr& side, const Expr& other, bool isLower) {
    if (side.as<node::Literal>() != nullptr) return false;
    const Value limit = evaluate(other);
    if (const Numeric* number = limit.asNumeric()) {
      const Interval::Bound bound{number->number, isStrict};
      return pursue(side, Want::within(isLower ? Interval{{}, bound} : Interval{bound, {}}));
    }
    if (limit.isUndefined()) return false;
    // Of other values, a few random ones mostly have one that fits.
    const auto* read = side.as<node::Attribute>();
    const Value owner = read != nullptr ? evaluate(side.operands[0]) : Value();
    for (int tries = owner.asObject() != nullptr && context_.isDrawn[read->attribute] ? 12 : 0; tries > 0; --tries) {
      const Value drawn =
          context_.samplers.of(owner.asObject()->cls, read->attribute).drawOther(limit, random_, context_.valueReach());
      if (!drawn.isUndefined() && (isLower ? drawn < limit : drawn > limit)) return pursue(side, Want::be(drawn));
    }
    return isStrict ? perturb(side) : pursue(side, Want::be(limit));
  };
  return either(0.5, [&] { return move(left, right, true); }, [&] { return move(right, left, false); });
}

bool Mover::pursueMembership(const Expr& collection, const Expr& element, bool isMember) {
  const Value value = evaluate(element);
  const auto changeCollection = [&] {
    return !(isMember && value.isUndefined()) && pursue(collection, {isMember ? Aim::Hold : Aim::Lack, value});
  };
  const auto changeElement = [&] {
    if (!isMember) return pursue(element, Want::avoid(value));
    const Value members = evaluate(collection);
    const std::span<const Value> options = elementsOf(members);
    if (options.empty()) return false;
    Value chosen = random_.pick(options);
    if (value.asNumeric() != nullptr && chosen.asNumeric() != nullptr && random_.chance(0.8)) {
      const auto gap = [&](const Value& option) {
        return option.asNumeric() != nullptr ? (option.asNumeric()->number - value.asNumeric()->number).abs()
                                             : Number(1'000'000);
      };
      for (const Value& option : options) {
        if (gap(option) < gap(chosen)) chosen = option;
      }
    }
    return pursue(element, Want::be(chosen));
  };
  return either(0.5, changeCollection, changeElement);
}

/// That all of the others, or else one of them, are members or are not.
bool Mover::pursueInclusion(const Expr& collection, const Expr& others, bool areMembers, bool ofAll) {
  const Value members = evaluate(collection);
  const Value theirs = evaluate(others);
  std::vector<Value> misplaced;
  std::ranges::copy_if(elementsOf(theirs), std::back_inserter(misplaced),
                       [&](const Value& element) { return isOrHolds(members, element) != areMembers; });
  const auto changeCollection = [&] {
    return !misplaced.empty() && pursue(collection, {areMembers ? Aim::Hold : Aim::Lack, random_.pick(misplaced)});
  };
  const auto changeOthers = [&] {
    if (ofAll) return !misplaced.empty() && pursue(others, {Aim::Lack, random_.pick(misplaced)});
    if (!areMembers) return pursue(others, {Aim::Grow});
    return !elementsOf(members).empty() && pursue(others, {Aim::Hold, random_.pick(elementsOf(members))});
  };
  return either(0.5, changeCollection, changeOthers);
}

}  // namespace specimen
