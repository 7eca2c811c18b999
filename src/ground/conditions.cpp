// The grounder's three-valued logic. Conditions stay a pair of literals for as long as they can.

#include "ground/comparison.hpp"
#include "ground/grounder.hpp"

namespace specimen {
namespace {

Truth negated(Truth truth) {
  return {truth.no, truth.yes};
}

}  // namespace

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
  return {circuit_.choose(isOn, own.yes, yes), circuit_.choose(isOn, own.no, no)};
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
      const Truth right = truth(expr.operands[1]);
      const Lit defined = circuit_.both(circuit_.either(left.yes, left.no), circuit_.either(right.yes, right.no));
      const Lit differ = circuit_.differ(left.yes, right.yes);
      return {circuit_.both(defined, differ), circuit_.both(defined, !differ)};
    }
    case Op::IsDefined:
    case Op::IsUndefined: {
      const Lit undefined = isNull(value(expr.operands[0]));
      return Truth::of(op == Op::IsUndefined ? undefined : !undefined);
    }
    default: {
      const Sym left = value(expr.operands[0]);
      const Sym right = value(expr.operands[1]);
      if (op != Op::Equal && op != Op::NotEqual) return compare(circuit_, op, left, right);
      const Lit same = equal(circuit_, left, right);
      return Truth::of(op == Op::Equal ? same : !same);
    }
  }
}

/// All three are Kleene's `and` with some negations. The right side is reached only where the left leaves it open.
Truth Grounder::connect(const Expr& expr, Op op) {
  const auto negatedIf = [](bool condition, Truth truth) { return condition ? negated(truth) : truth; };
  const Truth left = negatedIf(op == Op::Or, truth(expr.operands[0]));
  if (left.no == always) return negatedIf(op != Op::And, left);
  const Truth right = negatedIf(op != Op::And, under(!left.no, [&] { return truth(expr.operands[1]); }));
  return negatedIf(op != Op::And, {circuit_.both(left.yes, right.yes), circuit_.either(left.no, right.no)});
}

}  // namespace specimen
