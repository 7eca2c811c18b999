#include "engine/behaviour/objectives.hpp"

#include <fmt/format.h>

#include "base/diagnostic.hpp"
#include "engine/behaviour/chain.hpp"
#include "eval/evaluator.hpp"
#include "model/net.hpp"
#include "normal/trees.hpp"

namespace specimen::objective {
namespace {

std::string confirmed(bool isMet) {
  if (!isMet) throw InternalError("the evaluator finds that the solver's trace misses its objective");
  return {};
}

/// Where a call of an operation without a body has no least change that leaves the state valid.
Unrolled<Lit> hasNoValidEffect(Chain& chain, const CallOption& option) {
  Circuit& circuit = chain.context().circuit;
  const auto [isValid, cutOff] = option.choice->effect.after->isValid();
  const Lit isStuck = circuit.all({circuit.input(), option.isPicked, option.isAccepted});
  chain.solver().requireForall(
      option.choice->noneIs(circuit, isValid, isStuck, familyOf(ForallKind::NoValidEffect, option.operation)));
  return {isStuck, circuit.both(option.ends, cutOff)};
}

/// The condition's truth, were that of one of its parts as given.
Truth truthWith(Snapshot& state, const Expr& condition, const std::vector<Sym>& frame, const Expr* part, bool isTrue) {
  Circuit& circuit = state.grounder().circuit();
  if (&condition == part) return Truth::of(Lit::of(isTrue));
  if (!isConnective(condition)) return specimen::truthOf(valueIn(state.grounder(), condition, frame).value);
  const Truth left = truthWith(state, condition.operands.front(), frame, part, isTrue);
  if (condition.is(Op::Not)) return {left.no, left.yes};
  const Truth right = truthWith(state, condition.operands.back(), frame, part, isTrue);
  if (condition.is(Op::And)) return {circuit.both(left.yes, right.yes), circuit.either(left.no, right.no)};
  if (condition.is(Op::Or)) return {circuit.either(left.yes, right.yes), circuit.both(left.no, right.no)};
  if (condition.is(Op::Implies)) return {circuit.either(left.no, right.yes), circuit.both(left.yes, right.no)};
  return {circuit.either(circuit.both(left.yes, right.no), circuit.both(left.no, right.yes)),
          circuit.either(circuit.both(left.yes, right.yes), circuit.both(left.no, right.no))};
}

/// Where the other preconditions hold and the part decides its own. Without `wanted.decides`, only the arcs must hold.
Lit isDecisive(Snapshot& state, const CallOption& option, const ConditionObjective& wanted) {
  Circuit& circuit = state.grounder().circuit();
  const Model& model = state.objects().model();
  const std::vector<Sym>& frame = option.arguments.frame;
  std::span<const Condition> others = model.operations[wanted.operation].preconditions;
  if (!wanted.decides) {
    const Net::Transition* transition = model.net ? model.net->transitionOf(wanted.operation) : nullptr;
    others = others.first(transition != nullptr ? transition->inputs.size() : 0);
  }
  std::vector<Lit> conditions;
  for (const Condition& other : others) {
    const auto holdsWith = [&](bool isTrue) { return truthWith(state, other.body, frame, wanted.part, isTrue).yes; };
    conditions.push_back(&other == wanted.precondition ? circuit.differ(holdsWith(true), holdsWith(false))
                                                       : holdsWith(true));
  }
  // A call that a state machine refuses anyway would show nothing.
  const Lit holds = isTrueIn(state.grounder(), wanted.precondition->body, frame).value;
  if (wanted.decides) conditions.push_back(circuit.implies(holds, option.isAccepted));
  return circuit.all(std::move(conditions));
}

}  // namespace

Objective stateWhere(const Expr& target, const Control& control) {
  return {.isMet = [&target](Chain& chain) { return isTrueIn(chain.present().grounder(), target, {}); },
          .doubtAbout =
              [&](const Trace& trace) { return confirmed(Evaluator(trace.end(), control).evaluate(target).isTrue()); }};
}

Objective fault() {
  const auto isMet = [](Chain& chain) {
    Circuit& circuit = chain.context().circuit;
    const SymbolicStep& step = chain.steps().back();
    Unrolled<Lit> isFaulty{never, never};
    const std::set<OperationId> sound = chain.soundOperations();
    for (const CallOption& option : step.options) {
      if (sound.contains(option.operation)) continue;
      const Unrolled<Lit> own =
          option.choice ? hasNoValidEffect(chain, option)
                        : Unrolled<Lit>{circuit.either(circuit.all({option.isPicked, option.isAccepted, option.fails}),
                                                       circuit.both(option.ends, !step.isValidAfter)),
                                        never};
      isFaulty = {circuit.either(isFaulty.value, own.value), circuit.either(isFaulty.cutOff, own.cutOff)};
    }
    return isFaulty;
  };
  const auto doubtAbout = [](const Trace& trace) {
    const TraceStep& last = trace.steps.back();
    const Model& model = trace.start.model();
    if (last.effect && !model.operations[last.call.operation].body) {
      return fmt::format("at step {}, {} needs more objects or larger collections than were tried", trace.steps.size(),
                         nameOf(model, last.call.operation));
    }
    return confirmed(last.breach && !last.breach->isRefusal());
  };
  return {true, isMet, doubtAbout, true};
}

Objective deadlock(std::function<Fireable(const ObjectModel&)> fireableIn) {
  const auto isMet = [](Chain& chain) {
    RunContext& context = chain.context();
    const Lit isDead = context.circuit.input();
    for (const OperationId operation : chain.operations()) {
      const CircuitMark mark = CircuitMark::of(context.circuit);
      const OpenArguments arguments =
          relevantArguments(context, chain.present(), operation, ArgumentValues::Any, Calls::Accepted);
      if (arguments.areValid == never) continue;
      const Admission admission = admitCall(context, chain.present(), operation, arguments.frame);
      const Lit canFire = context.circuit.all({arguments.areValid, admission.isAccepted, !admission.cutOff});
      chain.solver().requireForall({isDead,
                                    {canFire, BoundVariables::since(context.circuit, mark)},
                                    {},
                                    familyOf(ForallKind::NoArguments, operation)});
    }
    return Unrolled<Lit>{isDead, never};
  };
  const auto doubtAbout = [judge = std::move(fireableIn)](const Trace& trace) {
    if (judge(trace.end()).empty()) return std::string();
    return fmt::format("after {} step{}, no call was found that is accepted, but not all were ruled out",
                       trace.steps.size(), trace.steps.size() == 1 ? "" : "s");
  };
  return {false, isMet, doubtAbout};
}

Objective effectOf(OperationId operation, std::optional<OperationId> previous) {
  const auto isMet = [=](Chain& chain) {
    const std::deque<SymbolicStep>& steps = chain.steps();
    const auto picks = [&](std::size_t back, OperationId wanted) {
      const CallOption* option = back < steps.size() ? steps[steps.size() - 1 - back].optionFor(wanted) : nullptr;
      return option != nullptr ? option->isPicked : never;
    };
    return Unrolled<Lit>{chain.context().circuit.all(
                             {steps.back().succeeds, picks(0, operation), previous ? picks(1, *previous) : always}),
                         never};
  };
  return {true, isMet, [=](const Trace& trace) {
            return confirmed(trace.steps.back().effect && trace.steps.back().call.operation == operation);
          }};
}

Objective truthOf(const ConditionObjective& wanted, const Control& control) {
  const auto isMet = [=](Chain& chain) {
    Circuit& circuit = chain.context().circuit;
    const SymbolicStep& step = chain.steps().back();
    const CallOption* option = step.optionFor(wanted.operation);
    if (option == nullptr) return Unrolled<Lit>{never, never};
    const auto [isTrue, cutOff] = isTrueIn(step.before->grounder(), *wanted.part, option->arguments.frame);
    return Unrolled<Lit>{
        circuit.all({option->isPicked, wanted.isTrue ? isTrue : !isTrue,
                     circuit.either(step.succeeds, !option->isAccepted), isDecisive(*step.before, *option, wanted)}),
        circuit.both(option->isPicked, cutOff)};
  };
  return {true, isMet,
          [wanted, &control](const Trace& trace) {
            const TraceStep& last = trace.steps.back();
            Evaluator before(trace.stateAfter(trace.steps.size() - 1), control);
            return confirmed((last.effect || last.breach->isRefusal()) &&
                             before.evaluate(*wanted.part, last.call.arguments).isTrue() == wanted.isTrue);
          },
          false, true};
}

}  // namespace specimen::objective
