#include "engine/behaviour/effect_choice.hpp"

namespace specimen {

Forall EffectChoice::noneIs(Circuit& circuit, Lit isValid, Lit where, std::size_t family) const {
  return {where, {circuit.both(effect.isAllowed, isValid), unknowns}, smallerChange, family};
}

EffectChoice chooseEffect(RunContext& context, Snapshot& before, OperationId operation, const Footprint& footprint,
                          const std::vector<Sym>& frame, std::span<const MachineMove> moves) {
  Circuit& circuit = context.circuit;
  CircuitMark mark = CircuitMark::of(circuit);
  EffectChoice choice{anyEffect(context, before, operation, footprint, frame, moves)};
  choice.unknowns = BoundVariables::since(circuit, mark);
  mark = CircuitMark::of(circuit);
  const OpenEffect rival = anyEffect(context, before, operation, footprint, frame, moves);
  choice.smallerChange = {
      circuit.all({rival.isAllowed, !rival.cutOff, costsLess(circuit, rival.cost, choice.effect.cost)}),
      BoundVariables::since(circuit, mark)};
  return choice;
}

}  // namespace specimen
