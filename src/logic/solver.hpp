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
///
/// Without atoms it is a SAT solver. With them it chooses the structure and the truth of the atoms under their
/// Abstraction, has a ValueSolver find values for that choice, and learns a clause from each conflict among them.
class Solver {
 public:
  Solver(const Circuit& circuit, std::uint32_t seed, const Control& control);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  void require(Lit lit);
  /// For a circuit without atoms.
  void requireAny(std::span<const Lit> lits);
  /// Takes the work done off `budget`. Values that the theories cannot decide count as OutOfBudget, whatever the
  /// budget. Throws Stopped.
  Verdict check(std::span<const Lit> assumptions, Effort& budget);

  /// After Satisfiable: the inputs that the solution sets.
  std::vector<std::uint32_t> trueInputs() const;
  /// After Satisfiable.
  Assignment solution() const;
  /// A solution that also meets `kept`, with values that a person would rather write, as far as both stay true.
  Assignment withPlainValues(const Assignment& solution, std::span<const Lit> kept);
  /// After Unsatisfiable: assumptions that suffice for the contradiction, in the order given.
  const std::vector<Lit>& core() const;

  std::size_t clauseCount() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
