#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "eval/statements/contracts.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

/// A call broke its contract, and its statement was given up.
class BrokenContract : public InputError {
 public:
  BrokenContract(Diagnostic fault, bool harmless) : InputError({std::move(fault)}), isHarmless_(harmless) {}

  /// Whether no operation was under way, so that the next statement can run.
  bool isHarmless() const { return isHarmless_; }

 private:
  bool isHarmless_;
};

/// No single transition of a state machine fits what a call has done.
class UnfitOutcome : public InputError {
 public:
  UnfitOutcome(Span span, std::string message, const StateMachine& machine, ClassId receiver)
      : InputError(span, std::move(message)), machine_(&machine), receiver_(receiver) {}

  const StateMachine& machine() const { return *machine_; }
  ClassId receiver() const { return receiver_; }

 private:
  const StateMachine* machine_;
  ClassId receiver_;
};

/// Runs a script's statements, one at a time, on an object model. What they make has their span as its origin.
/// Throws LimitReached and Stopped.
class Interpreter {
 public:
  /// All three must outlive the interpreter. Faults that USE reports and then goes on from are added to `warnings`.
  Interpreter(ObjectModel& objects, const Control& control, std::vector<Diagnostic>& warnings,
              ContractObserver observer = {});
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  /// Throws InputError if the statement fails or breaks a contract.
  void run(const Statement& statement);
  /// In the present state and frame.
  Value evaluate(const Expr& expr);
  /// Of the present frame: the script's own or, after `openter`, the operation's. Null if never assigned.
  Value variable(Slot slot) const;
  /// The innermost operation that `openter` has entered and `opexit` has not left.
  std::optional<OperationId> openOperation() const;
  void setState(ObjectId id, const StateMachine& machine, std::uint32_t state);
  /// New objects also avoid the names that are taken there. It must outlive the interpreter.
  void avoidNamesOf(const ObjectModel& other);
  /// The shell's `reset`: no objects, no variables and no open operations.
  void reset();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace specimen
