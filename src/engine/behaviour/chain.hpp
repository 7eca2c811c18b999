#pragma once

#include <deque>

#include "engine/behaviour/effect_choice.hpp"
#include "engine/behaviour/find_traces.hpp"
#include "engine/deepening.hpp"
#include "ground/behaviour/arguments.hpp"
#include "model/objects/trace.hpp"

namespace specimen {

/// One operation at one step.
struct CallOption {
  OperationId operation;
  Lit isPicked;  ///< It implies that the arguments are valid.
  OpenArguments arguments;
  Lit isAccepted;
  Lit lacksRoom;
  Lit fails;  ///< The body does, or a check at its end.
  Lit ends;   ///< It is picked and accepted, and leads to the next state, which may be invalid.
  std::optional<EffectChoice> choice;  ///< Of an operation without a body.
};

struct SymbolicStep {
  std::shared_ptr<Snapshot> before;
  std::shared_ptr<Snapshot> after;
  std::vector<CallOption> options;  ///< Exactly one is picked where `isCall` holds.
  Lit isCall;
  Lit isValidAfter;
  Lit succeeds;  ///< The call has an effect, and the new state is valid and within the bounds.
  Lit cutOff;
  Lit lacksRoom;      ///< The call might succeed if there were room for more objects, which the user allows.
  Lit isOversized;    ///< A call or its effect may have a larger collection than there is room for.
  Lit mayNotBeLeast;  ///< An effect with more new objects may be no greater a change than that of the call.

  /// Nullptr if the operation has no receiver or no arguments here.
  const CallOption* optionFor(OperationId operation) const;
  const CallOption& pickedIn(const Assignment& solution) const {
    return *std::ranges::find_if(options, [&](const CallOption& each) { return solution[each.isPicked]; });
  }
};

/// What a universal constraint is about. With an operation, it names the universal constraint's family.
enum class ForallKind : std::size_t { NoSmallerChange, NoEffect, NoValidEffect, NoArguments, Count };
std::size_t familyOf(ForallKind kind, OperationId operation);

/// What is tried small first, and doubled where that may hide a trace.
struct ChainSize {
  std::size_t unrolling = firstUnrolling;
  std::int64_t roomFactor = 1;  ///< For the new objects of classes without a limit.
  bool listsValues = false;     ///< As in RunContext.

  bool operator==(const ChainSize&) const = default;
};

/// All runs from the problem's given state at once, grounded one step after another. Throws LimitReached.
class Chain {
 public:
  /// No run will have more than `steps` calls.
  Chain(const Problem& problem, std::size_t steps, ChainSize size, Calls calls, const SearchOptions& options);
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  const Problem& problem() const { return problem_; }
  const SearchOptions& options() const { return options_; }
  RunContext& context() { return context_; }
  ForallSolver& solver() { return solver_; }
  const std::vector<OperationId>& operations() const { return operations_; }
  /// After the steps that are committed.
  Snapshot& present() { return *present_; }
  const std::deque<SymbolicStep>& steps() const { return steps_; }

  /// Grounds a step from the present state, and requires nothing of it.
  const SymbolicStep& extend();
  /// Those of which it is cheaply shown that they have no fault at this step.
  std::set<OperationId> soundOperations();
  /// A literal that can be true just where this call without a body is accepted, and the chain has no effect for it.
  Lit lacksEffect(const CallOption& option);
  /// Requires that this step succeeds. False if it cannot.
  bool commit();

  /// The run of the last solution, as the evaluator takes it. Only the last step may have a breach.
  Trace replay(const Fire& fire);
  /// In words, each way in which the user's bounds have left out runs or may have.
  std::vector<std::string> restrictions() const;

 private:
  CallOption groundOption(OperationId operation, OpenArguments arguments, Content& after, Lit& cutOff);
  void openEffect(CallOption& option, const std::vector<Sym>& frame, std::span<const MachineMove> moves);
  /// Of the classes that have a limit, or of those that have none.
  Lit isWithinCapacity(const Snapshot& state, bool ofLimited);
  TraceStep replayStep(const SymbolicStep& step, const ObjectModel& state, const Fire& fire);

  const Problem& problem_;
  const SearchOptions& options_;
  Calls calls_;
  std::vector<OperationId> operations_;
  std::map<OperationId, Footprint> contracts_;
  Footprint footprint_;
  ClassCounts capacity_;
  Circuit circuit_;
  Universe universe_;
  RunContext context_;
  ForallSolver solver_;
  std::shared_ptr<Snapshot> present_;
  std::deque<SymbolicStep> steps_;
  std::set<OperationId> suspects_;  ///< Those that may have a fault in some valid state.
  std::set<ClassId> crowded_;       ///< Those that a step may fill beyond their capacity.
};

}  // namespace specimen
