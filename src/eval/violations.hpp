#pragma once

#include <string>
#include <vector>

#include "eval/blame.hpp"
#include "eval/evaluator.hpp"

namespace specimen {

enum class ViolationKind { Invariant, Multiplicity, Composition, Subsets, Redefines };

struct Violation {
  ViolationKind kind = ViolationKind::Invariant;
  std::string name;                  ///< "Class::invariant" or "Association::role", for instance.
  Span span;                         ///< Of the rule in the model.
  std::vector<std::string> objects;  ///< Those at fault, by name.
  std::string detail;                ///< In words, where the name does not say it all: "has 0 editor, needs 1..*".
  std::vector<Blame> why;            ///< Of an invariant, where the job asks `blameFor`.
};

/// Everything that makes the object model invalid by USE's `check`: structure first, then invariants.
std::vector<Violation> findViolations(Evaluator& evaluator);

/// One with all the objects at fault, or none.
std::vector<Violation> violationsOf(Evaluator& evaluator, InvariantId invariant);
std::vector<Violation> multiplicityViolations(Evaluator& evaluator, EndId end);
/// The same as if the end had this multiplicity.
std::vector<Violation> violationsOf(Evaluator& evaluator, EndId end, const Multiplicity& multiplicity);
/// Objects at `end` that are missing from an end which it subsets.
std::vector<Violation> subsetViolations(Evaluator& evaluator, EndId end);
/// Objects in stored links at `end` that belong in the links of an association which redefines it.
std::vector<Violation> redefinitionViolations(Evaluator& evaluator, EndId end);
/// Parts that have more than one composite.
std::vector<Violation> sharingViolations(Evaluator& evaluator);
/// Objects that are part of themselves, through compositions alone or also through aggregations.
std::vector<Violation> cycleViolations(Evaluator& evaluator, bool withAggregations);

}  // namespace specimen
