#pragma once

#include <cstddef>

namespace specimen {

/// How far a search for traces goes.
struct Horizon {
  std::size_t steps = 0;
  /// The user has not limited the objects, so the bounds' numbers are only a first try.
  bool roomMayGrow = false;
};

}  // namespace specimen
