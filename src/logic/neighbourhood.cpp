#include "logic/neighbourhood.hpp"

#include <algorithm>

namespace specimen {

std::vector<Lit> conjunctsNear(const Circuit& circuit, std::span<const Lit> requirements, Lit focus) {
  std::vector<bool> isNear(circuit.size());
  isNear[focus.gate()] = true;
  for (std::uint32_t gate = focus.gate(); gate > 0; --gate) {
    if (!isNear[gate]) continue;
    for (const Lit operand : circuit.operands(gate)) isNear[operand.gate()] = true;
  }
  for (std::uint32_t gate = 0; gate < circuit.size(); ++gate) {
    if (std::ranges::any_of(circuit.operands(gate), [&](Lit operand) { return isNear[operand.gate()]; }))
      isNear[gate] = true;
  }
  std::vector<Lit> near;
  std::vector<bool> seen(2 * circuit.size());
  for (std::vector<Lit> pending(requirements.begin(), requirements.end()); !pending.empty();) {
    const Lit lit = pending.back();
    pending.pop_back();
    if (!isNear[lit.gate()] || seen[lit.code()]) continue;
    seen[lit.code()] = true;
    if (circuit.kind(lit.gate()) == GateKind::And && !lit.negated()) {
      std::ranges::copy(circuit.operands(lit.gate()), std::back_inserter(pending));
    } else {
      near.push_back(lit);
    }
  }
  return near;
}

}  // namespace specimen
