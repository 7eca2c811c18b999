#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/attempt.hpp"

namespace specimen {

/// The whole space, with its invariants and its Boolean and enum terms held back. Until `finish` it is a relaxation:
/// one that is quick to ground, and in which a simple contradiction is not buried under hard constraints that have no
/// part in it.
class LazyWhole {
 public:
  /// Throws LimitReached.
  LazyWhole(const Demands& demands, const Relaxation& relaxation, std::span<const Term> terms, std::size_t unrolling,
            const SearchOptions& options);

  Attempt& attempt() { return attempt_; }

  void requireGoal(Lit goal);

  // In all of these, a no may be for want of effort.
  /// Whether a literal on the term's value contradicts the bounds and multiplicities that the term touches.
  bool rulesOut(const Expr& term, Lit lit);
  bool goalsContradictEachOther();
  /// Whether there is no solution with no invariant, with one cheap invariant, or with all the cheap ones.
  bool refutesWithCheapInvariants();
  /// Whether a costly invariant or term is held back.
  bool sparesWork();
  /// Requires all that was held back.
  void finish();

 private:
  bool isCheap(const std::function<void()>& grounding);
  void settleIfCheap(const Expr& term);
  void groundWhatIsCheap();
  bool refutes(std::span<const Lit> assumptions, Effort budget);
  bool refutesAlone(std::span<const Lit> lits);

  const SearchOptions& options_;
  Attempt attempt_;
  std::vector<Lit> structure_;
  std::vector<Lit> goals_;
  std::vector<Requirement> untried_;
  std::vector<Lit> cheapInvariants_;
  std::vector<Requirement> costlyInvariants_;
  std::vector<const Expr*> untriedTerms_;
  std::map<const Expr*, Lit> ties_;
  std::vector<const Expr*> costlyTerms_;
};

}  // namespace specimen
