#include "logic/substitute.hpp"

#include <unordered_map>

namespace specimen {

Lit substitute(Circuit& circuit, Lit formula, std::uint32_t firstGate, const std::function<Lit(Lit)>& forLeaf) {
  std::unordered_map<std::uint32_t, Lit> images{{0, never}};
  const auto imageOf = [&](Lit lit) { return lit.negated() ? !images.at(lit.gate()) : images.at(lit.gate()); };
  std::vector<std::uint32_t> pending{formula.gate()};
  while (!pending.empty()) {
    const std::uint32_t gate = pending.back();
    if (images.contains(gate)) {
      pending.pop_back();
      continue;
    }
    if (gate < firstGate || circuit.kind(gate) == GateKind::Input) {
      images.emplace(gate, forLeaf({gate, false}));
      continue;
    }
    for (const Lit operand : circuit.operands(gate)) {
      if (!images.contains(operand.gate())) pending.push_back(operand.gate());
    }
    if (pending.back() != gate) continue;
    std::vector<Lit> operands;
    for (const Lit operand : circuit.operands(gate)) operands.push_back(imageOf(operand));
    images.emplace(gate, circuit.kind(gate) == GateKind::And ? circuit.all(std::move(operands))
                                                             : circuit.choose(operands[0], operands[1], operands[2]));
  }
  return imageOf(formula);
}

std::vector<Lit> inputsSince(const Circuit& circuit, std::size_t size) {
  std::vector<Lit> inputs;
  for (auto gate = static_cast<std::uint32_t>(size); gate < circuit.size(); ++gate) {
    if (circuit.kind(gate) == GateKind::Input) inputs.emplace_back(gate, false);
  }
  return inputs;
}

}  // namespace specimen
