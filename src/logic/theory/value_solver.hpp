#pragma once

#include <map>
#include <vector>

#include "logic/circuit.hpp"
#include "logic/theory/slice_solver.hpp"

namespace specimen {

/// Finds values that give atoms the truth that was chosen for them. It computes the variables that an equation
/// defines, and solves each connected slice of the rest alone, alike slices only once.
class ValueSolver {
 public:
  /// Atoms that cannot hold together under the choices of the structure, or of which that could not be decided.
  struct Failure {
    std::vector<Lit> atoms;
    bool isProved = true;
  };

  ValueSolver(const Circuit& circuit, Z3Session& session) : circuit_(circuit), session_(session) {}

  /// `values` has a first guess, and afterwards the solution if there is no failure.
  std::vector<Failure> solve(const Assignment& structure, std::span<const Lit> atoms, Valuation& values,
                             Effort& budget);
  /// Plainer values than those of a solution, in which the atoms hold too.
  Valuation plainValues(const Assignment& solution, std::span<const Lit> atoms);

 private:
  struct Solved {
    Verdict verdict = Verdict::OutOfBudget;
    Valuation values;
    std::vector<std::vector<std::size_t>> cores;
  };

  /// The cores are by place in the slice.
  Solved solveSlice(const Terms& terms, std::span<const Assertion> slice, Valuation& values, Effort& budget);

  const Circuit& circuit_;
  Z3Session& session_;
  Terms canonical_;  ///< Those of the slices, with their variables numbered in the order in which they occur.
  std::map<std::vector<Assertion>, Solved> solved_;
};

}  // namespace specimen
