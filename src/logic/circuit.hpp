#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "logic/lit.hpp"
#include "logic/term.hpp"

namespace specimen {

struct Control;

/// A Choose gate's operands are condition, then, else. An Atom has none, and stands for a Boolean term.
enum class GateKind : std::uint8_t { False, Input, Atom, And, Choose };

/// Boolean gates that fold constants and share structure. A gate's operands always precede it.
class Circuit {
 public:
  Circuit();
  explicit Circuit(std::size_t allowance) : Circuit() { allow(allowance); }

  Lit input();
  Lit both(Lit left, Lit right);
  Lit either(Lit left, Lit right) { return !both(!left, !right); }
  Lit implies(Lit premise, Lit conclusion) { return !both(premise, !conclusion); }
  Lit all(std::vector<Lit> operands);
  Lit any(std::vector<Lit> operands);
  Lit choose(Lit condition, Lit then, Lit otherwise);
  Lit same(Lit left, Lit right) { return choose(left, right, !right); }
  Lit differ(Lit left, Lit right) { return !same(left, right); }

  /// An unknown number or string, which takes the `plain` value where nothing speaks against it.
  TermId variable(Value plain);
  /// Where a Boolean term is true.
  Lit atom(TermId term);
  Terms& terms() { return terms_; }
  const Terms& terms() const { return terms_; }
  /// By the number of each variable.
  const Valuation& plainValues() const { return plainValues_; }
  bool hasVariables() const { return !plainValues_.empty(); }
  TermId termOf(std::uint32_t atom) const { return {gates_[atom].first}; }
  bool reachesAtom(std::uint32_t gate) const { return gates_[gate].reachesAtom; }

  /// Whether `premise` is a conjunction with `conclusion` among its operands.
  bool plainlyImplies(Lit premise, Lit conclusion) const;

  std::size_t size() const { return gates_.size(); }
  GateKind kind(std::uint32_t gate) const { return gates_[gate].kind; }
  /// Valid until the next gate is made.
  std::span<const Lit> operands(std::uint32_t gate) const {
    if (gates_[gate].count == 0) return {};
    return std::span(operands_).subspan(gates_[gate].first, gates_[gate].count);
  }

  /// Work is counted in gates and in the steps that callers `spend`. Past the allowance, LimitReached is thrown.
  void spend(std::size_t steps);
  std::size_t spent() const { return spent_; }
  void allow(std::size_t total) { allowance_ = total; }
  std::size_t allowance() const { return allowance_; }
  /// Lets `spend` throw Stopped too, since one operation on large values may take long.
  void obey(const Control& control) { control_ = &control; }

 private:
  struct Gate {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    GateKind kind = GateKind::False;
    bool reachesAtom = false;
  };

  Lit share(GateKind kind, std::span<const Lit> operands);
  std::uint32_t& bucketFor(GateKind kind, std::span<const Lit> operands);

  std::vector<Gate> gates_;
  std::vector<Lit> operands_;
  std::vector<std::uint32_t> buckets_;  ///< Open addressing over `gates_`; 0 is free.
  Terms terms_;
  Valuation plainValues_;
  std::unordered_map<std::uint32_t, Lit> atoms_;  ///< By term.
  std::size_t spent_ = 0;
  std::size_t allowance_;
  const Control* control_ = nullptr;
  std::size_t spendings_ = 0;
};

/// Values for a circuit's inputs and variables, and so for all its gates and terms. An input that was not set is false.
class Assignment {
 public:
  /// Without `variables`, atoms count as inputs. Variables past the last of them have their plain values.
  Assignment(const Circuit& circuit, std::span<const std::uint32_t> trueInputs,
             std::optional<Valuation> variables = std::nullopt);

  /// Also answers for gates made after the assignment.
  bool operator[](Lit lit) const;
  Value operator[](TermId term) const;
  const Valuation& variables() const;
  /// The same inputs with other values for the variables.
  Assignment with(Valuation variables) const;

 private:
  const Circuit* circuit_;
  std::vector<bool> inputs_;
  mutable std::optional<Valuation> variables_;
  mutable TermValues termValues_;
  mutable std::vector<bool> values_;  ///< Of the first gates; extended on demand.
};

}  // namespace specimen
