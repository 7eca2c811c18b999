#pragma once

#include <functional>

#include "jobs/validate/validation.hpp"

namespace specimen {

struct Implemented {
  Execution execution;
  /// Unless the execution failed. Only its target side counts, and its spans need last only until the next run.
  std::optional<ObjectModel> target;
};

/// Runs the user's transformation on one source. It may throw Stopped, and InputError if it can never work.
using Implementation = std::function<Implemented(const ObjectModel& source)>;

}  // namespace specimen
