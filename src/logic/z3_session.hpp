#pragma once

#include <z3++.h>

#include "base/system/thread.hpp"
#include "logic/solver.hpp"

namespace specimen {

/// A Z3 context that obeys a Control and counts its work.
class Z3Session {
 public:
  explicit Z3Session(const Control& control);

  z3::context& context() { return context_; }
  /// What every solver of this context must be given.
  z3::params parameters();
  /// Z3's SMT core alone. Its tactics would choose by the clock, and so not repeatably.
  z3::solver theorySolver(std::uint32_t seed, bool isLinear);

  /// Takes the work done off `budget`.
  Verdict check(z3::solver& solver, const z3::expr_vector& assumptions, Effort& budget);

  /// Runs calls to Z3, whose own exception stands for an interrupt, a lack of memory and a fault alike.
  template <class Calls>
  auto guarded(const Calls& calls) const {
    try {
      return calls();
    } catch (const z3::exception& failure) {
      rethrow(failure);
    }
  }

 private:
  [[noreturn]] void rethrow(const z3::exception& failure) const;

  const Control& control_;
  z3::context context_;
  Thread watchdog_;  ///< Z3 cannot poll the control itself.
};

}  // namespace specimen
