// The grounder's logic of true, false, null and invalid. Conditions stay a few literals for as long as they can.

#include "ground/grounder.hpp"
#include "ground/values/comparison.hpp"

namespace specimen {

bool Grounder::isCondition(const Expr& expr) {
  const auto* builtin = expr.as<node::Builtin>();
  return builtin != nullptr && builtin->op <= Op::GreaterEqual && builtin->op != Op::ToString;
}

Truth Grounder::truth(const Expr& expr) {
  return isCondition(expr) && expr.freeVariables.size() >= varying_ ? computeTruth(expr) : truthOf(value(expr));
}

Lit Grounder::switchOf(const Expr& loosened) {
  const auto [entry, isNew] = switches_.try_emplace(&loosened);
  if (isNew) entry->second = circuit_.input();
  return entry->second;
}

Truth Grounder::computeTruth(const Expr& expr) {
  if (!relaxation_.loosened.contains(&expr)) return computeCondition(expr);
  const Lit isOn = switchOf(expr);
  const Truth own = under(
      isOn, [&] { return isCondition(expr) ? computeCondition(expr) : truthOf(computeNode(expr, Detail::Exact)); });
  const Lit yes = circuit_.input();
  const Lit no = circuit_.both(!yes, circuit_.input());
  const Lit invalid = isOmg() ? circuit_.all({!yes, !no, circuit_.input()}) : never;
  return {circuit_.choose(isOn, own.yes, yes), circuit_.choose(isOn, own.no, no),
          circuit_.choose(isOn, own.invalid, invalid)};
}

Truth Grounder::computeCondition(const Expr& expr) {
  const Op op = expr.as<node::Builtin>()->op;
  switch (op) {
    case Op::Not:
      return negated(truth(expr.operands[0]));
    case Op::And:
    case Op::Or:
    case Op::Implies:
      return connect(expr, op);
    case Op::Xor: {
      const Truth left = truth(expr.operands[0]);
      return connected(circuit_, op, left, truth(expr.operands[1]));
    }
    case Op::IsDefined:
    case Op::IsUndefined: {
      const Sym operand = value(expr.operands[0]);
      const Lit undefined = circuit_.either(isNull(operand), isOmg() ? isInvalid(operand) : never);
      return Truth::of(op == Op::IsUndefined ? undefined : !undefined);
    }
    case Op::IsInvalid:
      return Truth::of(isInvalid(value(expr.operands[0])));
    case Op::IsTrue:
      return Truth::of(truth(expr.operands[0]).yes);
    default: {
      Sym left = value(expr.operands[0]);
      return related(circuit_, op, std::move(left), value(expr.operands[1]), model_.dialect);
    }
  }
}

/// The right side is reached only where the left leaves the result open.
Truth Grounder::connect(const Expr& expr, Op op) {
  const Truth left = truth(expr.operands[0]);
  const Lit decides = op == Op::Or ? left.yes : left.no;
  if (decides == always) return Truth::of(Lit::of(op != Op::And));
  return connected(circuit_, op, left, under(!decides, [&] { return truth(expr.operands[1]); }));
}

}  // namespace specimen
