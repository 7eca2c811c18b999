#include "model/ocl/expr.hpp"

#include <algorithm>

namespace specimen {
namespace {

/// Whether the node binds the slot within its last operand.
bool binds(const Expr::Node& node, Slot slot) {
  const auto among = [&](const std::vector<Binding>& variables) {
    return std::ranges::find(variables, slot, &Binding::slot) != variables.end();
  };
  if (const auto* let = std::get_if<node::Let>(&node)) return let->variable.slot == slot;
  if (const auto* loop = std::get_if<node::Loop>(&node)) return among(loop->variables);
  const auto* iterate = std::get_if<node::Iterate>(&node);
  return iterate != nullptr && (among(iterate->variables) || iterate->accumulator.slot == slot);
}

void appendChain(const Expr& expr, Op op, std::vector<const Expr*>& chain) {
  if (!expr.is(op)) {
    chain.push_back(&expr);
    return;
  }
  for (const Expr& operand : expr.operands) appendChain(operand, op, chain);
}

}  // namespace

bool Expr::reads(Slot slot) const {
  return std::ranges::binary_search(freeVariables, slot);
}

Expr makeExpr(Expr::Node node, Type type, Span span, std::vector<Expr> operands) {
  std::vector<Slot> free;
  if (const auto* variable = std::get_if<node::Variable>(&node)) free.push_back(variable->slot);
  for (const Expr& operand : operands) {
    for (const Slot slot : operand.freeVariables) {
      if (&operand != &operands.back() || !binds(node, slot)) free.push_back(slot);
    }
  }
  std::ranges::sort(free);
  free.erase(std::unique(free.begin(), free.end()), free.end());
  return {std::move(node), std::move(type), span, std::move(operands), std::move(free)};
}

std::vector<const Expr*> chainOf(const Expr& expr, Op op) {
  std::vector<const Expr*> chain;
  appendChain(expr, op, chain);
  return chain;
}

}  // namespace specimen
