// The rules for logic. De Morgan's laws hold for null and invalid too. In USE's dialect a loop counts a null body as
// false, so the opposite of a body is that it is not true, which differs from its negation.

#include "model/ocl/expr_shapes.hpp"
#include "normal/rewriter.hpp"

namespace specimen {
namespace {

/// The operation whose value is the negation of this one's for all operands.
std::optional<Op> complementOf(Op op) {
  for (const auto& [one, other] : {std::pair{Op::Equal, Op::NotEqual}, std::pair{Op::IsDefined, Op::IsUndefined},
                                   std::pair{Op::IsEmpty, Op::NotEmpty}}) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return std::nullopt;
}

bool isNeverTrue(const Expr& expr) {
  return expr.as<node::Literal>() != nullptr && !expr.as<node::Literal>()->value.isTrue();
}

/// A `let` with another body, which is a condition.
Expr withCondition(Expr let, Expr body) {
  return makeExpr(std::move(let.node), Type::of(TypeKind::Boolean), let.span,
                  movedOperands(std::move(let.operands[0]), std::move(body)));
}

/// Which operand of each equation is the same attribute of the same object.
std::optional<std::pair<std::size_t, std::size_t>> commonSide(const Expr& one, const Expr& other) {
  for (std::size_t sides = 0; one.is(Op::Equal) && other.is(Op::Equal) && sides < 4; ++sides) {
    const Expr& side = one.operands[sides / 2];
    if (side.as<node::Attribute>() != nullptr && isSameExpr(side, other.operands[sides % 2]))
      return std::pair{sides / 2, sides % 2};
  }
  return std::nullopt;
}

}  // namespace

Expr Rewriter::connect(Op op, Expr left, Expr right) {
  const Value neutral = Value::boolean(op == Op::And);
  const Value decisive = Value::boolean(op != Op::And);
  if (isLiteral(left, neutral) || (isLiteral(right, decisive) && isTotal(left))) return right;
  if (isLiteral(right, neutral) || isLiteral(left, decisive)) return left;
  return predicate(op, std::move(left), std::move(right));
}

Expr Rewriter::connect(Op op, std::span<Expr> operands) {
  if (operands.empty()) return boolean(op == Op::And);
  if (operands.size() == 1) return std::move(operands.front());
  const std::size_t half = (operands.size() + 1) / 2;
  Expr left = connect(op, operands.first(half));
  return connect(op, std::move(left), connect(op, operands.subspan(half)));
}

Expr Rewriter::negate(Expr condition) {
  const Span outer = std::exchange(span_, condition.span);
  Expr result = opposite(std::move(condition));
  span_ = outer;
  return result;
}

Expr Rewriter::opposite(Expr condition) {
  const auto operand = [&](std::size_t index) { return std::move(condition.operands[index]); };
  if (const auto* constant = condition.as<node::Literal>())
    return constant->value.isUndefined() ? std::move(condition) : boolean(constant->value.isFalse());
  if (condition.is(Op::Not)) return operand(0);
  if (condition.is(Op::And) || condition.is(Op::Or)) {
    Expr left = negate(operand(0));
    return connect(condition.is(Op::And) ? Op::Or : Op::And, std::move(left), negate(operand(1)));
  }
  if (condition.is(Op::Less) || condition.is(Op::LessEqual))
    return less(condition.is(Op::Less) ? Op::LessEqual : Op::Less, operand(1), operand(0));
  if (condition.is(LoopKind::ForAll) || condition.is(LoopKind::Exists)) {
    return loop(condition.is(LoopKind::ForAll) ? LoopKind::Exists : LoopKind::ForAll, operand(0), iteratorOf(condition),
                isOmg() ? negate(operand(1)) : isNotTrue(operand(1)));
  }
  if (condition.as<node::If>() != nullptr) {
    Expr then = negate(operand(1));
    return conditional(Type::of(TypeKind::Boolean), operand(0), std::move(then), negate(operand(2)));
  }
  if (condition.as<node::Let>() != nullptr) {
    Expr body = negate(operand(1));
    return withCondition(std::move(condition), std::move(body));
  }
  if (condition.is(Op::IsTrue) && !isOmg()) {
    const Expr& tested = condition.operands[0];
    const bool needsOnlySource =
        tested.is(LoopKind::ForAll) || tested.is(LoopKind::Exists) || tested.is(Op::IsEmpty) || tested.is(Op::NotEmpty);
    if (needsOnlySource && mayCopy(tested.operands[0], 2)) {
      Expr hasNoSource = predicate(Op::IsUndefined, copy(tested.operands[0]));
      return connect(Op::Or, std::move(hasNoSource), negate(operand(0)));
    }
  }
  if (auto* builtin = std::get_if<node::Builtin>(&condition.node)) {
    std::optional<Op> complement = complementOf(builtin->op);
    // In USE's dialect a null collection neither includes nor excludes anything.
    if ((builtin->op == Op::Includes || builtin->op == Op::Excludes) && (isOmg() || !risk(condition.operands[0]).null))
      complement = builtin->op == Op::Includes ? Op::Excludes : Op::Includes;
    if (complement) {
      builtin->op = *complement;
      return condition;
    }
  }
  return predicate(Op::Not, std::move(condition));
}

/// True where the condition is, and false everywhere else.
Expr Rewriter::isTrue(Expr condition) {
  if (!risk(condition).undefined()) return condition;
  if (isNeverTrue(condition)) return boolean(false);
  if (condition.is(Op::And) || condition.is(Op::Or)) {
    Expr left = isTrue(std::move(condition.operands[0]));
    return connect(condition.as<node::Builtin>()->op, std::move(left), isTrue(std::move(condition.operands[1])));
  }
  if (condition.as<node::Let>() != nullptr) {
    Expr body = isTrue(std::move(condition.operands[1]));
    return withCondition(std::move(condition), std::move(body));
  }
  const Span span = condition.span;
  return makeExpr(node::Builtin{Op::IsTrue}, Type::of(TypeKind::Boolean), span, movedOperands(std::move(condition)));
}

/// True where the condition is, and false or undefined everywhere else. It is for places that ask no more.
Expr Rewriter::whereTrue(Expr condition) {
  const auto operand = [&](std::size_t index) { return std::move(condition.operands[index]); };
  const auto both = [&](Expr left, Expr right) {
    // A left side that is false keeps the right one from being run, and one that is null does not.
    left = isTotal(right) ? whereTrue(std::move(left)) : isTrue(std::move(left));
    return connect(Op::And, std::move(left), whereTrue(std::move(right)));
  };
  const Span outer = std::exchange(span_, condition.span);
  const bool isIf = condition.as<node::If>() != nullptr;
  if (condition.is(Op::IsTrue)) {
    condition = whereTrue(operand(0));
  } else if (condition.is(Op::And) || (isIf && isNeverTrue(condition.operands[2]))) {
    condition = both(operand(0), operand(1));
  } else if (condition.is(Op::Or)) {
    Expr left = whereTrue(operand(0));
    condition = connect(Op::Or, std::move(left), whereTrue(operand(1)));
  } else if (isIf && isNeverTrue(condition.operands[1])) {
    condition = both(negate(operand(0)), operand(2));
  } else if (isIf) {
    Expr then = whereTrue(operand(1));
    condition = conditional(condition.type, operand(0), std::move(then), whereTrue(operand(2)));
  } else if (condition.as<node::Let>() != nullptr) {
    Expr body = whereTrue(operand(1));
    condition = withCondition(std::move(condition), std::move(body));
  } else if (isOmg() && (condition.is(LoopKind::ForAll) || condition.is(LoopKind::Exists))) {
    condition = loop(condition.as<node::Loop>()->kind, operand(0), iteratorOf(condition), whereTrue(operand(1)));
  } else if (isOmg() && condition.is(Op::IsEmpty) && condition.operands[0].is(LoopKind::Select)) {
    Expr filter = operand(0);
    condition = loop(LoopKind::ForAll, std::move(filter.operands[0]), iteratorOf(filter),
                     whereTrue(negate(std::move(filter.operands[1]))));
  }
  span_ = outer;
  return condition;
}

Expr Rewriter::conditional(Type type, Expr condition, Expr then, Expr otherwise) {
  if (condition.is(Op::Not) || condition.is(Op::NotEqual) || condition.is(Op::IsUndefined) ||
      condition.is(Op::IsEmpty)) {
    condition = negate(std::move(condition));
    std::swap(then, otherwise);
  }
  if (type.is(TypeKind::Boolean)) {
    const bool isDefined = !risk(condition).undefined();
    for (const bool truth : {false, true}) {
      const Op op = truth ? Op::Or : Op::And;
      if (isDefined && isLiteral(otherwise, Value::boolean(truth)))
        return connect(op, truth ? negate(std::move(condition)) : std::move(condition), std::move(then));
      if (isDefined && isLiteral(then, Value::boolean(truth)))
        return connect(op, truth ? std::move(condition) : negate(std::move(condition)), std::move(otherwise));
    }
    // An attribute that both branches equate is defined by one equation.
    if (const auto sides = isDefined || isOmg() ? commonSide(then, otherwise) : std::nullopt) {
      Expr& one = then.operands[1 - sides->first];
      Expr& other = otherwise.operands[1 - sides->second];
      auto common = commonSupertype(model_, one.type, other.type);
      if (common && isTotal(then.operands[sides->first])) {
        return equal(std::move(then.operands[sides->first]),
                     conditional(std::move(*common), std::move(condition), std::move(one), std::move(other)));
      }
    }
  }
  return makeExpr(node::If{}, std::move(type), span_,
                  movedOperands(std::move(condition), std::move(then), std::move(otherwise)));
}

}  // namespace specimen
