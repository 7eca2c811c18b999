#pragma once

#include "jobs/transformation.hpp"
#include "logic/solver.hpp"
#include "search/outcome.hpp"
#include "search/view.hpp"

namespace specimen {

/// The space of all sources and their completions, on which questions about every source are asked.
class AllPairs {
 public:
  /// Throws LimitReached.
  AllPairs(const Transformation& transformation, const Room& room, const SearchOptions& options);

  const Transformation& transformation() const { return transformation_; }
  const Sides& sides() const { return transformation_.sides; }
  const SearchOptions& options() const { return options_; }
  const View::Setting& setting() const { return setting_; }
  /// What a well-formed source meets by itself, with the carriers, and what it meets together with a completion.
  const std::vector<Requirement>& sourceRules() const { return sourceRules_; }
  const std::vector<Requirement>& completionRules() const { return completionRules_; }

  bool isSource(ObjectId slot) const;
  /// `rest`, with the source of `source` in place of its own.
  Content withSource(Content rest, const Content& source) const;
  /// With no other objects than the carriers.
  Content sourceAlone(Content pair) const;
  /// Whether the source has an object, where only such sources count.
  Lit isWorthTesting(Circuit& circuit, const SymbolicModel& objects) const;
  /// Whether the source has fewer objects and links than in the solution.
  Lit isSmaller(Circuit& circuit, const SymbolicModel& objects, const Assignment& solution) const;
  /// For `isSymmetryLeader`: the classes whose slots must stay, as their names matter or they are on that side.
  Table<ClassId, bool> pinnedClasses(std::initializer_list<Side> pinnedSides) const;

 private:
  View::Setting makeSetting() const;

  const Transformation& transformation_;
  const SearchOptions& options_;
  Problem problem_;
  Demands demands_;
  View::Setting setting_;
  std::vector<Requirement> sourceRules_;
  std::vector<Requirement> completionRules_;
};

/// Solves with the assumptions and as many of the wishes as a few tries allow, the earlier ones first.
std::optional<Assignment> solveWishing(const Circuit& circuit, Solver& solver, const std::vector<Lit>& assumptions,
                                       std::vector<Lit> wishes);

/// Throws LimitReached if only the unrolling keeps the assumptions from a solution.
void requireNothingCutOff(Solver& solver, std::vector<Lit> assumptions, Lit cutOff);

}  // namespace specimen
