#include "engine/behaviour/backbone.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "ground/values/merge.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

/// Those of the literals that are shown to be false in every solution.
std::set<Lit> impossibleAmong(Circuit& circuit, ForallSolver& solver, std::vector<Lit> doubtful) {
  Effort budget = budgets::effortPerFrequentQuery;
  for (;;) {
    std::erase_if(doubtful, [&](Lit lit) { return lit == never || solver.solution()[lit]; });
    if (doubtful.empty()) return {};
    const Lit some = circuit.any(doubtful);
    const Verdict verdict = solver.check(std::array{some}, budget);
    if (verdict == Verdict::OutOfBudget) return {};
    if (verdict == Verdict::Satisfiable) continue;
    solver.require(!some);
    return {doubtful.begin(), doubtful.end()};
  }
}

void fixBackboneStructure(Circuit& circuit, ForallSolver& solver, const Content& before, Content& after) {
  std::vector<Lit*> gained;
  for (const ObjectId slot : after.exists.ids()) {
    if (before.exists[slot] == never) gained.push_back(&after.exists[slot]);
  }
  for (const AssociationId association : after.links.ids()) {
    for (std::size_t i = 0; i < after.links[association].size(); ++i) {
      if (before.links[association][i].guard == never) gained.push_back(&after.links[association][i].guard);
    }
  }
  const std::set<Lit> impossible =
      impossibleAmong(circuit, solver, mapped(gained, [](const Lit* lit) { return *lit; }));
  for (Lit* lit : gained) {
    if (impossible.contains(*lit)) *lit = never;
  }
}

/// Only an object that exists has values that matter.
void fixBackboneValues(Circuit& circuit, ForallSolver& solver, const Content& before, Content& after) {
  std::vector<Lit> doubtful;
  for (const ObjectId slot : after.exists.ids()) {
    for (std::size_t i = 0; i < after.fields[slot].size(); ++i) {
      for (const Case& each : after.fields[slot][i].cases()) {
        const auto isSame = [&](const Case& old) { return old.value() != nullptr && *old.value() == *each.value(); };
        const bool isGained = each.value() != nullptr && (before.exists[slot] == never ||
                                                          std::ranges::none_of(before.fields[slot][i].cases(), isSame));
        if (isGained) doubtful.push_back(circuit.both(after.exists[slot], each.guard));
      }
    }
  }
  const std::set<Lit> impossible = impossibleAmong(circuit, solver, std::move(doubtful));
  for (const ObjectId slot : after.exists.ids()) {
    for (Sym& field : after.fields[slot]) {
      std::vector<Case> kept(field.cases().begin(), field.cases().end());
      const auto isImpossible = [&](const Case& each) {
        return impossible.contains(circuit.both(after.exists[slot], each.guard));
      };
      if (std::erase_if(kept, isImpossible) > 0) field = merge(circuit, std::move(kept));
    }
  }
}

/// That a field has exactly one of its cases follows from all earlier steps, but the solver would have to find that
/// out.
void stateCasesAreExclusive(Circuit& circuit, ForallSolver& solver, const Content& state) {
  for (const ObjectId slot : state.exists.ids()) {
    for (const auto* parts : {&state.fields[slot], &state.machineStates[slot]}) {
      for (const Sym& part : *parts) {
        solver.require(circuit.implies(state.exists[slot], exactly(circuit, guardsOf(part.cases()), 1)));
      }
    }
  }
}

}  // namespace

Content withBackboneFixed(Circuit& circuit, ForallSolver& solver, const Content& before, Content after) {
  fixBackboneStructure(circuit, solver, before, after);
  fixBackboneValues(circuit, solver, before, after);
  stateCasesAreExclusive(circuit, solver, after);
  return after;
}

}  // namespace specimen
