#pragma once

#include <map>

#include "engine/attempt.hpp"
#include "engine/strategies/class_slice.hpp"

namespace specimen {

/// A slice, grounded once for many checks. What is cut off counts as broken, so that a conflict names it. Hence a
/// solution is an object model, and a conflict is only a hint: what to prove, or else how to widen the slice.
class SliceAttempt {
 public:
  struct Limits {
    std::size_t unrolling = 0;
    std::size_t grounding = 0;  ///< For the requirements, and again for each goal.
    Effort effort = 0;          ///< For each check.
  };

  /// The requirements that `relaxation` keeps must be among those of each check. Throws LimitReached.
  SliceAttempt(const Demands& demands, Relaxation relaxation, const ClassSlice& slice, Limits limits,
               const Table<ClassId, bool>& namesMatter, const SearchOptions& options);

  /// Where the expression is true. It must outlive this. Throws LimitReached.
  Lit literalOf(const Expr& goal);
  /// Found, OutOfBudget or NoneInGuess. The last leaves only those of `kept` that the solver needed.
  Answer check(Requirements& kept, const std::vector<Lit>& goals);
  /// Leaves out of a conflict what it does not need. Says whether it was shown that the rest is needed.
  bool shrink(Requirements& conflict, const std::vector<Lit>& goals);
  /// After Found: makes the solution fit to be read, as far as the effort allows.
  void polishSolution(Effort effort);

  Attempt& attempt() { return attempt_; }
  /// What grounding and the checks have cost so far.
  Effort spent() const { return spent_; }

 private:
  Relaxation relaxation_;
  Limits limits_;
  Attempt attempt_;
  std::map<Requirement, Lit> literals_;  ///< Of those that can be broken in the slice.
  std::vector<Lit> assumptions_;         ///< Of the last check.
  Effort spent_ = 0;
};

}  // namespace specimen
