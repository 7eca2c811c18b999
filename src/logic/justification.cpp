#include "logic/justification.hpp"

#include <algorithm>
#include <unordered_set>

namespace specimen {

void justify(const Circuit& circuit, const Assignment& assignment, std::span<const Lit> roots, bool withInputs,
             const std::function<void(Lit leaf, std::vector<Lit>& roots)>& visit) {
  std::vector<bool> isJustified(circuit.size());
  const auto isFree = [&](Lit lit) {
    return lit.isConstant() || isJustified[lit.gate()] || !(withInputs || circuit.reachesAtom(lit.gate()));
  };
  const auto isFalse = [&](Lit lit) { return !assignment[lit]; };
  for (std::vector<Lit> pending(roots.rbegin(), roots.rend()); !pending.empty();) {
    const Lit gate(pending.back().gate(), false);
    pending.pop_back();
    if (isFree(gate)) continue;
    isJustified[gate.gate()] = true;
    const auto operands = circuit.operands(gate.gate());
    if (operands.empty()) {
      visit(assignment[gate] ? gate : !gate, pending);
      if (circuit.kind(gate.gate()) == GateKind::Atom) addConditions(circuit, assignment, gate, pending);
    } else if (circuit.kind(gate.gate()) == GateKind::Choose) {
      pending.insert(pending.end(), {operands[assignment[operands[0]] ? 1 : 2], operands[0]});
    } else if (assignment[gate]) {
      pending.insert(pending.end(), operands.rbegin(), operands.rend());
    } else if (std::ranges::none_of(operands, [&](Lit each) { return isFalse(each) && isFree(each); })) {
      pending.push_back(*std::ranges::find_if(operands, isFalse));
    }
  }
}

std::vector<Lit> justifyingAtoms(const Circuit& circuit, const Assignment& assignment, std::span<const Lit> roots) {
  std::vector<Lit> atoms;
  justify(circuit, assignment, roots, false, [&](Lit atom, std::vector<Lit>&) { atoms.push_back(atom); });
  std::ranges::sort(atoms);
  return atoms;
}

void addConditions(const Circuit& circuit, const Assignment& assignment, Lit atom, std::vector<Lit>& conditions) {
  std::unordered_set<std::uint32_t> seen;
  for (std::vector<TermId> pending{circuit.termOf(atom.gate())}; !pending.empty();) {
    const TermId term = pending.back();
    pending.pop_back();
    const TermNode& node = circuit.terms()[term];
    if (node.operands.empty() || !seen.insert(term.index).second) continue;
    if (node.kind != TermKind::Choice) {
      pending.insert(pending.end(), node.operands.begin(), node.operands.end());
      continue;
    }
    const bool holds = assignment[node.condition];
    conditions.push_back(holds ? node.condition : !node.condition);
    pending.push_back(node.operands[holds ? 0 : 1]);
  }
}

}  // namespace specimen
