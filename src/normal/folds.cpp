// The rules for an `iterate` that spells out a quantifier, a sum or a size.

#include "model/ocl/expr_shapes.hpp"
#include "normal/rewriter.hpp"

namespace specimen {

std::optional<Expr> Rewriter::namedFold(const Expr& iterate) {
  const auto* fold = iterate.as<node::Iterate>();
  if (fold == nullptr || fold->variables.size() != 1) return std::nullopt;
  if (iterate.type.is(TypeKind::Boolean)) return quantifierFold(iterate);
  const Expr& initial = iterate.operands[1];
  if (!iterate.type.is(TypeKind::Integer) || !initial.type.is(TypeKind::Integer) || smallInteger(initial) != 0)
    return std::nullopt;
  return sumFold(iterate.operands[0], fold->variables.front(), fold->accumulator.slot, iterate.operands[2]);
}

std::optional<Expr> Rewriter::quantifierFold(const Expr& iterate) {
  const node::Iterate& fold = *iterate.as<node::Iterate>();
  const bool isUniversal = isLiteral(iterate.operands[1], Value::boolean(true));
  if (!isUniversal && !isLiteral(iterate.operands[1], Value::boolean(false))) return std::nullopt;
  const Op op = isUniversal ? Op::And : Op::Or;
  const std::vector<const Expr*> chain = chainOf(iterate.operands[2], op);
  std::vector<Expr> conditions;
  for (const Expr* part : chain) {
    if (isVariable(*part, fold.accumulator.slot)) continue;
    // In USE's dialect a null stays in the accumulator, where a quantifier would count it as false.
    if (part->reads(fold.accumulator.slot) || !isTotal(*part) || (!isOmg() && risk(*part).null)) return std::nullopt;
    conditions.push_back(*part);
  }
  if (conditions.size() == chain.size()) return std::nullopt;
  return loop(isUniversal ? LoopKind::ForAll : LoopKind::Exists, iterate.operands[0], fold.variables.front(),
              connect(op, conditions));
}

/// The step adds a term to the total, perhaps only under a condition.
std::optional<Expr> Rewriter::sumFold(Expr source, const Binding& iterator, Slot total, const Expr& step) {
  const std::vector<Expr>& parts = step.operands;
  if (step.as<node::If>() != nullptr && !parts[0].reads(total) && !risk(parts[0]).undefined()) {
    const bool addsIfTrue = isVariable(parts[2], total);
    if (!addsIfTrue && !isVariable(parts[1], total)) return std::nullopt;
    Expr chosen = copy(loop(LoopKind::Select, std::move(source), iterator, addsIfTrue ? parts[0] : negate(parts[0])));
    return sumFold(std::move(chosen), iterator, total, parts[addsIfTrue ? 1 : 2]);
  }
  if (!step.is(Op::Add)) return std::nullopt;
  const bool totalIsFirst = isVariable(parts[0], total);
  const Expr& term = parts[totalIsFirst ? 1 : 0];
  if (!isVariable(parts[totalIsFirst ? 0 : 1], total) || term.reads(total) || !term.type.is(TypeKind::Integer))
    return std::nullopt;
  const CollectionKind kind = isOrdered(source.type.collection) ? CollectionKind::Sequence : CollectionKind::Bag;
  return sum(term.type, makeExpr(node::Loop{LoopKind::Collect, {iterator}}, Type::of(kind, term.type), span_,
                                 movedOperands(std::move(source), term)));
}

Expr Rewriter::sum(Type type, Expr terms) {
  if (type.is(TypeKind::Integer) && terms.is(LoopKind::Collect) && smallInteger(terms.operands[1]) == 1)
    return size(std::move(terms.operands[0]));
  return makeExpr(node::Builtin{Op::Sum}, std::move(type), span_, movedOperands(std::move(terms)));
}

}  // namespace specimen
