#pragma once

#include "engine/forall/forall_solver.hpp"
#include "ground/behaviour/open_effect.hpp"

namespace specimen {

/// The effect of a call without a body, with what it takes to speak of all its effects.
struct EffectChoice {
  OpenEffect effect;
  BoundVariables unknowns;
  Quantified smallerChange;

  /// That no least change is valid, where `where` holds.
  Forall noneIs(Circuit& circuit, Lit isValid, Lit where, std::size_t family) const;
};

EffectChoice chooseEffect(RunContext& context, Snapshot& before, OperationId operation, const Footprint& footprint,
                          const std::vector<Sym>& frame, std::span<const MachineMove> moves);

}  // namespace specimen
