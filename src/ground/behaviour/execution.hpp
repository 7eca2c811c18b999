#pragma once

#include <memory>

#include "ground/behaviour/contract.hpp"
#include "ground/behaviour/edits.hpp"

namespace specimen {

/// What an accepted call with a body does. At most one of the literals holds: that of the first thing to go wrong.
struct Executed {
  Content after;
  Sym result;
  Lit fails;      ///< A statement fails, or a contract or state machine is broken.
  Lit lacksRoom;  ///< No slot is left for a new object.
  Lit cutOff;     ///< It goes past what was unrolled, or needs a name or a qualifier value that the universe lacks.
};

Executed execute(RunContext& context, const std::shared_ptr<Snapshot>& before, OperationId operation,
                 std::vector<Sym> frame, std::span<const MachineMove> moves);

/// Runs SOIL on a symbolic state. It mirrors the interpreter.
///
/// execution.cpp has control flow and calls, and execution_edits.cpp the statements that change the state.
class SymbolicExecution {
 public:
  SymbolicExecution(RunContext& context, const std::shared_ptr<Snapshot>& before);

  /// Runs the body of an admitted call and checks its end. Returns its result.
  Sym perform(OperationId operation, std::vector<Sym> frame, std::span<const MachineMove> moves);
  Executed finish(const Sym& result) &&;

 private:
  /// All that branches may differ in.
  struct PathState {
    Content state;
    std::vector<Sym> frame;
    SlotSet isTaken;  ///< The names that an object has had in this step.
    SlotSet isGone;
    std::shared_ptr<Snapshot> snapshot;  ///< Of the state, or null if it has changed since.
  };
  struct Participants {
    std::vector<Sym> objects;
    std::vector<std::vector<Sym>> qualifiers;
  };

  const std::shared_ptr<Snapshot>& snapshot();
  Content& changing();
  Sym& variable(Slot slot);
  Sym value(const Expr& expr);
  Sym valueWith(const Expr& expr, std::vector<Sym> frame);
  Sym objectOf(const Expr& expr);
  /// Adds to one of the three faults, where the present statement is reached.
  void note(Lit& fault, Lit condition);
  void branch(Lit condition, const std::function<void()>& then, const std::function<void()>& otherwise = {});

  void run(const Statement& statement);
  void run(const soil::Block& block);
  void run(const soil::Assign& assign);
  void run(const soil::If& choice);
  void run(const soil::For& loop);
  void run(const soil::While& loop);
  void repeat(const soil::While& loop, std::size_t fuel);
  void run(const soil::Call& call);
  void callAs(OperationId operation, std::vector<Sym> frame, std::optional<Slot> target);

  // execution_edits.cpp
  void run(const soil::SetAttribute& set);
  void run(const soil::New& make);
  void run(const soil::Destroy& destroy);
  void run(const soil::Insert& insert);
  void run(const soil::Delete& erase);
  std::vector<Guarded<ObjectId>> nextSlot(ClassId cls);
  std::vector<Guarded<ObjectId>> slotsNamed(ClassId cls, const Expr& name);
  Sym create(ClassId cls, const std::vector<Guarded<ObjectId>>& slots, const Participants* between);
  void remove(SlotSet doomed);
  Participants participantsOf(const std::vector<soil::Participant>& written);
  /// For each candidate of the association, whether it has these participants.
  std::vector<Lit> matching(AssociationId association, const Participants& participants);
  Lit isLinked(AssociationId association, const std::vector<Lit>& matches);
  void link(AssociationId association, const Participants& participants, const Sym& linkObject);

  RunContext& context_;
  Circuit& circuit_;
  const Model& model_;
  PathState now_;
  Lit path_ = always;     ///< Where the present statement is reached, if nothing went wrong.
  Lit isSound_ = always;  ///< Where nothing has gone wrong so far.
  Lit fails_;
  Lit lacksRoom_;
  Lit cutOff_;
  bool hasDestroyed_ = false;
  std::vector<OperationId> active_;
  std::vector<Sym> receivers_;
  std::vector<MachineMove> moves_;
  std::size_t fuel_;  ///< How many more calls may recurse.
};

}  // namespace specimen
