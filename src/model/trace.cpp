#include "model/trace.hpp"

#include <array>

namespace specimen {

std::string_view nameOf(BreachKind kind) {
  static constexpr std::array<std::string_view, 10> names{"arc",       "argument type", "precondition", "protocol",
                                                          "action",    "postcondition", "state",        "type",
                                                          "invariant", "structure"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string nameOf(const Model& model, OperationId operation) {
  const Operation& declared = model.operations[operation];
  return model.net ? declared.name : model.classes[declared.owner].name + "::" + declared.name;
}

std::string eventName(const Model& model, OperationId operation, const Identity& receiver) {
  const std::string& name = model.operations[operation].name;
  return model.net ? name : receiver.name + "." + name;
}

const ObjectModel& Trace::stateAfter(std::size_t count) const {
  while (count-- > 0) {
    if (steps[count].effect) return steps[count].effect->state;
  }
  return start;
}

}  // namespace specimen
