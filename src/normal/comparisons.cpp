// The rules for equations, order and sizes. In USE's dialect `=` is false on a null size, where `isEmpty` and the
// quantifiers are null.

#include "normal/conversions.hpp"
#include "normal/rewriter.hpp"

namespace specimen {

Expr Rewriter::equal(Expr left, Expr right) {
  if (left.as<node::Literal>() != nullptr) std::swap(left, right);
  const auto* constant = right.as<node::Literal>();
  if (constant != nullptr && !risk(left).invalid) {
    if (constant->value.isNull()) return isUndefined(std::move(left));
    if (constant->value.asBoolean() != nullptr && left.type.is(TypeKind::Boolean))
      return isTrue(constant->value.isTrue() ? std::move(left) : negate(std::move(left)));
  }
  if (!left.is(Op::Size)) return predicate(Op::Equal, std::move(left), std::move(right));

  Expr& collection = left.operands[0];
  const auto asEquation = [&](Expr test) { return isOmg() ? std::move(test) : isTrue(std::move(test)); };
  const auto count = smallInteger(right);
  if (count == 0) return asEquation(isEmpty(std::move(collection)));
  if (count == 1 && collection.is(Op::SetOf)) return negate(isEmpty(std::move(collection)));
  if (count == 1 && collection.is(LoopKind::Select)) {
    return asEquation(loop(LoopKind::One, std::move(collection.operands[0]), iteratorOf(collection),
                           std::move(collection.operands[1])));
  }
  if (auto whole = losesNothing(left, right)) return std::move(*whole);
  if (auto whole = losesNothing(right, left)) return std::move(*whole);
  return predicate(Op::Equal, std::move(left), std::move(right));
}

/// `op` is `<` or `<=`. A size and a constant are always compared by `<=`.
Expr Rewriter::less(Op op, Expr left, Expr right) {
  const std::int64_t gap = op == Op::Less ? 1 : 0;
  const auto integer = [&](std::int64_t value) { return literal(Value::integer(value), Type::of(TypeKind::Integer)); };
  if (const auto limit = smallInteger(right); limit && left.is(Op::Size)) {
    return *limit - gap == 0 ? isEmpty(std::move(left.operands[0]))
                             : predicate(Op::LessEqual, std::move(left), integer(*limit - gap));
  }
  if (const auto limit = smallInteger(left); limit && right.is(Op::Size)) {
    return *limit + gap == 1 ? negate(isEmpty(std::move(right.operands[0])))
                             : predicate(Op::LessEqual, integer(*limit + gap), std::move(right));
  }
  if (auto whole = op == Op::Less ? losesNothing(left, right) : losesNothing(right, left))
    return op == Op::Less ? negate(std::move(*whole)) : std::move(*whole);
  return predicate(op, std::move(left), std::move(right));
}

Expr Rewriter::isUndefined(Expr value) {
  if (value.is(LoopKind::Any) && isPlainFilter(value)) {
    const Risk source = risk(value.operands[0]);
    if (!source.undefined() && !source.nullElement) {
      return loop(LoopKind::ForAll, std::move(value.operands[0]), iteratorOf(value),
                  isNotTrue(std::move(value.operands[1])));
    }
  }
  return predicate(Op::IsUndefined, std::move(value));
}

Expr Rewriter::isEmpty(Expr collection) {
  if (isConversion(collection) || isOneToOne(collection)) return isEmpty(std::move(collection.operands[0]));
  if (collection.is(Op::SetOf) && !risk(collection).invalid) return isUndefined(std::move(collection.operands[0]));
  ignoreRepeats(model_, collection);
  if (!collection.is(LoopKind::Select) || !isPlainFilter(collection))
    return predicate(Op::IsEmpty, std::move(collection));
  return loop(LoopKind::ForAll, std::move(collection.operands[0]), iteratorOf(collection),
              isNotTrue(std::move(collection.operands[1])));
}

Expr Rewriter::size(Expr collection) {
  if (keepsOccurrences(collection) || isOneToOne(collection)) return size(std::move(collection.operands[0]));
  return makeExpr(node::Builtin{Op::Size}, Type::of(TypeKind::Integer), span_, movedOperands(std::move(collection)));
}

/// If `part` is the size of what a filter or `asSet` leaves of the collection whose size is `whole`: that both are
/// equal.
std::optional<Expr> Rewriter::losesNothing(const Expr& part, const Expr& whole) {
  if (!part.is(Op::Size) || !whole.is(Op::Size) || risk(whole).undefined()) return std::nullopt;
  const Expr& left = part.operands[0];
  const Expr& all = whole.operands[0];
  if (left.is(LoopKind::Select) && isPlainFilter(left) && isSameExpr(left.operands[0], all))
    return loop(LoopKind::ForAll, all, iteratorOf(left), left.operands[1]);
  if (!left.is(Op::AsSet) && !left.is(Op::AsOrderedSet)) return std::nullopt;
  const Expr& values = left.operands[0];
  if (!isOneToOne(values) || !isSameExpr(values.operands[0], all)) return std::nullopt;
  return loop(LoopKind::IsUnique, all, iteratorOf(values), values.operands[1]);
}

}  // namespace specimen
