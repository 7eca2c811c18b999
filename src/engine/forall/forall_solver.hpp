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
struct OwnUnknowns {
  CircuitMark first;
  CircuitMark end;
  std::vector<Lit> inputs;  ///< Ascending.

  static OwnUnknowns since(const Circuit& circuit, CircuitMark first);
  bool hasVariable(std::uint32_t number) const { return first.variables <= number && number < end.variables; }
};

/// A formula together with the unknowns that are its own, which are the latest that it has.
struct Quantified {
  Lit formula;
  OwnUnknowns own;
};

/// That no values of some unknowns make a formula true.
struct Forall {
  Lit where;  ///< It binds only where this holds.
  Quantified denied;
  /// Values do not count if some values of its further unknowns make this true.
  Quantified excuse;
  /// Foralls of one family have unknowns of the same meaning, so values that refute one are worth trying on all.
  std::size_t family = 0;
};

/// How much work one question to `Prover::solve` may take. With endlessly many values, it need not come to an end.
struct Patience {
  Effort withTheories = 40'000'000;
  Effort otherwise = anyEffort;
};

/// A solver that also takes universal constraints. It solves without them, looks for values that refute a universal
/// constraint in the solution, rules those out, and tries again.
class Prover {
 public:
  Prover(Circuit& circuit, const SearchOptions& options, Patience patience = {});
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  void require(Lit lit);
  void deny(Forall forall);
  void limitTheoriesTo(Effort effort) { patience_.withTheories = effort; }

  /// Keeps the last solution unless it finds one.
  Verdict check(std::span<const Lit> assumptions, Effort& budget);
  /// The same without a budget. Throws LimitReached if its patience ends, or the theories cannot decide it.
  bool solve(std::span<const Lit> assumptions);
  /// After a solution under `assumptions`: grants each soft constraint in turn if that takes little work, and assumes
  /// it.
  void prefer(std::span<const Lit> soft, std::vector<Lit>& assumptions);
  /// Likewise makes as few of the literals true as can be.
  void minimise(std::span<const Lit> counted, std::vector<Lit>& assumptions);
  /// Last of all: gives the solution numbers that a person would rather write.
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
  /// `counts` is the denied formula without the excuse, perhaps with terms for some of its variables.
  void ruleOut(const Forall& forall, Lit counts, const Values& values);
  void ruleOut(const Forall& forall, const Values& values);
  /// Rules the values out as they follow from the candidate. False if they are no more than constants.
  bool ruleOutAsTerms(const Forall& forall, const Assignment& candidate, const Values& values);
  void learn(const Forall& forall, const Assignment& candidate, Values values);

  Circuit& circuit_;
  const SearchOptions& options_;
  Patience patience_;
  Solver solver_;
  std::optional<Assignment> solution_;
  std::vector<Forall> foralls_;
  std::map<Family, std::vector<Values>> refutations_;
  std::unique_ptr<Prover> opponent_;
  bool needsTheories_ = false;
};

}  // namespace specimen
