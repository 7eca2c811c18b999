#pragma once

#include "engine/model_copy.hpp"
#include "engine/outcome.hpp"
#include "jobs/transformation/transformation.hpp"
#include "logic/solver.hpp"

namespace specimen {

enum class Purpose {
  Decide,
  FindCounterexample,  ///< There are larger sources, so the question stays open anyway, and is worth less effort.
};

/// The space of the sources and completions that fit the guesses, on which questions about every source are asked.
class AllPairs {
 public:
  /// Throws LimitReached.
  AllPairs(const Transformation& transformation, Purpose purpose, const Room& room, const SearchOptions& options);

  const Transformation& transformation() const { return transformation_; }
  Purpose purpose() const { return purpose_; }
  const Sides& sides() const { return transformation_.sides; }
  const SearchOptions& options() const { return options_; }
  const ModelCopy::Setting& setting() const { return setting_; }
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

  /// Solves with the assumptions and as many of the soft constraints as a few tries allow, the earlier ones first.
  /// Throws LimitReached if the solver cannot tell.
  std::optional<Assignment> solvePreferring(Solver& solver, const std::vector<Lit>& assumptions,
                                            std::vector<Lit> soft) const;
  /// After no solution: throws LimitReached if the unrolling, or a value that the space lacks, may be the reason.
  void requireNothingLeftOut(Solver& solver, Lit cutOff) const;

 private:
  Effort effortPerCheck() const;
  ModelCopy::Setting makeSetting() const;

  const Transformation& transformation_;
  Purpose purpose_;
  const SearchOptions& options_;
  Problem problem_;
  Demands demands_;
  ModelCopy::Setting setting_;
  std::vector<Requirement> sourceRules_;
  std::vector<Requirement> completionRules_;
};

}  // namespace specimen
