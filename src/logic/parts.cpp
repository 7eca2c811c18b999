#include "logic/parts.hpp"

#include <algorithm>
#include <atomic>
#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "base/budgets.hpp"
#include "base/system/parallel.hpp"

namespace specimen {
namespace {

/// The requirements as clauses: conjunctions are taken apart, and disjunctions opened.
std::vector<std::vector<Lit>> clausesOf(const Circuit& circuit, std::span<const Lit> requirements) {
  std::vector<std::vector<Lit>> clauses;
  std::vector<bool> seen(2 * circuit.size());
  std::vector<Lit> pending(requirements.rbegin(), requirements.rend());
  while (!pending.empty()) {
    const Lit lit = pending.back();
    pending.pop_back();
    if (lit == always || seen[lit.code()]) continue;
    seen[lit.code()] = true;
    auto operands = circuit.operands(lit.gate());
    if (circuit.kind(lit.gate()) != GateKind::And) {
      clauses.push_back({lit});
    } else if (!lit.negated()) {
      pending.insert(pending.end(), operands.rbegin(), operands.rend());
    } else {
      if (operands.size() > budgets::widestDisjunction) operands = operands.first(budgets::keptDisjuncts);
      std::ranges::transform(operands, std::back_inserter(clauses.emplace_back()), &Lit::operator!);
    }
  }
  return clauses;
}

}  // namespace

Parts::Parts(const Circuit& circuit, std::span<const Lit> requirements) : circuit_(circuit) {
  std::vector<std::vector<Lit>> clauses = clausesOf(circuit, requirements);
  boost::disjoint_sets_with_storage<> sets(circuit.size());
  std::vector<bool> reached(circuit.size());
  const auto join = [&](std::size_t gate, std::span<const Lit> others) {
    for (const Lit other : others) {
      reached[other.gate()] = true;
      sets.union_set(gate, std::size_t{other.gate()});
    }
  };
  for (const auto& clause : clauses) join(clause.front().gate(), clause);
  for (auto gate = static_cast<std::uint32_t>(circuit.size()); gate-- > 0;) {
    if (reached[gate]) join(gate, circuit.operands(gate));
  }

  std::vector<std::size_t> partOf(circuit.size(), circuit.size());
  for (std::uint32_t gate = 0; gate < circuit.size(); ++gate) {
    if (!reached[gate]) continue;
    std::size_t& part = partOf[sets.find_set(std::size_t{gate})];
    if (part == circuit.size()) {
      part = parts_.size();
      parts_.emplace_back();
    }
    parts_[part].gates.push_back(gate);
  }
  for (auto& clause : clauses)
    parts_[partOf[sets.find_set(std::size_t{clause.front().gate()})]].clauses.push_back(std::move(clause));
  findTwins();
}

void Parts::findTwins() {
  std::vector<std::uint32_t> placeOf(circuit_.size());
  std::map<std::vector<std::uint32_t>, std::size_t> firstWith;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    Part& part = parts_[index];
    std::vector<std::uint32_t> form{static_cast<std::uint32_t>(part.gates.size())};
    const auto write = [&](std::span<const Lit> lits) {
      form.push_back(static_cast<std::uint32_t>(lits.size()));
      for (const Lit lit : lits) form.push_back(Lit(placeOf[lit.gate()], lit.negated()).code());
    };
    for (std::uint32_t place = 0; place < part.gates.size(); ++place) {
      placeOf[part.gates[place]] = place;
      form.push_back(static_cast<std::uint32_t>(circuit_.kind(part.gates[place])));
      write(circuit_.operands(part.gates[place]));
    }
    for (const auto& clause : part.clauses) write(clause);
    part.twin = firstWith.try_emplace(std::move(form), index).first->second;
  }
}

double Parts::largestShare() const {
  std::size_t total = 1;
  std::size_t largest = 0;
  for (const Part& part : parts_) {
    total += part.gates.size();
    largest = std::max(largest, part.gates.size());
  }
  return static_cast<double>(largest) / static_cast<double>(total);
}

std::optional<std::vector<std::uint32_t>> Parts::solve(std::uint32_t seed, unsigned jobs, Effort effortPerPart,
                                                       const Control& control) const {
  std::vector<std::vector<const Part*>> batches;
  std::size_t gates = budgets::gatesPerBatch;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    if (parts_[index].twin != index) continue;
    if (gates >= budgets::gatesPerBatch) {
      batches.emplace_back();
      gates = 0;
    }
    batches.back().push_back(&parts_[index]);
    gates += parts_[index].gates.size();
  }

  std::vector<std::vector<std::uint32_t>> solutions(batches.size());
  std::atomic<bool> failed = false;
  forEachInParallel(batches.size(), jobs, [&](std::size_t batch) {
    if (failed) return;
    Solver solver(circuit_, seed, control);
    for (const Part* part : batches[batch]) {
      for (const auto& clause : part->clauses) solver.requireAny(clause);
    }
    Effort budget = effortPerPart;
    if (solver.check({}, budget) == Verdict::Satisfiable) {
      solutions[batch] = solver.trueInputs();
    } else {
      failed = true;
    }
  });
  if (failed) return std::nullopt;

  std::vector<bool> isTrue(circuit_.size());
  for (const auto& solution : solutions) {
    for (const std::uint32_t input : solution) isTrue[input] = true;
  }
  std::vector<std::uint32_t> trueInputs;
  for (const Part& part : parts_) {
    for (std::size_t place = 0; place < part.gates.size(); ++place) {
      if (isTrue[parts_[part.twin].gates[place]]) trueInputs.push_back(part.gates[place]);
    }
  }
  return trueInputs;
}

}  // namespace specimen
