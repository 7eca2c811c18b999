#include "formats/soil/state_command.hpp"

#include "formats/ocl/check_expr.hpp"

namespace specimen {

void runStateCommand(Scope& scope, const Syntax& command, Interpreter& interpreter) {
  const Value value = interpreter.evaluate(checkExpr(scope, command[0]));
  const Identity* object = value.asObject();
  if (object == nullptr) scope.errors.fail(command[0].span, "expected an object, not " + toString(value));
  std::vector<std::string> known;
  for (const StateMachine* machine : scope.model.stateMachinesOf(object->cls)) {
    known.push_back(machine->name);
    if (machine->name != command[1].text()) continue;
    return interpreter.setState(object->id, *machine, stateNamed(scope, *machine, command[2]));
  }
  scope.failUnknown("state machine", command[1], known, " for " + scope.model.classes[object->cls].name);
}

}  // namespace specimen
