#include "formats/soil/state_command.hpp"

#include "formats/ocl/check_expr.hpp"

namespace specimen {

void runStateCommand(Scope& scope, const Syntax& command, Interpreter& interpreter) {
  const Value value = interpreter.evaluate(checkExpr(scope, command[0]));
  const Identity* object = value.asObject();
  if (object == nullptr) scope.errors.fail(command[0].span, "expected an object, not " + toString(value));
  const std::vector<const StateMachine*> machines = scope.model.stateMachinesOf(object->cls);
  const StateMachine& machine = *machines[scope.indexOf("state machine", command[1], machines, &StateMachine::name,
                                                        " for " + scope.model.classes[object->cls].name)];
  interpreter.setState(object->id, machine, stateNamed(scope, machine, command[2]));
}

}  // namespace specimen
