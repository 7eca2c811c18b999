#pragma once

#include <map>
#include <memory>
#include <optional>

#include "logic/solver.hpp"
#include "search/outcome.hpp"

namespace specimen {

/// A formula together with the inputs that are its own, which are the latest that it has.
struct Quantified {
  Lit formula;
  std::vector<Lit> inputs;  ///< Ascending.
};

/// That no values of some inputs make a formula true.
struct Denial {
  Lit where;  ///< It binds only where this holds.
  Quantified denied;
  /// Values do not count if some values of its further inputs make this true.
  Quantified excuse;
  /// Denials of one family have inputs of the same meaning, so values that refute one are worth trying on all.
  std::size_t family = 0;
};

/// A solver that also takes denials. It solves without them, looks for values that refute a denial in the solution,
/// rules those out, and tries again.
class Prover {
 public:
  Prover(Circuit& circuit, const SearchOptions& options);
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  void require(Lit lit) { solver_.require(lit); }
  void deny(Denial denial);

  /// Keeps the last solution unless it finds one.
  Verdict check(std::span<const Lit> assumptions, Effort& budget);
  /// The same without a budget.
  bool solve(std::span<const Lit> assumptions);
  /// After a solution under `assumptions`: grants each wish in turn if that takes little work, and assumes it.
  void prefer(std::span<const Lit> wishes, std::vector<Lit>& assumptions);
  /// Likewise makes as few of the literals true as can be.
  void minimise(std::span<const Lit> counted, std::vector<Lit>& assumptions);

  const Assignment& solution() const { return *solution_; }

 private:
  using Values = std::vector<bool>;  ///< Parallel to a denial's inputs.
  using Family = std::pair<std::size_t, std::size_t>;

  static Family familyOf(const Denial& denial) { return {denial.family, denial.denied.inputs.size()}; }
  /// Satisfiable, with the values, if there are some that refute the denial.
  Verdict refute(const Denial& denial, const Assignment& candidate, Effort& budget, Values& values);
  void ruleOut(const Denial& denial, const Values& values);

  Circuit& circuit_;
  const SearchOptions& options_;
  Solver solver_;
  std::optional<Assignment> solution_;
  std::vector<Denial> denials_;
  std::map<Family, std::vector<Values>> refutations_;
  std::unique_ptr<Prover> opponent_;
};

}  // namespace specimen
