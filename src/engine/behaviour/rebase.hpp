#pragma once

#include "model/objects/trace.hpp"

/// From the slots of a universe to the objects of a state, which have the same names and other ids.
namespace specimen {

/// Each object that the state has no namesake of becomes null.
Value rebased(const Value& value, const ObjectModel& state);

/// The effect with the ids, and the states of machines, that its objects have in `before`. New objects follow them.
Effect rebased(const Effect& effect, const ObjectModel& before);

}  // namespace specimen
