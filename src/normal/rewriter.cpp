#include "normal/rewriter.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/conversions.hpp"

namespace specimen {

Rewriter::Rewriter(const Model& model, const CallGraph& calls, std::vector<Risk> frame)
    : model_(model), calls_(calls), frameSize_(static_cast<Slot>(frame.size())), risks_(std::move(frame)) {}

Expr Rewriter::normalise(const Expr& expr) {
  return withLowestSlots(rewrite(expr, {}), frameSize_);
}

Expr Rewriter::normalise(const Invariant& invariant, const std::set<const Expr*>& unknown) {
  unknown_ = &unknown;
  const Type context = Type::of(invariant.context);
  std::vector<Binding> variables;
  variables.reserve(invariant.variableCount);
  for (Slot slot = 0; slot < invariant.variableCount; ++slot) variables.push_back({"self", context, slot});
  const Expr objects =
      makeExpr(node::AllInstances{invariant.context}, Type::of(CollectionKind::Set, context), invariant.span);
  Expr form = rewriteQuantifier(invariant.existential ? LoopKind::Exists : LoopKind::ForAll, variables, objects,
                                invariant.body, {}, invariant.body.span);
  return withLowestSlots(whereTrue(std::move(form)), frameSize_);
}

bool Rewriter::isTotal(const Expr& expr) const {
  // A closure may meet ever new values, and a range may be longer than any collection.
  const bool mayNotEnd = (expr.is(LoopKind::Closure) && !iteratorOf(expr).type.is(TypeKind::Class)) ||
                         (expr.as<node::Range>() != nullptr && !std::ranges::all_of(expr.operands, [](const Expr& end) {
                            return smallInteger(end).has_value();
                          }));
  return !mayNotEnd && std::ranges::all_of(bodiesRunBy(model_, expr), [&](const Expr* body) {
    return calls_.unfoldedSize(body).has_value();
  }) && std::ranges::all_of(expr.operands, [&](const Expr& operand) { return isTotal(operand); });
}

Expr Rewriter::rewrite(const Expr& expr, const Meanings& meanings) {
  if (unknown_ != nullptr && unknown_->contains(&expr)) return makeExpr(node::Variable{0}, expr.type, expr.span);
  if (expr.as<node::Variable>() != nullptr) return copy(expr, meanings);
  if (!variablesBoundBy(expr).empty()) return rewriteBinder(expr, meanings);
  const bool readsEarlier = expr.as<node::AtPre>() != nullptr;
  const Expr& read = readsEarlier ? expr.operands.front() : expr;
  if (readsEarlier && !variablesBoundBy(read).empty()) return copy(expr, meanings);
  std::vector<Expr> operands = mapped(read.operands, [&](const Expr& operand) { return rewrite(operand, meanings); });
  span_ = expr.span;
  if (readsEarlier) {
    return makeExpr(expr.node, expr.type, expr.span,
                    movedOperands(makeExpr(read.node, read.type, read.span, std::move(operands))));
  }
  if (const auto* builtin = expr.as<node::Builtin>()) {
    Expr result = operation(builtin->op, expr.type, std::move(operands));
    result.span = expr.span;
    return result;
  }
  if (expr.as<node::If>() != nullptr)
    return conditional(expr.type, std::move(operands[0]), std::move(operands[1]), std::move(operands[2]));
  if (const Expr* body = bodyToInline(expr, operands)) return inlined(expr, *body, operands, {});
  return makeExpr(expr.node, expr.type, expr.span, std::move(operands));
}

Expr Rewriter::rewriteBinder(const Expr& expr, const Meanings& meanings) {
  const Expr& body = expr.operands.back();
  std::vector<Expr> operands = mapped(std::span(expr.operands).first(expr.operands.size() - 1),
                                      [&](const Expr& operand) { return rewrite(operand, meanings); });
  Meanings inner = meanings;
  if (const auto* let = expr.as<node::Let>()) {
    return share(let->variable, std::move(operands[0]), usesOf(body, let->variable.slot), [&](const Expr& value) {
      inner[let->variable.slot] = &value;
      return rewrite(body, inner);
    });
  }
  if (expr.is(LoopKind::ForAll) || expr.is(LoopKind::Exists)) {
    const node::Loop& quantifier = *expr.as<node::Loop>();
    const Binding whole{"", operands[0].type};
    const auto over = [&](const Expr& source) {
      return rewriteQuantifier(quantifier.kind, quantifier.variables, source, body, meanings, expr.span);
    };
    const std::size_t uses = quantifier.variables.size();
    return uses == 1 ? over(operands[0]) : share(whole, std::move(operands[0]), uses, over);
  }

  Expr::Node binder = expr.node;
  const std::vector<Binding*> bindings = bindingsOf(binder);
  const std::vector<Expr> variables = redeclare(expr, bindings, risk(operands[0]), inner);
  operands.push_back(rewrite(body, inner));
  span_ = expr.span;
  const bool hasRule = expr.is(LoopKind::Select) || expr.is(LoopKind::Reject) || expr.is(LoopKind::Any) ||
                       expr.is(LoopKind::One) || expr.is(LoopKind::IsUnique);
  if (hasRule && bindings.size() == 1)
    return loop(expr.as<node::Loop>()->kind, std::move(operands[0]), *bindings.front(), std::move(operands[1]));
  Expr result = makeExpr(std::move(binder), expr.type, expr.span, std::move(operands));
  if (auto named = namedFold(result)) return std::move(*named);
  return result;
}

/// One quantifier for each variable. The source is in normal form already.
Expr Rewriter::rewriteQuantifier(LoopKind kind, std::span<const Binding> variables, const Expr& source,
                                 const Expr& body, Meanings meanings, Span span) {
  if (variables.empty()) return rewrite(body, meanings);
  const Binding iterator = declare(variables.front(), {risk(source).nullElement, false, true});
  const Expr element = variable(iterator);
  meanings[variables.front().slot] = &element;
  Expr inner = rewriteQuantifier(kind, variables.subspan(1), source, body, std::move(meanings), span);
  span_ = span;
  return loop(kind, copy(source), iterator, std::move(inner));
}

Expr Rewriter::operation(Op op, Type type, std::vector<Expr> operands) {
  const auto first = [&] { return std::move(operands.front()); };
  const auto last = [&] { return std::move(operands.back()); };
  switch (op) {
    case Op::Not:
      return negate(first());
    case Op::And:
    case Op::Or:
      return connect(op, first(), last());
    case Op::Implies:
      return connect(Op::Or, negate(first()), last());
    case Op::Xor:
      if (risk(operands.front()).undefined() || risk(operands.back()).undefined()) break;
      return negate(equal(first(), last()));
    case Op::IsTrue:
      return isTrue(first());
    case Op::Equal:
      return equal(first(), last());
    case Op::NotEqual:
      return negate(equal(first(), last()));
    case Op::Less:
    case Op::LessEqual:
      return less(op, first(), last());
    case Op::Greater:
      return less(Op::Less, last(), first());
    case Op::GreaterEqual:
      return less(Op::LessEqual, last(), first());
    case Op::IsUndefined:
      return isUndefined(first());
    case Op::IsDefined:
      return negate(isUndefined(first()));
    case Op::IsEmpty:
      return isEmpty(first());
    case Op::NotEmpty:
      return negate(isEmpty(first()));
    case Op::Size:
      return size(first());
    case Op::Sum:
      return sum(std::move(type), first());
    case Op::Includes:
    case Op::Excludes:
    case Op::Count:
      return search(op, first(), last());
    case Op::IncludesAll:
    case Op::ExcludesAll:
    case Op::AsSet:
      for (Expr& operand : operands) ignoreRepeats(model_, operand);
      break;
    case Op::Difference:
      if (Expr& others = operands.back(); others.as<node::CollectionLiteral>() != nullptr &&
                                          others.operands.size() == 1 &&
                                          others.operands[0].as<node::Range>() == nullptr) {
        return makeExpr(node::Builtin{Op::Excluding}, std::move(type), span_,
                        movedOperands(first(), std::move(others.operands[0])));
      }
      break;
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
      if (std::ranges::all_of(operands, [](const Expr& operand) { return smallInteger(operand).has_value(); })) {
        const std::vector<Value> values =
            mapped(operands, [&](const Expr& operand) { return operand.as<node::Literal>()->value; });
        return literal(specimen::apply(op, values, type, model_.dialect), type);
      }
      break;
    default:
      break;
  }
  return makeExpr(node::Builtin{op}, std::move(type), span_, std::move(operands));
}

std::vector<Expr> Rewriter::redeclare(const Expr& binder, const std::vector<Binding*>& bindings, Risk source,
                                      Meanings& meanings) {
  std::vector<Expr> variables;
  variables.reserve(bindings.size());
  for (Binding* binding : bindings) {
    const Slot written = binding->slot;
    *binding = declare(*binding, riskOfVariable(binder.node, written, source, model_.dialect));
    meanings[written] = &variables.emplace_back(variable(*binding));
  }
  return variables;
}

Binding Rewriter::declare(Binding variable, Risk risk) {
  variable.slot = static_cast<Slot>(risks_.size());
  risks_.push_back(risk);
  return variable;
}

Expr Rewriter::variable(const Binding& binding) const {
  return makeExpr(node::Variable{binding.slot}, binding.type, span_);
}

Expr Rewriter::literal(Value value, Type type) const {
  return makeExpr(node::Literal{std::move(value)}, std::move(type), span_);
}

Expr Rewriter::boolean(bool truth) const {
  return literal(Value::boolean(truth), Type::of(TypeKind::Boolean));
}

}  // namespace specimen
