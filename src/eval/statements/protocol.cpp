#include "eval/statements/protocol.hpp"

namespace specimen {

std::optional<std::vector<const StateMachine::Transition*>> transitionsFor(const ObjectModel& objects,
                                                                           const StateMachine& machine,
                                                                           const Identity& receiver,
                                                                           OperationId operation) {
  const Model& model = objects.model();
  const OperationId called = model.dispatch(operation, receiver.cls);
  std::optional<std::vector<const StateMachine::Transition*>> found;
  for (const StateMachine::Transition& transition : machine.transitions) {
    if (!transition.trigger || model.dispatch(*transition.trigger, receiver.cls) != called) continue;
    if (!found) found.emplace();
    if (transition.source == objects.stateOf(receiver.id, machine)) found->push_back(&transition);
  }
  return found;
}

}  // namespace specimen
