#pragma once

#include <map>

#include "engine/attempt.hpp"
#include "engine/forall/forall_solver.hpp"
#include "ground/behaviour/any_state.hpp"
#include "ground/behaviour/arguments.hpp"
#include "model/objects/trace.hpp"

namespace specimen {

/// A valid state, and perhaps one call in it, that tells a variant from the original.
struct StepWitness {
  ObjectModel state;
  std::optional<Call> call;  ///< Empty if the variant finds the state invalid.
};

/// One step from any valid state within the bounds, grounded once for any number of variants of the model. Of an
/// operation without a body it compares only which calls are accepted. Throws LimitReached.
class StepMiter {
 public:
  /// No class has more than its `mostObjects`, whatever the bounds allow.
  StepMiter(const Problem& problem, const ClassCounts& mostObjects, std::size_t unrolling,
            const SearchOptions& options);
  StepMiter(const StepMiter&) = delete;
  StepMiter& operator=(const StepMiter&) = delete;

  /// Whether it leaves out nothing but states with more objects.
  bool coversValues() const { return coversValues_; }

  /// `variant` has the same declarations as the model. If `changed` is set, all other operations are the same too.
  /// It answers None only if it leaves out no state or argument that the bounds allow.
  /// Found sets the witness, in which the original has no fault unless every witness has one.
  Answer compare(const Model& variant, std::optional<OperationId> changed, Effort budget,
                 std::optional<StepWitness>& witness);

 private:
  /// What one model makes of a call.
  struct Response {
    Lit isAccepted;
    Lit succeeds;
    Lit lacksRoom;
    Lit cutOff;
    std::optional<Content> after;
    Sym result;
  };
  struct Round {
    OperationId operation;
    OpenArguments arguments;
    Response original;
  };

  Response respond(RunContext& context, const std::shared_ptr<Snapshot>& state, OperationId operation,
                   const OpenArguments& arguments) const;
  const Round& roundOf(OperationId operation);
  Lit differs(const Response& one, const Response& other);
  StepWitness polished(const Round* round, Lit isWitness);

  ClassCounts counts_;
  Circuit circuit_;
  Universe universe_;
  RunContext context_;
  OpenState open_;
  std::int64_t firstRank_;
  std::shared_ptr<Snapshot> state_;
  ForallSolver solver_;
  Lit validityIsCutOff_;
  bool coversValues_;
  bool isComplete_;
  std::map<OperationId, Round> rounds_;
};

}  // namespace specimen
