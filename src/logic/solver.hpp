#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/control.hpp"
#include "logic/circuit.hpp"

namespace specimen {

/// Solver work in Z3's resource units, which do not depend on the machine or its load.
using Effort = std::uint64_t;
inline constexpr Effort anyEffort = ~Effort{0};

enum class Verdict { Satisfiable, Unsatisfiable, OutOfBudget };

/// One incremental Z3 solver over a circuit. It sees only the gates that requirements and assumptions reach.
class Solver {
 public:
  Solver(const Circuit& circuit, std::uint32_t seed, const Control& control);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  void require(Lit lit);
  void requireAny(std::span<const Lit> lits);
  /// Takes the work done off `budget`. Throws Stopped.
  Verdict check(std::span<const Lit> assumptions, Effort& budget);

  /// After Satisfiable: the inputs that the solution sets.
  std::vector<std::uint32_t> trueInputs() const;
  /// After Unsatisfiable: assumptions that suffice for the contradiction, in the order given.
  const std::vector<Lit>& core() const;

  std::size_t clauseCount() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
