#pragma once

#include "ground/space/space.hpp"

namespace specimen {

/// Hands out the values of keys in order, one to each object, and gives every other attribute with a long list of
/// values only the few that stand near its object. `width` is that of the layout's blocks.
void narrowValues(const Demands& demands, Space& space, std::size_t width);

}  // namespace specimen
