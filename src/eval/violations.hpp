#pragma once

#include <map>
#include <optional>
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

/// Some objects, ascending, or else all.
using Among = std::optional<std::vector<ObjectId>>;

/// Where a state that was valid may have become invalid: the rules, each with the objects to check it for.
struct Suspects {
  std::map<EndId, Among> ends;  ///< Its multiplicity and what it subsets, for the objects at the other end.
  std::vector<ObjectId> parts;  ///< Those that have a new whole.
  std::map<InvariantId, Among> invariants;
  std::map<ClassId, Among> machines;  ///< The invariants of the states of the class's own machines.
};

/// Those of the class and its subclasses, in printed order.
std::vector<ObjectId> instancesAmong(Evaluator& evaluator, ClassId cls, const Among& among);

/// Everything that makes the object model invalid by USE's `check`: structure first, then invariants.
std::vector<Violation> findViolations(Evaluator& evaluator);
/// The same where all but the suspects is known to be valid.
std::vector<Violation> findViolations(Evaluator& evaluator, const Suspects& suspects);

/// One with all the objects at fault, or none.
std::vector<Violation> violationsOf(Evaluator& evaluator, InvariantId invariant, const Among& among = {});
std::vector<Violation> multiplicityViolations(Evaluator& evaluator, EndId end);
/// The same as if the end had this multiplicity.
std::vector<Violation> violationsOf(Evaluator& evaluator, EndId end, const Multiplicity& multiplicity,
                                    const Among& among = {});
/// Objects at `end` that are missing from an end which it subsets.
std::vector<Violation> subsetViolations(Evaluator& evaluator, EndId end);
/// Objects in stored links at `end` that belong in the links of an association which redefines it.
std::vector<Violation> redefinitionViolations(Evaluator& evaluator, EndId end);
/// Parts that have more than one composite.
std::vector<Violation> sharingViolations(Evaluator& evaluator, const Among& among = {});
/// Objects that are part of themselves, through compositions alone or also through aggregations.
std::vector<Violation> cycleViolations(Evaluator& evaluator, bool withAggregations, const Among& among = {});

}  // namespace specimen
