#pragma once

#include "eval/statements/interpreter.hpp"
#include "formats/ocl/scope.hpp"

namespace specimen {

/// Both fail as the `check` functions do.
std::uint32_t stateNamed(const Scope& scope, const StateMachine& machine, const Syntax& name);
/// `state OBJECT in Machine::state`
void runStateCommand(Scope& scope, const Syntax& command, Interpreter& interpreter);

}  // namespace specimen
