#pragma once

#include <optional>
#include <vector>

#include "model/objects/object_model.hpp"

namespace specimen {

/// The transitions from the receiver's present state that a call of the operation triggers, whatever their guards
/// say. Nothing if the machine never mentions the operation, and so leaves it free.
std::optional<std::vector<const StateMachine::Transition*>> transitionsFor(const ObjectModel& objects,
                                                                           const StateMachine& machine,
                                                                           const Identity& receiver,
                                                                           OperationId operation);

}  // namespace specimen
