#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/outcome.hpp"
#include "ground/grounder.hpp"
#include "logic/solver.hpp"

namespace specimen {

enum class Answer {
  Found,
  None,
  NoneInGuess,  ///< There is none in a space that rests on a guess, which proves nothing.
  OutOfBudget,
  TooShallow,  ///< There is no solution within what was unrolled, but there may be one past it.
};

/// How many times as long a collection may be, if its size is a guess.
inline std::int64_t growthFor(std::size_t unrolling) {
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(unrolling) / 2);
}

/// One space, grounded once, with one incremental solver.
class Attempt {
 public:
  /// Requires nothing yet but that the object model is well formed. `allowance` limits the work of grounding.
  Attempt(const Demands& demands, const Relaxation& relaxation, Space space, std::size_t unrolling,
          std::size_t allowance, const SearchOptions& options);

  Circuit& circuit() { return circuit_; }
  Grounder& grounder() { return grounder_; }
  const SymbolicModel& objects() const { return objects_; }

  /// Where the requirement holds, or would be cut off.
  Lit literalOf(const Requirement& requirement);
  /// The value of an expression without free variables. No solution cuts it off.
  const Unrolled<Sym>& valueOf(const Expr& expr);
  /// Lets `valueOf` give any value of `domain` for the expression, which relaxes whatever reads it.
  void abstractTerm(const Expr& expr, const Domain& domain);
  /// What `abstractTerm` has required so far.
  Lit abstractionsAreValid() const { return abstractionsAreValid_; }
  /// Grounds an expression that has an abstraction, and ties the two together. Returns what it required for that.
  Lit settle(const Expr& expr);
  void require(Lit lit);
  /// Whether what is required is false on its face.
  bool isRefuted() const { return isRefuted_; }
  /// Keeps to one of most sets of object models that differ only in the names of new objects.
  void breakSymmetry(const Table<ClassId, bool>& namesMatter);

  /// Looks for any solution, skipping those that symmetry breaking rules out.
  Answer check(std::span<const Lit> assumptions, Effort& budget);
  /// Like `check`, but solves the independent parts of a large formula apart. Empty if there are no such parts. That
  /// is a guess, so it never answers None.
  std::optional<Answer> checkInParts(Effort effortPerPart);
  /// Whether the solution came from this attempt's own solver, which can then improve on it cheaply.
  bool canImprove() const { return solver_ != nullptr; }
  /// Looks for a solution near the last one, which symmetry breaking might rule out. Keeps the last one if it fails.
  Verdict improve(std::vector<Lit> assumptions, Effort& budget);

  /// Gives the last solution numbers that a person would rather write. `kept` holds in it, and goes on holding.
  void makeValuesPlain(std::vector<Lit> kept);
  /// The last that was found.
  const Assignment& solution() const { return *solution_; }
  ObjectModel objectModel() const { return objects_.decode(*solution_); }
  /// After None: assumptions that suffice for it.
  const std::vector<Lit>& core() const { return core_; }

 private:
  Unrolled<Sym> ground(const Expr& expr);
  Verdict solveOnce(std::span<const Lit> assumptions, Effort& budget);

  const SearchOptions& options_;
  Circuit circuit_;
  SymbolicModel objects_;
  Grounder grounder_;
  std::unique_ptr<Solver> solver_;

  std::vector<Lit> unsent_;  ///< Required, but not yet given to the solver.
  bool isRefuted_ = false;
  Lit nothingCutOff_ = always;
  Lit symmetryBroken_ = always;
  Lit abstractionsAreValid_ = always;
  std::map<const Expr*, Unrolled<Sym>> values_;
  std::optional<Assignment> solution_;
  std::vector<Lit> core_;
};

}  // namespace specimen
