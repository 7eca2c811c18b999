#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "eval/violations.hpp"
#include "model/objects/trace.hpp"

/// One step of behaviour, by the evaluator alone. All throw LimitReached and Stopped.
namespace specimen {

/// The operations that a step can call on an object of exactly this class: all that it runs, but for queries.
std::vector<OperationId> stepOperations(const Model& model, ClassId cls);

/// The first rule that refuses the call in the evaluator's state: a precondition, or else a state machine.
std::optional<Breach> refusalOf(Evaluator& state, const Call& call);

/// What makes the state invalid: structure, type constraints, invariants, and those of its machines' present states.
std::vector<Breach> breachesOf(const ObjectModel& state, const Control& control, const Suspects* suspects = nullptr);

/// Gives the breaches of the state that a step leads to.
using StateCheck = std::function<std::vector<Breach>(const ObjectModel&)>;

/// Checks the call, runs its body, and checks postconditions, state machines and the new state. A new object without
/// a name gets its class's name and the least number that is free both before the step and when it is made.
/// An operation without a body needs the `proposed` effect, unless the call is refused. Its machines are moved here.
TraceStep takeStep(const ObjectModel& state, const Call& call, const Control& control, const Effect* proposed = nullptr,
                   const StateCheck& check = {});

}  // namespace specimen
