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
  bool goalsContradictEachOther();
  /// Whether there is no solution with no invariant, with one cheap invariant, or with all the cheap ones.
  bool refutesWithCheapInvariants();
  /// Whether a costly invariant or term is held back.
  bool sparesWork();
  /// Requires all that was held back.
  void finish();

 private:
  bool isCheap(const std::function<void()>& grounding);
  void groundWhatIsCheap();
  bool refutes(std::span<const Lit> assumptions, Effort budget);

  const SearchOptions& options_;
  Attempt attempt_;
  std::vector<Lit> goals_;
  std::vector<Requirement> untried_;
  std::vector<Lit> cheapInvariants_;
  std::vector<Requirement> costlyInvariants_;
  std::vector<const Expr*> untriedTerms_;
  std::vector<const Expr*> costlyTerms_;
};

}  // namespace specimen
