#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/reason.hpp"
#include "ground/space/problem.hpp"

namespace specimen {

/// The most important first.
enum class FlawKind { Contradiction, DeadClass, DeadAssociation, Undefined, Vacuous, Redundant };

struct Flaw {
  FlawKind kind = FlawKind::Contradiction;
  std::string name;  ///< Of the class, association or invariant; of a contradiction, those of its causes.
  Span span;         ///< Where that is declared or, if it is undefined, the navigation.
  std::optional<Reason> reason;
  std::vector<std::string> deadClasses;  ///< In place of a reason: the dead classes from which it follows.
  std::optional<ObjectModel> example;
  std::vector<std::string> violators;  ///< In the example.
};

/// Whether a property follows from the model.
struct Implication {
  Span property;
  std::optional<bool> follows;  ///< Empty if that is undecided.
  std::optional<Reason> reason;
  std::optional<ObjectModel> counterexample;
};

struct Analysis {
  /// A check that was begun or planned, and has no answer.
  struct Open {
    FlawKind kind = FlawKind::Contradiction;
    std::string name;

    friend bool operator==(const Open&, const Open&) = default;
  };

  Status status = Status::Unknown;
  bool forAnyNumber = false;  ///< If unsatisfiable: whatever the bounds are.
  std::vector<Flaw> flaws;    ///< By kind, and then by their place in the model.
  /// If unsatisfiable: sets of which any one, if dropped, leaves an object model. Smallest first.
  std::vector<std::vector<Cause>> repairs;
  bool hasAllConflicts = true;
  std::vector<Implication> implications;
  /// Invariants that nothing within the bounds can violate, though the rest of the model does not imply them.
  std::vector<Flaw> unchallenged;
  std::vector<Open> open;
  std::string undecided;  ///< Why the analysis may have missed a contradiction, something dead or an implication.

  /// Whether there is a contradiction, or a dead class or association.
  bool isFaulty() const { return !flaws.empty() && flaws.front().kind <= FlawKind::DeadAssociation; }
};

/// `properties` are Boolean. What was found is kept when the work is stopped.
Analysis analyze(const Problem& problem, std::span<const Term> properties, const SearchOptions& options);

}  // namespace specimen
