#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/outcome.hpp"
#include "eval/violations.hpp"
#include "model/objects/object_model.hpp"

/// What `validate` finds out.
namespace specimen {

enum class Direction { Forward, Backward };

/// How many completions an object model has that differ on the other side by more than names.
enum class Completions {
  Undecided,
  None,
  One,
  Several,
  OneFound,  ///< No other is as small, give or take `spareObjects`. Larger ones were not ruled out.
};

/// What became of a source that an implementation was given.
enum class RunVerdict { NotRun, Undecided, Right, Wrong, Failed };

struct SourceCase {
  enum class Origin { Terms, File, Counterexample, Shrunk };

  Origin origin = Origin::Terms;
  std::string name;  ///< Of its file, or else "case3".
  Direction direction =
      Direction::Forward;  ///< Backward for a counterexample to the way back, whose `source` is a target.
  ObjectModel source;
  std::vector<Value> values;        ///< One a term, if it comes from terms.
  std::optional<ObjectModel> pair;  ///< With a smallest completion.
  Completions forward = Completions::Undecided;
  Completions backward = Completions::Undecided;
  RunVerdict run = RunVerdict::NotRun;
};

enum class DifferenceKind { SurplusObjects, OtherObjects, RepeatedValue, FreeAttribute, MovableLink, FreeOrder };

/// One way in which two completions differ.
struct Difference {
  DifferenceKind kind = DifferenceKind::SurplusObjects;
  std::string subject;  ///< A class, "Class.attribute" or an association.
  /// The completed side of the two. Objects with the same id have the same name.
  ObjectModel one;
  ObjectModel other;
  std::vector<std::size_t> cases;  ///< The first is that of the example.
};

/// A bound that stands in the way of a completion.
struct TightBound {
  Cause bound;
  std::string needed;  ///< The value with which there is one, or empty for a domain.
};

/// One run of an implementation.
struct Execution {
  enum class Failure { None, ExitCode, Signal, Timeout, NoOutput, Unreadable };

  Failure failure = Failure::None;
  std::string problem;  ///< The failure in words, which follow "the command": "exited with code 1".
  std::string details;  ///< The end of what it printed, or why its output cannot be read.
  std::string output;   ///< The file that it wrote.
};

/// How an implementation goes wrong on one source.
struct Misbehaviour {
  Execution execution;
  std::optional<std::size_t> shrunkFrom;  ///< A case.

  // The rest is for an output that could be read.
  /// The source and the output, with the correspondence that the nearest right target would have.
  std::optional<ObjectModel> pair;
  std::vector<Violation> violations;  ///< In that pair.
  /// A right target that the fewest changes make of the output, under the same ids. Empty if none was found.
  std::optional<ObjectModel> nearest;
};

enum class FindingKind { NoCompletion, Ambiguous, TermsDiffer, WrongOutput, CommandFailed };

struct Finding {
  FindingKind kind = FindingKind::NoCompletion;
  Direction direction = Direction::Forward;
  std::vector<std::size_t> cases;  ///< The first is the one that the rest describes.

  Conflict conflict;
  bool forAnyNumber = false;  ///< That there is no completion rests on no bound of the user's.
  /// Whether there is a completion in wider bounds, and which must give way for it.
  Status inWiderBounds = Status::Unknown;
  std::vector<TightBound> tightBounds;

  std::vector<Difference> differences;

  std::vector<std::string> terms;  ///< A source term and a target term that were declared to correspond.
  std::vector<Value> values;       ///< Theirs in the case.

  Misbehaviour misbehaviour;
};

/// What is known of one question about all the sources in the bounds.
struct Decision {
  FindingKind question = FindingKind::NoCompletion;
  Direction direction = Direction::Forward;
  bool holds = false;                         ///< No source has the fault.
  std::optional<std::size_t> counterexample;  ///< A case.
  std::string undecided;                      ///< Why neither is known.
};

/// How the classes of the source terms and those of the target terms go together, over all the sources in the bounds.
struct ClassMapping {
  using Values = std::vector<Value>;
  struct Row {
    Values source;
    std::vector<Values> targets;

    friend bool operator==(const Row&, const Row&) = default;
  };
  /// The value of one source term settles that of a target term.
  struct Dependency {
    std::size_t targetTerm = 0;
    std::size_t sourceTerm = 0;
    bool isEqual = false;
  };

  std::vector<Row> rows;
  /// These are filled in only if the rows are complete.
  std::vector<Values> unreached;
  std::vector<Dependency> dependencies;
  bool isComplete = false;
  bool forAnyNumber = false;  ///< That they are complete rests on no bound of the user's.
};

/// A given test that is no well-formed source.
struct IllFormedTest {
  std::string name;
  Cause broken;
};

struct Validation {
  std::vector<Term> terms;  ///< Those that the cases come from.
  bool termsAreDerived = false;
  Outcome sources;  ///< Of the search for the cases.
  std::vector<SourceCase> cases;
  std::vector<IllFormedTest> illFormed;
  std::vector<Finding> findings;
  std::vector<Decision> decisions;
  std::optional<ClassMapping> mapping;
  std::string undecided;  ///< Why the work ended early, or left a question open that could be a fault.
};

}  // namespace specimen
