// The grounder's logic of true, false, null and invalid. Conditions stay a few literals for as long as they can.

#include "ground/comparison.hpp"
#include "ground/grounder.hpp"

namespace specimen {
namespace {

Truth negated(Truth truth) {
  return {truth.no, truth.yes, truth.invalid};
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
      const Truth right = truth(expr.operands[1]);
      const Lit defined = circuit_.both(circuit_.either(left.yes, left.no), circuit_.either(right.yes, right.no));
      const Lit differ = circuit_.differ(left.yes, right.yes);
      return {circuit_.both(defined, differ), circuit_.both(defined, !differ),
              circuit_.either(left.invalid, right.invalid)};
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
      return relate(op, std::move(left), value(expr.operands[1]));
    }
  }
}

Truth Grounder::relate(Op op, Sym left, Sym right) {
  const bool orders = op != Op::Equal && op != Op::NotEqual;
  Lit spoilt = never;
  if (isOmg()) {
    spoilt = takeInvalid(circuit_, left);
    spoilt = circuit_.either(spoilt, takeInvalid(circuit_, right));
    if (orders) spoilt = circuit_.any({spoilt, isNull(left), isNull(right)});
  }
  const Truth own = orders ? compare(circuit_, op, left, right) : Truth::of(equal(circuit_, left, right));
  const Truth result{circuit_.both(own.yes, !spoilt), circuit_.both(own.no, !spoilt), spoilt};
  return op == Op::NotEqual ? negated(result) : result;
}

/// All three are Kleene's `and` with some negations. The right side is reached only where the left leaves it open.
Truth Grounder::connect(const Expr& expr, Op op) {
  const auto negatedIf = [](bool condition, Truth truth) { return condition ? negated(truth) : truth; };
  const Truth left = negatedIf(op == Op::Or, truth(expr.operands[0]));
  if (left.no == always) return negatedIf(op != Op::And, left);
  const Truth right = negatedIf(op != Op::And, under(!left.no, [&] { return truth(expr.operands[1]); }));
  const Lit yes = circuit_.both(left.yes, right.yes);
  const Lit no = circuit_.either(left.no, right.no);
  return negatedIf(op != Op::And, {yes, no, circuit_.both(!no, circuit_.either(left.invalid, right.invalid))});
}

}  // namespace specimen
