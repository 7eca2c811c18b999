// The rules for loops. Filters and maps move from a loop's source into its body, where a join can use them.

#include "model/ocl/expr_shapes.hpp"
#include "normal/conversions.hpp"
#include "normal/rewriter.hpp"

namespace specimen {

/// Whether it is a `collect` that gives exactly one value for each element.
bool Rewriter::isOneToOne(const Expr& collection) {
  if (!collection.is(LoopKind::Collect)) return false;
  const Expr& body = collection.operands[1];
  return !body.type.is(TypeKind::Collection) && !body.type.is(TypeKind::Any) && isHarmless(body);
}

/// Whether each element passes or not on its own merits. In OMG's dialect one undefined body spoils the whole.
bool Rewriter::isPlainFilter(const Expr& loop) {
  return !isOmg() || !risk(loop.operands[1]).undefined();
}

/// `kind` is a quantifier, a filter, `any` or `isUnique`.
Expr Rewriter::loop(LoopKind kind, Expr source, Binding iterator, Expr body) {
  if (kind == LoopKind::Reject) {
    kind = LoopKind::Select;
    body = isOmg() ? negate(std::move(body)) : isNotTrue(std::move(body));
  }
  if (kind == LoopKind::Select && isLiteral(body, Value::boolean(true)) && !risk(source).undefined()) return source;
  Type type = Type::of(TypeKind::Boolean);
  if (kind == LoopKind::Select) type = source.type;
  if (kind == LoopKind::Any) type = source.type.is(TypeKind::Collection) ? source.type.element() : source.type;
  while (absorbSource(kind, source, iterator, body)) source = Expr(std::move(source.operands[0]));
  if (kind == LoopKind::ForAll || kind == LoopKind::Exists) ignoreRepeats(model_, source);
  if (!isOmg() && kind != LoopKind::IsUnique) body = whereTrue(std::move(body));
  if (auto apart = kind == LoopKind::ForAll ? withKeysApart(source, iterator, body) : std::nullopt)
    return std::move(*apart);
  return makeExpr(node::Loop{kind, {std::move(iterator)}}, std::move(type), span_,
                  movedOperands(std::move(source), std::move(body)));
}

/// Says whether it could change the loop so that it runs over the first operand of its source.
bool Rewriter::absorbSource(LoopKind kind, Expr& source, Binding& iterator, Expr& body) {
  const bool givesElements = kind == LoopKind::Select || kind == LoopKind::Any;
  if (!givesElements && keepsOccurrences(source)) return true;
  // Many objects may lead to the same few, which a loop over these visits only once.
  if (!givesElements && isOneToOne(source) && !source.operands[1].type.is(TypeKind::Class) &&
      mayCopy(source.operands[1], usesOf(body, iterator.slot))) {
    body = copy(body, {{iterator.slot, &source.operands[1]}});
    iterator = iteratorOf(source);
    return true;
  }
  const bool selects = source.is(LoopKind::Select) && isPlainFilter(source);
  if (kind == LoopKind::IsUnique || (!selects && !(source.is(Op::Excluding) && isHarmless(source.operands[1]))))
    return false;
  const Expr element = variable(iterator);
  Expr passes = selects ? copy(source.operands[1], {{iteratorOf(source).slot, &element}})
                        : negate(equal(element, std::move(source.operands[1])));
  body = kind == LoopKind::ForAll ? connect(Op::Or, isNotTrue(std::move(passes)), std::move(body))
                                  : connect(Op::And, isTrue(std::move(passes)), std::move(body));
  return true;
}

/// `includes`, `excludes` or `count`. Among the values of a `collect`, they are loops over its source.
Expr Rewriter::search(Op op, Expr collection, Expr element) {
  const bool counts = op == Op::Count;
  while (counts ? keepsOccurrences(collection) : isConversion(collection))
    collection = Expr(std::move(collection.operands[0]));
  if (!counts) ignoreRepeats(model_, collection);
  // In USE's dialect the count in a null collection is 0, and its size is null.
  if (!isOneToOne(collection) || !isHarmless(element) || (counts && !isOmg() && risk(collection).null)) {
    return makeExpr(node::Builtin{op}, Type::of(counts ? TypeKind::Integer : TypeKind::Boolean), span_,
                    movedOperands(std::move(collection), std::move(element)));
  }
  Expr found = loop(counts ? LoopKind::Select : LoopKind::Exists, std::move(collection.operands[0]),
                    iteratorOf(collection), equal(std::move(collection.operands[1]), std::move(element)));
  if (counts) return size(std::move(found));
  if (op == Op::Excludes) found = negate(std::move(found));
  return isOmg() ? std::move(found) : isTrue(std::move(found));
}

}  // namespace specimen
