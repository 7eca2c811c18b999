#pragma once

#include <deque>
#include <optional>

#include "engine/deepening.hpp"
#include "engine/explain/selectors.hpp"
#include "engine/reason.hpp"
#include "engine/strategies/slice_attempt.hpp"
#include "eval/evaluator.hpp"

namespace specimen {

/// Is there an object model in which the goal is true?
struct Question {
  std::shared_ptr<const Term> goal;
  Requirements setAside;  ///< What it need not meet.
  /// A ClassMin or LinkMin that says the same as the goal if it is 1. Counting can reason about that.
  std::optional<Requirement> asMinimum;
  bool wantsExample = false;
  bool wantsReason = true;
  /// False if the goal is not made of the invariants' expressions, and so may see names that they do not.
  bool isFromModel = true;
  /// The class whose objects it is about, if there is one. A large model is first searched around that.
  std::optional<ClassId> subject;
};

struct Reply {
  Answer answer = Answer::OutOfBudget;
  /// If wanted: with Found, also if that is only the wider answer.
  std::optional<ObjectModel> example;
  Reason reason;  ///< With None.
  /// With None: the answer without the maxes and domains. Anything but None means that it may be their doing.
  Answer wider = Answer::None;
};

/// Answers many questions about one problem. Most are answered by an object model that an earlier one found, or in a
/// small space that is grounded once for many: a slice around their subject or, in a small model, one with all classes.
class QueryBatch {
 public:
  enum class Depth { Quick, Thorough };

  QueryBatch(const Demands& demands, const SearchOptions& options);

  /// The object model must be valid.
  /// If it `isSmallest` for what it shows, the spaces grow to hold it.
  void addExample(ObjectModel objects, bool isSmallest);
  /// Throws Stopped.
  Reply ask(const Question& question, Depth depth);
  /// Whether an object of exactly this class and its required partners can meet the requirements and make the goal
  /// true. False says nothing, but true spares a proof that would fail slowly.
  bool hasPlainExample(ClassId cls, Requirements requirements, const std::shared_ptr<const Term>& goal);

 private:
  struct Example {
    ObjectModel objects;
    Evaluator evaluator;

    Example(ObjectModel valid, const Control& control) : objects(std::move(valid)), evaluator(objects, control) {}
  };
  struct SharedSpace {
    ClassCounts newObjects;
    bool isWhole = false;
    std::size_t unrolling = firstUnrolling;
    bool isTried = false;
    int failures = 0;
    std::unique_ptr<Selectors> selectors;
  };
  class SingleQuery;

  void planSpaces();
  void makeRoomFor(const ObjectModel& example);
  Selectors* open(SharedSpace& space);
  Relaxation withoutRules() const;
  SliceAttempt& open(const ClassSlice& slice);

  const Demands& demands_;
  const SearchOptions& options_;
  std::deque<Example> examples_;
  std::vector<SharedSpace> spaces_;
  bool isLarge_ = false;
  PartnerNeeds needs_;
  Table<ClassId, bool> namesMatter_;
  std::map<ClassId, ClassSlice> slices_;  ///< By subject: the one in which it has had an object.
  /// Only the last is kept, since a solver takes megabytes, and questions about one class follow each other.
  std::optional<ClassSlice> openSlice_;
  std::unique_ptr<SliceAttempt> sliceAttempt_;
  std::vector<std::shared_ptr<const Term>> goals_;  ///< The groundings remember expressions by their address.
};

}  // namespace specimen
