#pragma once

#include <z3++.h>

#include <map>
#include <memory>
#include <vector>

#include "logic/solver.hpp"
#include "logic/term.hpp"

namespace specimen {

class Z3Session;

/// That a Boolean term without choices has this truth.
struct Assertion {
  TermId term;
  bool holds = true;

  friend auto operator<=>(const Assertion&, const Assertion&) = default;
};

bool allHold(const Terms& terms, std::span<const Assertion> assertions, const Valuation& values);

/// Solves a few assertions that share variables, in the theories of numbers and strings. A solution is confirmed by
/// evaluating them, and a contradiction holds for all values.
class SliceSolver {
 public:
  using Pins = std::map<std::uint32_t, Number>;

  SliceSolver(Z3Session& session, const Terms& terms, std::vector<Assertion> assertions);
  SliceSolver(const SliceSolver&) = delete;
  SliceSolver& operator=(const SliceSolver&) = delete;
  ~SliceSolver();

  /// On Satisfiable, changes the slice's variables in `values`. The variables of `pins` must have those values.
  Verdict solve(Valuation& values, Effort& budget, const Pins& pins = {});
  /// After Unsatisfiable without pins: one or more sets of assertions that suffice for it, by their places.
  std::vector<std::vector<std::size_t>> cores(Effort& budget);

 private:
  class Encoding;

  /// Spends no more than `most` of the budget.
  Verdict check(z3::solver& solver, const z3::expr_vector& assumptions, Effort most, Effort& budget);
  bool isSolvedInBits(Valuation& values, Effort& budget);

  Z3Session& session_;
  const Terms& terms_;
  std::vector<Assertion> assertions_;
  std::unique_ptr<Encoding> encoding_;
  std::vector<std::size_t> core_;
};

}  // namespace specimen
