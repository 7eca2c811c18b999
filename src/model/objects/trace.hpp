#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/objects/object_model.hpp"

/// Behaviour as plain data: calls, and what came of them. To fire a transition of a net is to call its operation.
namespace specimen {

struct Call {
  OperationId operation;         ///< The one that the receiver's class runs.
  std::vector<Value> arguments;  ///< Receiver first.

  const Identity& receiver() const { return *arguments.front().asObject(); }
};

/// What a call leaves behind. The objects that were there before it keep their ids.
struct Effect {
  ObjectModel state;
  Value result;
};

/// The first four refuse a call; the others show a fault in one that was accepted, or in a state.
enum class BreachKind {
  Arc,           ///< A token is not in the place of its input arc.
  ArgumentType,  ///< A type constraint on an argument.
  Precondition,
  Protocol,  ///< No transition of a state machine allows the call.
  Action,    ///< A statement failed, or a call within the body broke a contract.
  Postcondition,
  State,  ///< No single transition of a state machine fits the outcome, or the invariant of a state is false.
  Type,   ///< A type constraint on an attribute or a global.
  Invariant,
  Structure,  ///< A multiplicity or a composition, for instance.
};

/// A rule that a call or a state breaks.
struct Breach {
  BreachKind kind = BreachKind::Invariant;
  std::string name;  ///< Such as "Member::borrow::Available"; in a net, "dispatch::Fits".
  Span span;         ///< Of the rule.
  std::string detail;
  std::vector<ObjectId> violators;  ///< Of an invariant.

  bool isRefusal() const { return kind <= BreachKind::Protocol; }
};

/// "precondition", as traces and messages spell it.
std::string_view nameOf(BreachKind kind);

/// "Class::operation"; of a transition, its name.
std::string nameOf(const Model& model, OperationId operation);
/// "receiver.operation"; of a transition, its name.
std::string eventName(const Model& model, OperationId operation, const Identity& receiver);

/// The event names of what can fire in a state, sorted.
using Fireable = std::vector<std::string>;

/// A call has either an effect or a breach. After a breach, the state is the one before it.
struct TraceStep {
  Call call;
  std::optional<Effect> effect;
  std::optional<Breach> breach;
  std::optional<Fireable> fireable;  ///< Before the call. Empty if it is not stated.
  std::vector<std::string> notes;    ///< Lines of comment.
  std::optional<Effect> rejected;    ///< What an accepted call had done when its breach was found.
  /// The effect's state under new ids, if the trace goes on from that. Ids are never reused, so without this,
  /// once most of them are gaps, a walk over the objects would take ever longer.
  std::optional<ObjectModel> renumbered;
};

struct Trace {
  ObjectModel start;
  std::vector<TraceStep> steps;
  std::optional<Fireable> fireableAtEnd;
  std::vector<std::string> notes;  ///< Lines of comment, such as what the trace is for.

  /// Appends a step that was taken from the end, and renumbers its state if that is due.
  void add(TraceStep step);
  /// After so many steps.
  const ObjectModel& stateAfter(std::size_t count) const;
  const ObjectModel& end() const { return stateAfter(steps.size()); }
};

}  // namespace specimen
