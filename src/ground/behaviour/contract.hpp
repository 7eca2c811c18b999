#pragma once

#include "ground/behaviour/snapshot.hpp"

/// What is checked as a call begins and ends: its conditions, and its receiver's state machines.
namespace specimen {

/// A state machine of an object that may be the receiver, with the transitions among which the call's end chooses.
struct MachineMove {
  ObjectId object;
  std::size_t index = 0;  ///< Among the machines of the object's class.
  const StateMachine* machine = nullptr;
  Lit isUnderWay;
  std::vector<Guarded<const StateMachine::Transition*>> options;
};

struct Admission {
  Lit isAccepted;
  Lit cutOff;
  std::vector<MachineMove> moves;
};

/// `enclosing` are the moves of the calls that have begun and not ended. Their machines ignore this call.
Admission admitCall(const RunContext& context, Snapshot& before, OperationId operation, const std::vector<Sym>& frame,
                    std::span<const MachineMove> enclosing = {});

/// Where the postconditions hold and one transition of each machine fits. Moves the machines in `next`.
Unrolled<Lit> checkReturn(const RunContext& context, const Snapshot& before, const Snapshot& after,
                          OperationId operation, const std::vector<Sym>& frame, std::span<const MachineMove> moves,
                          Content& next);

}  // namespace specimen
