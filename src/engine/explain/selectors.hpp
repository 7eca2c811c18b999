#pragma once

#include <map>
#include <memory>

#include "engine/deepening.hpp"
#include "engine/explain/core.hpp"

namespace specimen {

/// One grounding in which requirements can be switched on or off.
class Selectors {
 public:
  struct Plan {
    Relaxation relaxation;    ///< The space is built from what it keeps, which is always required.
    Requirements selectable;  ///< Some of those that it drops.
    Premises premises;
    std::size_t unrolling = firstUnrolling;
    Effort effort = anyEffort;  ///< For each check.
    bool mayBeLarge = false;    ///< If not, a space is refused that would take long to ground.
    /// Whether to leave out the invariants that are costly to ground. Then a solution may break them.
    bool skipsCostly = false;
    /// Whether no check has a further goal and no solution is shown, so that Strings may be taken in a fixed order.
    bool onlyDecides = false;
    std::span<const Term> terms;  ///< What further goals may read, if not only what the invariants do.
  };
  /// Null if the space is too large.
  static std::unique_ptr<Selectors> open(const Demands& demands, Plan plan, const SearchOptions& options);
  Selectors(const Demands& demands, Plan plan, const ClassCounts& newObjects, const SearchOptions& options);

  /// With the selectable ones among `kept` on, and with a further goal, which must outlive this and see the names of
  /// no other objects than the invariants do. On None or NoneInGuess, leaves of those only the ones that the solver
  /// needed.
  Answer check(Requirements& kept, const Expr* goal = nullptr);
  /// If there is no solution, leaves of the selectable requirements and of the goals a minimal set without one.
  bool shrink(Requirements& kept, std::vector<const Expr*>& goals);
  /// Like the first, for the switches of loosened expressions.
  Answer check(std::vector<const Expr*>& kept);

  /// After Found: makes the solution fit to be read.
  void polishSolution();
  const Attempt& attempt() const { return attempt_; }
  const Requirements& skipped() const { return skipped_; }

 private:
  template <class Items, class SelectorOf>
  Answer check(Items& kept, Lit goal, const SelectorOf& selectorOf);

  Plan plan_;
  Attempt attempt_;
  std::map<Requirement, Lit> selectors_;
  Requirements skipped_;
  std::vector<Lit> assumptions_;  ///< Of the last check.
};

}  // namespace specimen
