#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace specimen {

struct Control;

/// A gate of a circuit, or its negation. The default is false.
class Lit {
 public:
  constexpr Lit() = default;
  constexpr Lit(std::uint32_t gate, bool negated) : code_(gate << 1U | static_cast<std::uint32_t>(negated)) {}
  static constexpr Lit of(bool truth) { return {0, truth}; }

  constexpr std::uint32_t gate() const { return code_ >> 1U; }
  constexpr bool negated() const { return (code_ & 1U) != 0; }
  constexpr std::uint32_t code() const { return code_; }
  constexpr bool isConstant() const { return gate() == 0; }

  constexpr Lit operator!() const { return {gate(), !negated()}; }
  friend constexpr auto operator<=>(Lit, Lit) = default;

 private:
  std::uint32_t code_ = 0;
};

inline constexpr Lit never = Lit::of(false);
inline constexpr Lit always = Lit::of(true);

/// A Choose gate's operands are condition, then, else.
enum class GateKind : std::uint8_t { False, Input, And, Choose };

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

  /// Whether `premise` is a conjunction with `conclusion` among its operands.
  bool plainlyImplies(Lit premise, Lit conclusion) const;

  std::size_t size() const { return gates_.size(); }
  GateKind kind(std::uint32_t gate) const { return gates_[gate].kind; }
  /// Valid until the next gate is made.
  std::span<const Lit> operands(std::uint32_t gate) const {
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
  };

  Lit share(GateKind kind, std::span<const Lit> operands);
  std::uint32_t& bucketFor(GateKind kind, std::span<const Lit> operands);

  std::vector<Gate> gates_;
  std::vector<Lit> operands_;
  std::vector<std::uint32_t> buckets_;  ///< Open addressing over `gates_`; 0 is free.
  std::size_t spent_ = 0;
  std::size_t allowance_;
  const Control* control_ = nullptr;
  std::size_t spendings_ = 0;
};

/// Values for a circuit's inputs, and so for all its gates. An input that was not set is false.
class Assignment {
 public:
  Assignment(const Circuit& circuit, std::span<const std::uint32_t> trueInputs);

  /// Also answers for gates made after the assignment.
  bool operator[](Lit lit) const;

 private:
  const Circuit* circuit_;
  std::vector<bool> inputs_;
  mutable std::vector<bool> values_;  ///< Of the first gates; extended on demand.
};

}  // namespace specimen
