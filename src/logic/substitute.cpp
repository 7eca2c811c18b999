#include "logic/substitute.hpp"

#include <unordered_map>
#include <unordered_set>

#include "base/vectors.hpp"

namespace specimen {
namespace {

class Substitution {
 public:
  Substitution(Circuit& circuit, std::uint32_t firstGate, const std::function<Lit(Lit)>& forLeaf,
               const std::function<TermId(std::uint32_t, TermId)>& forVariable)
      : circuit_(circuit),
        firstGate_(firstGate),
        forLeaf_(forLeaf),
        forVariable_(forVariable),
        copy_(circuit.terms(), circuit.terms(), [this](const TermNode& node, TermCopier&) { return replace(node); }) {}

  Lit of(Lit formula) {
    std::vector<std::uint32_t> pending{formula.gate()};
    while (!pending.empty()) {
      const std::uint32_t gate = pending.back();
      if (images_.contains(gate)) {
        pending.pop_back();
        continue;
      }
      if (gate < firstGate_ || circuit_.kind(gate) == GateKind::Input) {
        images_.emplace(gate, forLeaf_({gate, false}));
        continue;
      }
      for (const Lit operand : circuit_.operands(gate)) {
        if (!images_.contains(operand.gate())) pending.push_back(operand.gate());
      }
      if (pending.back() == gate) images_.emplace(gate, rebuilt(gate));
    }
    return imageOf(formula);
  }

 private:
  Lit imageOf(Lit lit) const { return lit.negated() ? !images_.at(lit.gate()) : images_.at(lit.gate()); }

  Lit rebuilt(std::uint32_t gate) {
    if (circuit_.kind(gate) == GateKind::Atom) return circuit_.atom(copy_(circuit_.termOf(gate)));
    std::vector<Lit> operands = mapped(circuit_.operands(gate), [&](Lit operand) { return imageOf(operand); });
    return circuit_.kind(gate) == GateKind::And ? circuit_.all(std::move(operands))
                                                : circuit_.choose(operands[0], operands[1], operands[2]);
  }

  std::optional<TermId> replace(const TermNode& node) {
    Terms& terms = circuit_.terms();
    if (node.kind == TermKind::Variable) return forVariable_(node.variable, terms.variable(node.variable, node.sort));
    if (node.kind != TermKind::Choice) return std::nullopt;
    const Lit condition = of(node.condition);
    if (condition.isConstant()) return copy_(node.operands[condition == always ? 0 : 1]);
    const TermId then = copy_(node.operands[0]);
    return terms.choice(condition, then, copy_(node.operands[1]));
  }

  Circuit& circuit_;
  std::uint32_t firstGate_;
  const std::function<Lit(Lit)>& forLeaf_;
  const std::function<TermId(std::uint32_t, TermId)>& forVariable_;
  TermCopier copy_;
  std::unordered_map<std::uint32_t, Lit> images_{{0, never}};
};

}  // namespace

Lit substitute(Circuit& circuit, Lit formula, std::uint32_t firstGate, const std::function<Lit(Lit)>& forLeaf,
               const std::function<TermId(std::uint32_t, TermId)>& forVariable) {
  return Substitution(circuit, firstGate, forLeaf, forVariable).of(formula);
}

std::vector<TermId> atomsOf(const Circuit& circuit, Lit formula, std::uint32_t firstGate) {
  std::vector<TermId> atoms;
  std::unordered_set<std::uint32_t> seenGates;
  std::unordered_set<std::uint32_t> seenTerms;
  for (std::vector<Lit> pending{formula}; !pending.empty();) {
    const std::uint32_t gate = pending.back().gate();
    pending.pop_back();
    if (gate < firstGate || !circuit.reachesAtom(gate) || !seenGates.insert(gate).second) continue;
    pending.insert(pending.end(), circuit.operands(gate).begin(), circuit.operands(gate).end());
    if (circuit.kind(gate) != GateKind::Atom) continue;
    atoms.push_back(circuit.termOf(gate));
    for (std::vector<TermId> parts{atoms.back()}; !parts.empty();) {
      const TermId part = parts.back();
      parts.pop_back();
      if (!seenTerms.insert(part.index).second) continue;
      const TermNode& node = circuit.terms()[part];
      if (node.kind == TermKind::Choice) pending.push_back(node.condition);
      parts.insert(parts.end(), node.operands.begin(), node.operands.end());
    }
  }
  return atoms;
}

}  // namespace specimen
