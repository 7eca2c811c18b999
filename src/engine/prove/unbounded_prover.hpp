#pragma once

#include <deque>
#include <map>

#include "engine/refutation.hpp"

namespace specimen {

class Selectors;

/// Proves that a search has nothing more to find at any size. It takes one combination of the terms' values at a time,
/// and first asks a small space which few requirements rule that out: unfolding those alone is far cheaper, and if
/// they need only more objects, it shows which.
class UnboundedProver {
 public:
  UnboundedProver(const Demands& demands, const Relaxation& relaxation, std::span<const Term> terms,
                  const SearchOptions& options);

  void require(Expr condition) { conditions_.push_back(&goals_.emplace_back(std::move(condition))); }
  void forgetConditions() { conditions_.clear(); }
  void exclude(Combination combination) { excluded_.push_back(std::move(combination)); }

  struct Progress {
    bool isProved = false;
    std::vector<Combination> impossible;  ///< Those that were proved so now.
    std::vector<const Expr*> openGoals;   ///< Those of the combination that was not.
    ClassCounts likelyCounts;             ///< May be empty.
  };

  /// `refuted`, if given, is a number of new objects with which there is no solution. Repeats no work.
  Progress prove(const ClassCounts* refuted, ProofEffort effort);

 private:
  bool findOpenCombination(Combination& combination, std::size_t term,
                           const std::vector<const Combination*>& fitting) const;
  std::vector<const Expr*> goalsFor(const Combination& combination);
  const Expr* hasValue(std::size_t term, const Value& value);
  std::optional<Refutation> coreOf(Refutation whole, const ClassCounts& refuted, std::unique_ptr<Selectors>& space);
  void splitInvariants(Refutation& refutation);
  void widen(const Refutation& core, const ClassCounts& refuted, ClassCounts& counts) const;
  bool stands(const Refutation& refutation, ProofEffort effort, Progress& progress);

  const Demands& demands_;
  const Relaxation& relaxation_;
  std::span<const Term> terms_;
  const SearchOptions& options_;
  std::vector<std::vector<Value>> possible_;  ///< By term. Empty for one with endlessly many values.
  std::deque<Expr> goals_;
  std::vector<const Expr*> conditions_;
  std::map<std::pair<std::size_t, Value>, const Expr*> hasValue_;
  std::map<std::size_t, const Expr*> avoids_;  ///< By the place of an excluded combination.
  std::map<InvariantId, std::vector<Expr>> conjuncts_;
  std::vector<Combination> excluded_;
  std::map<std::vector<const Expr*>, std::vector<Refutation>> unprovedCores_;  ///< By the goals of their combination.
  std::map<std::pair<Requirements, std::vector<const Expr*>>, ProofEffort> failed_;
};

}  // namespace specimen
