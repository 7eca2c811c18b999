// The rules for `let`, queries and derived attributes. What is too large or too costly to be copied keeps its name,
// and so is shared: each `let` and each call adds a bounded number of nodes.

#include <algorithm>

#include "base/budgets.hpp"
#include "model/ocl/expr_shapes.hpp"
#include "normal/rewriter.hpp"

namespace specimen {
namespace {

/// Whether it has a part that takes long to ground, and that no fact looks into.
bool isCostly(const Expr& expr) {
  return expr.is(LoopKind::Closure) || expr.is(LoopKind::Any) || expr.is(LoopKind::SortedBy) || expr.is(Op::Sum) ||
         expr.is(Op::Product) || expr.as<node::Iterate>() != nullptr || std::ranges::any_of(expr.operands, isCostly);
}

/// `collect` and `closure` tell by static types how deep to flatten, so a value may replace only one of its shape.
bool isSameShape(const Type& one, const Type& other) {
  if (one.is(TypeKind::Collection) && other.is(TypeKind::Collection))
    return isSameShape(one.element(), other.element());
  const auto isSingle = [](const Type& type) {
    return !type.is(TypeKind::Collection) && !type.is(TypeKind::Any) && !type.is(TypeKind::Void);
  };
  return one == other || (isSingle(one) && isSingle(other));
}

}  // namespace

/// With new slots for its binders, and copies of their meanings for its variables.
Expr Rewriter::copy(const Expr& expr, const Meanings& meanings) {
  if (const auto* read = expr.as<node::Variable>()) {
    const auto meaning = meanings.find(read->slot);
    if (meaning == meanings.end()) return expr;
    Expr value = copy(*meaning->second);
    if (value.as<node::Variable>() != nullptr) value.span = expr.span;
    return value;
  }
  Expr::Node node = expr.node;
  const std::vector<Binding*> bindings = bindingsOf(node);
  std::vector<Expr> operands;
  operands.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) {
    if (bindings.empty() || &operand != &expr.operands.back()) {
      operands.push_back(copy(operand, meanings));
      continue;
    }
    Meanings inner = meanings;
    const std::vector<Expr> variables = redeclare(expr, bindings, risk(operands.front()), inner);
    operands.push_back(copy(operand, inner));
  }
  return makeExpr(std::move(node), expr.type, expr.span, std::move(operands));
}

bool Rewriter::mayCopy(const Expr& value, std::size_t uses) const {
  return value.operands.empty()
             ? isTotal(value)
             : uses * nodeCount(value) <= budgets::mostCopiedNodes && (uses <= 1 || !isCostly(value)) && isTotal(value);
}

/// The body with the value in the place of a variable, or else under a `let`.
Expr Rewriter::share(const Binding& declared, Expr value, std::size_t uses, const Scoped& body) {
  if (isSameShape(declared.type, value.type) && mayCopy(value, uses)) return body(value);
  const Binding binding = declare(declared, risk(value));
  Expr inner = body(variable(binding));
  Type type = inner.type;
  const Span span = inner.span;
  return makeExpr(node::Let{binding}, std::move(type), span, movedOperands(std::move(value), std::move(inner)));
}

const Expr* Rewriter::bodyToInline(const Expr& call, std::span<const Expr> arguments) {
  const Expr* body = nullptr;
  if (const auto* query = call.as<node::Call>()) body = onlyQueryOf(model_, query->operation);
  if (const auto* read = call.as<node::Attribute>(); read != nullptr && model_.attributes[read->attribute].derivation)
    body = &*model_.attributes[read->attribute].derivation;
  const auto unfolded = calls_.unfoldedSize(body);
  if (!unfolded || *unfolded > budgets::mostInlinedNodes || !isSameShape(call.type, body->type)) return nullptr;
  // An invalid argument spoils a call, even if the body does not read it.
  if (std::ranges::any_of(arguments.subspan(1), [&](const Expr& argument) { return risk(argument).invalid; }))
    return nullptr;
  const Expr& receiver = arguments.front();
  const bool isDefined = !risk(receiver).undefined();
  // A call without arguments is grounded once for each object, wherever it stands and however its receiver is reached.
  if (arguments.size() == 1) return isDefined && (call.type.is(TypeKind::Boolean) || !isCostly(*body)) ? body : nullptr;
  // A navigation never leads to a destroyed object, so that a test for null is enough.
  return isDefined || (receiver.as<node::Navigate>() != nullptr && mayCopy(receiver, 2)) ? body : nullptr;
}

/// `meanings` has the first arguments.
Expr Rewriter::inlined(const Expr& call, const Expr& body, std::span<Expr> arguments, Meanings meanings) {
  const auto slot = static_cast<Slot>(meanings.size());
  if (slot == arguments.size()) {
    Expr result = rewrite(body, meanings);
    if (!risk(*meanings.at(0)).undefined()) return result;
    span_ = call.span;
    return conditional(call.type, predicate(Op::IsDefined, copy(*meanings.at(0))), std::move(result),
                       literal(Value::failure(model_.dialect), call.type));
  }
  const Binding declared = slot == 0
                               ? Binding{"self", arguments[0].type}
                               : Binding{model_.operations[call.as<node::Call>()->operation].parameters[slot - 1].name,
                                         model_.operations[call.as<node::Call>()->operation].parameters[slot - 1].type};
  return share(declared, std::move(arguments[slot]), usesOf(body, slot), [&](const Expr& value) {
    meanings[slot] = &value;
    return inlined(call, body, arguments, meanings);
  });
}

}  // namespace specimen
