#pragma once

#include "base/control.hpp"
#include "ground/space/space.hpp"

namespace specimen {

/// A key has only so many values, and so its class with its subclasses has only so many objects.
struct KeyCapacity {
  ClassId cls;
  std::int64_t values = 0;
  std::vector<ClassId> unlessEmpty;
  Requirements blamed;  ///< The key, and all that limits its values.
};

/// Those that are proved, and below `enough`. Throws Stopped.
std::vector<KeyCapacity> keyCapacities(const Demands& demands, std::int64_t enough, const Control& control);

}  // namespace specimen
