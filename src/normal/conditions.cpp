#include "normal/conditions.hpp"

#include "model/ocl/expr_shapes.hpp"
#include "normal/trees.hpp"

namespace specimen::condition {
namespace {

template <class... Operands>
Expr boolean(Expr::Node node, Span span, Operands... operands) {
  return makeExpr(std::move(node), Type::of(TypeKind::Boolean), span, movedOperands(std::move(operands)...));
}

bool isLiterallyTrue(const Expr& expr) {
  return isLiteral(expr, Value::boolean(true));
}

Expr overContext(LoopKind kind, const Invariant& invariant, Expr body) {
  node::Loop loop{kind};
  for (Slot slot = 0; slot < invariant.variableCount; ++slot)
    loop.variables.push_back({"", Type::of(invariant.context), slot});
  return boolean(std::move(loop), {}, allInstances(invariant.context), std::move(body));
}

}  // namespace

Expr allInstances(ClassId cls) {
  return makeExpr(node::AllInstances{cls}, Type::of(CollectionKind::Set, Type::of(cls)), {});
}

Expr constant(bool truth) {
  return boolean(node::Literal{Value::boolean(truth)}, {});
}

Expr negation(Expr operand) {
  const Span span = operand.span;
  return boolean(node::Builtin{Op::Not}, span, std::move(operand));
}

Expr both(Expr left, Expr right) {
  if (isLiterallyTrue(left)) return right;
  if (isLiterallyTrue(right)) return left;
  return boolean(node::Builtin{Op::And}, {}, std::move(left), std::move(right));
}

Expr either(Expr left, Expr right) {
  if (isLiterallyTrue(left) || isLiterallyTrue(right)) return constant(true);
  return boolean(node::Builtin{Op::Or}, {}, std::move(left), std::move(right));
}

Expr isTrue(Expr operand) {
  const Span span = operand.span;
  return boolean(node::Builtin{Op::IsTrue}, span, std::move(operand));
}

Expr isNotTrue(Expr operand) {
  return negation(isTrue(std::move(operand)));
}

Expr isUndefined(Expr operand) {
  return boolean(node::Builtin{Op::IsUndefined}, {}, std::move(operand));
}

Expr equals(Expr operand, const Value& value) {
  if (value == Value::boolean(true)) return operand;
  if (value == Value::boolean(false)) return negation(std::move(operand));
  const Span span = operand.span;
  Expr literal = constantOf(value, operand.type);
  return boolean(node::Builtin{Op::Equal}, span, std::move(operand), std::move(literal));
}

Expr haveValues(std::span<const Term> terms, std::span<const Value> values) {
  Expr all = constant(true);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Expr& term = terms[i].expr;
    all = both(std::move(all), values[i].isInvalid() ? boolean(node::Builtin{Op::IsInvalid}, {}, term)
                                                     : isTrue(equals(term, values[i])));
  }
  return all;
}

Expr exists(Expr source, std::vector<Binding> variables, Expr body) {
  const Span span = source.span;
  return boolean(node::Loop{LoopKind::Exists, std::move(variables)}, span, std::move(source), std::move(body));
}

Expr let(Binding variable, Expr value, Expr body) {
  if (isLiterallyTrue(body)) return body;
  return boolean(node::Let{std::move(variable)}, {}, std::move(value), std::move(body));
}

Expr forSomeContext(const Invariant& invariant, Expr body) {
  return overContext(LoopKind::Exists, invariant, std::move(body));
}

Expr holds(const Invariant& invariant) {
  return isTrue(overContext(invariant.existential ? LoopKind::Exists : LoopKind::ForAll, invariant, invariant.body));
}

Expr hasObjects(ClassId cls) {
  const Type type = Type::of(cls);
  return exists(allInstances(cls), {{"", type, 0}},
                boolean(node::TypeOp{TypeOpKind::IsTypeOf, type}, {}, variableOf(0, type)));
}

Expr hasLinks(const Model& model, AssociationId association) {
  return boolean(
      node::Builtin{Op::NotEmpty}, {},
      makeExpr(node::AllLinks{association}, Type::of(CollectionKind::Set, linkType(model, association)), {}));
}

}  // namespace specimen::condition
