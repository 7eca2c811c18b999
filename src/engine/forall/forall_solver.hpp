#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>

#include "engine/outcome.hpp"
#include "logic/solver.hpp"

namespace specimen {

/// How many gates and variables a circuit has at some time.
struct CircuitMark {
  std::uint32_t gates = 0;
  std::uint32_t variables = 0;

  static CircuitMark of(const Circuit& circuit);
};

/// The inputs and variables that were made between two times.
struct BoundVariables {
  CircuitMark first;
  CircuitMark end;
  std::vector<Lit> inputs;  ///< Ascending.

  static BoundVariables since(const Circuit& circuit, CircuitMark first);
  bool hasVariable(std::uint32_t number) const { return first.variables <= number && number < end.variables; }
};

/// A formula together with the unknowns that are its own, which are the latest that it has.
struct Quantified {
  Lit formula;
  BoundVariables own;
};

/// That no values of some unknowns make a formula true.
struct Forall {
  Lit where;  ///< It binds only where this holds.
  Quantified forbidden;
  /// Values do not count if some values of its further unknowns make this true.
  Quantified exception;
  /// Foralls of one family have unknowns of the same meaning, so values that refute one are worth trying on all.
  std::size_t family = 0;
};

/// A solver that also takes universal constraints. It solves without them, looks for values that refute a universal
/// constraint in the solution, rules those out, and tries again.
class ForallSolver {
 public:
  ForallSolver(Circuit& circuit, const SearchOptions& options);
  ForallSolver(const ForallSolver&) = delete;
  ForallSolver& operator=(const ForallSolver&) = delete;
  ~ForallSolver();

  Circuit& circuit() { return circuit_; }
  void require(Lit lit);
  void requireForall(Forall forall);
  /// How much work one call of `solve` may take, if it needs the theories and if it does not.
  void limitTheoriesTo(Effort effort) { effortWithTheories_ = effort; }
  void limitSatTo(Effort effort) { effortWithSat_ = effort; }

  /// Keeps the last solution unless it finds one.
  Verdict check(std::span<const Lit> assumptions, Effort& budget);
  /// The same without a budget. Throws LimitReached past its limits, or if the theories cannot decide it.
  bool solve(std::span<const Lit> assumptions);
  /// After all soft constraints: gives the solution numbers that a person would rather write.
  void makeValuesPlain(std::span<const Lit> assumptions);

  const Assignment& solution() const { return *solution_; }

 private:
  /// Of a universal constraint's own unknowns, in their order.
  struct Values {
    std::vector<bool> inputs;
    Valuation variables;

    bool operator==(const Values&) const = default;
  };
  using Family = std::tuple<std::size_t, std::size_t, std::vector<Sort>>;

  Family familyOf(const Forall& forall) const;
  /// Satisfiable, with the values, if there are some that refute the universal constraint.
  Verdict refute(const Forall& forall, const Assignment& candidate, Effort& budget, Values& values);
  /// `counts` is the forbidden formula without the exception, perhaps with terms for some of its variables.
  void ruleOut(const Forall& forall, Lit counts, const Values& values);
  void ruleOut(const Forall& forall, const Values& values);
  /// Rules the values out as they follow from the candidate. False if they are no more than constants.
  bool ruleOutAsTerms(const Forall& forall, const Assignment& candidate, const Values& values);
  void learn(const Forall& forall, const Assignment& candidate, Values values);

  Circuit& circuit_;
  const SearchOptions& options_;
  Effort effortWithTheories_;
  Effort effortWithSat_ = anyEffort;
  Solver solver_;
  std::optional<Assignment> solution_;
  std::vector<Forall> foralls_;
  std::map<Family, std::vector<Values>> refutations_;
  std::unique_ptr<ForallSolver> verifier_;
  bool needsTheories_ = false;
};

}  // namespace specimen
