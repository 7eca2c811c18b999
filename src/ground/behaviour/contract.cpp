#include "ground/behaviour/contract.hpp"

#include <algorithm>

#include "ground/values/comparison.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

/// Grounds conditions, and gathers the cut-offs of those that the evaluator reaches.
struct ConditionChecker {
  Grounder& grounder;
  Circuit& circuit = grounder.circuit();
  Lit cutOff = never;

  /// Where `reached` holds and the condition is true.
  Lit check(Lit reached, const Expr& condition, const std::vector<Sym>& frame) {
    if (reached == never) return never;
    const Unrolled<Lit> result = isTrueIn(grounder, condition, frame);
    cutOff = circuit.either(cutOff, circuit.both(reached, result.cutOff));
    return circuit.both(reached, result.value);
  }

  Lit checkIfStated(Lit reached, const std::optional<Expr>& condition, const std::vector<Sym>& frame) {
    return condition ? check(reached, *condition, frame) : reached;
  }

  Lit checkAll(const std::vector<Condition>& conditions, const std::vector<Sym>& frame) {
    Lit hold = always;
    for (const Condition& condition : conditions) hold = check(hold, condition.body, frame);
    return hold;
  }
};

std::vector<Sym> withReceiver(std::vector<Sym> frame, const Snapshot& state, ObjectId receiver) {
  frame.front() = state.objects().self(receiver);
  return frame;
}

Lit anyOption(Circuit& circuit, const MachineMove& move) {
  Lit any = never;
  for (const auto& option : move.options) any = circuit.either(any, option.guard);
  return any;
}

}  // namespace

Admission admitCall(const RunContext& context, Snapshot& before, OperationId operation, const std::vector<Sym>& frame,
                    std::span<const MachineMove> enclosing) {
  Circuit& circuit = context.circuit;
  const Model& model = context.model();
  ConditionChecker checker{before.grounder()};
  const Lit conditionsHold = checker.checkAll(model.operations[operation].preconditions, frame);
  Admission admission{conditionsHold};
  for (const auto& [isReceiver, object] : objectsIn(frame.front())) {
    const ClassId cls = context.universe.identity(object).cls;
    const auto isTriggered = [&](const StateMachine::Transition& transition) {
      return transition.trigger && model.dispatch(*transition.trigger, cls) == operation;
    };
    const std::vector<const StateMachine*> machines = model.stateMachinesOf(cls);
    for (std::size_t index = 0; index < machines.size(); ++index) {
      if (std::ranges::none_of(machines[index]->transitions, isTriggered)) continue;
      MachineMove move{object, index, machines[index], isReceiver};
      for (const MachineMove& outer : enclosing) {
        if (outer.object == object && outer.index == index)
          move.isUnderWay = circuit.both(move.isUnderWay, !outer.isUnderWay);
      }
      for (const StateMachine::Transition& transition : move.machine->transitions) {
        if (!isTriggered(transition)) continue;
        const Lit isAtSource =
            equal(circuit, before.content().machineStates[object][index], Sym(Value::integer(transition.source)));
        const Lit isOpen = checker.checkIfStated(circuit.all({conditionsHold, move.isUnderWay, isAtSource}),
                                                 transition.guard, withReceiver(frame, before, object));
        if (isOpen != never) move.options.push_back({isOpen, &transition});
      }
      admission.isAccepted =
          circuit.both(admission.isAccepted, circuit.implies(move.isUnderWay, anyOption(circuit, move)));
      admission.moves.push_back(std::move(move));
    }
  }
  admission.cutOff = checker.cutOff;
  return admission;
}

Unrolled<Lit> checkReturn(const RunContext& context, const Snapshot& before, const Snapshot& after,
                          OperationId operation, const std::vector<Sym>& frame, std::span<const MachineMove> moves,
                          Content& next) {
  Circuit& circuit = context.circuit;
  TwoStateGrounder twoStates(context, before, after);
  ConditionChecker checker{twoStates.grounder()};
  const Lit conditionsHold = checker.checkAll(context.model().operations[operation].postconditions, frame);
  Lit isSound = conditionsHold;
  for (const MachineMove& move : moves) {
    const std::vector<Sym> own = withReceiver(frame, after, move.object);
    Sym& state = next.machineStates[move.object][move.index];
    std::vector<Lit> fitting;
    for (const auto& [isOpen, transition] : move.options) {
      const Lit isMet = checker.checkIfStated(circuit.both(conditionsHold, isOpen), transition->postcondition, own);
      fitting.push_back(checker.checkIfStated(isMet, move.machine->states[transition->target].invariant, own));
      state = choose(circuit, fitting.back(), Sym(Value::integer(transition->target)), state);
    }
    isSound = circuit.both(isSound, circuit.implies(move.isUnderWay, exactly(circuit, fitting, 1)));
  }
  return {isSound, checker.cutOff};
}

}  // namespace specimen
