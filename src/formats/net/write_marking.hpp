#pragma once

#include <string>

#include "model/objects/object_model.hpp"

namespace specimen {

/// A state of a net, a line for each global and token. With `before`, in which an id stands for the same token, only
/// what differs from that.
std::string markingText(const ObjectModel& state, const ObjectModel* before = nullptr);

}  // namespace specimen
