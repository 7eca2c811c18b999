#include "logic/circuit.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/budgets.hpp"
#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"

namespace specimen {

Circuit::Circuit() : gates_(1), buckets_(1024), allowance_(limits::groundingSize) {}

void Circuit::spend(std::size_t steps) {
  if (++spendings_ % 4096 == 0 && control_ != nullptr) control_->throwIfStopped();
  spent_ += steps;
  if (spent_ > allowance_) throw LimitReached("the formula for these bounds is too large; try smaller ones");
}

Lit Circuit::input() {
  spend(1);
  gates_.push_back({.kind = GateKind::Input});
  return {static_cast<std::uint32_t>(gates_.size() - 1), false};
}

TermId Circuit::variable(Value plain) {
  spend(1);
  plainValues_.push_back(std::move(plain));
  return terms_.variable(static_cast<std::uint32_t>(plainValues_.size() - 1), sortOf(plainValues_.back()));
}

Lit Circuit::atom(TermId term) {
  if (terms_[term].kind == TermKind::Constant) return Lit::of(terms_[term].constant.isTrue());
  const auto [entry, isNew] = atoms_.try_emplace(term.index, static_cast<std::uint32_t>(gates_.size()), false);
  if (!isNew) return entry->second;
  gates_.push_back({.first = term.index, .kind = GateKind::Atom, .reachesAtom = true});
  spend(budgets::gatesPerAtom);
  return entry->second;
}

Lit Circuit::both(Lit left, Lit right) {
  if (right < left) std::swap(left, right);
  if (left == never || left == !right) return never;
  if (left == always || left == right || plainlyImplies(right, left)) return right;
  if (plainlyImplies(right, !left)) return never;
  return share(GateKind::And, std::array{left, right});
}

Lit Circuit::all(std::vector<Lit> operands) {
  std::erase(operands, always);
  std::ranges::sort(operands);
  operands.erase(std::unique(operands.begin(), operands.end()), operands.end());
  if (operands.empty()) return always;
  if (operands.size() <= 2) return both(operands.front(), operands.back());
  const auto opposed = [](Lit left, Lit right) { return left == !right; };
  if (operands.front() == never || std::ranges::adjacent_find(operands, opposed) != operands.end()) return never;
  return share(GateKind::And, operands);
}

Lit Circuit::any(std::vector<Lit> operands) {
  for (Lit& operand : operands) operand = !operand;
  return !all(std::move(operands));
}

Lit Circuit::choose(Lit condition, Lit then, Lit otherwise) {
  if (condition.negated()) return choose(!condition, otherwise, then);
  if (condition == never || then == otherwise) return otherwise;
  if (then == always || then == condition) return either(condition, otherwise);
  if (then == never || then == !condition) return both(!condition, otherwise);
  if (otherwise == always || otherwise == !condition) return either(!condition, then);
  if (otherwise == never || otherwise == condition) return both(condition, then);
  if (then.negated()) return !choose(condition, !then, !otherwise);
  if (then == !otherwise && then < condition) return choose(then, condition, !condition);
  return share(GateKind::Choose, std::array{condition, then, otherwise});
}

bool Circuit::plainlyImplies(Lit premise, Lit conclusion) const {
  return !premise.negated() && kind(premise.gate()) == GateKind::And &&
         std::ranges::binary_search(operands(premise.gate()), conclusion);
}

std::uint32_t& Circuit::bucketFor(GateKind kind, std::span<const Lit> operands) {
  auto hash = static_cast<std::size_t>(kind);
  for (const Lit operand : operands) hash = mixHash(hash, operand.code());
  for (;; ++hash) {
    std::uint32_t& bucket = buckets_[hash & (buckets_.size() - 1)];
    if (bucket == 0 || (this->kind(bucket) == kind && std::ranges::equal(this->operands(bucket), operands))) {
      return bucket;
    }
  }
}

Lit Circuit::share(GateKind kind, std::span<const Lit> operands) {
  if (2 * gates_.size() >= buckets_.size()) {
    buckets_.assign(std::bit_ceil(4 * gates_.size()), 0);
    for (std::uint32_t gate = 0; gate < gates_.size(); ++gate) {
      if (gates_[gate].count > 0) bucketFor(gates_[gate].kind, this->operands(gate)) = gate;
    }
  }
  std::uint32_t& bucket = bucketFor(kind, operands);
  if (bucket == 0) {
    spend(1 + operands.size() / 4);
    bucket = static_cast<std::uint32_t>(gates_.size());
    gates_.push_back({static_cast<std::uint32_t>(operands_.size()), static_cast<std::uint32_t>(operands.size()), kind,
                      std::ranges::any_of(operands, [&](Lit operand) { return reachesAtom(operand.gate()); })});
    operands_.insert(operands_.end(), operands.begin(), operands.end());
  }
  return {bucket, false};
}

Assignment::Assignment(const Circuit& circuit, std::span<const std::uint32_t> trueInputs,
                       std::optional<Valuation> variables)
    : circuit_(&circuit), inputs_(circuit.size()), variables_(std::move(variables)) {
  for (const std::uint32_t input : trueInputs) inputs_[input] = true;
}

bool Assignment::operator[](Lit lit) const {
  const auto known = [this](Lit operand) { return values_[operand.gate()] != operand.negated(); };
  for (auto gate = static_cast<std::uint32_t>(values_.size()); gate <= lit.gate(); ++gate) {
    const auto operands = circuit_->operands(gate);
    switch (circuit_->kind(gate)) {
      case GateKind::False:
      case GateKind::Input:
        values_.push_back(gate < inputs_.size() && inputs_[gate]);
        break;
      case GateKind::Atom:
        values_.push_back(variables_ ? (*this)[circuit_->termOf(gate)].isTrue()
                                     : gate < inputs_.size() && inputs_[gate]);
        break;
      case GateKind::And:
        values_.push_back(std::ranges::all_of(operands, known));
        break;
      case GateKind::Choose:
        values_.push_back(known(known(operands[0]) ? operands[1] : operands[2]));
        break;
    }
  }
  return known(lit);
}

Value Assignment::operator[](TermId term) const {
  return evaluate(circuit_->terms(), term, variables(), termValues_, [this](Lit lit) { return (*this)[lit]; });
}

const Valuation& Assignment::variables() const {
  const Valuation& plain = circuit_->plainValues();
  if (!variables_) throw InternalError("a term was read without values for its variables");
  variables_->insert(variables_->end(), plain.begin() + std::ssize(*variables_), plain.end());
  return *variables_;
}

Assignment Assignment::with(Valuation variables) const {
  Assignment other(*circuit_, {}, std::move(variables));
  other.inputs_ = inputs_;
  return other;
}

}  // namespace specimen
