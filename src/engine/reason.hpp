#pragma once

#include "engine/outcome.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// Why something cannot be.
struct Reason {
  Conflict conflict;
  Requirements requirements;  ///< Those of its causes.
  /// Whether it is proved that no number of objects would help. If not, it is known only within the widened bounds.
  bool holdsForAnyNumber = false;
};

}  // namespace specimen
