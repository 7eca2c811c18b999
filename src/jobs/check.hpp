#pragma once

#include <string>
#include <vector>

#include "eval/violations.hpp"

namespace specimen {

struct CheckResult {
  std::vector<Violation> violations;
  std::string undecided;  ///< Why some rule could not be checked; empty if all were.
};

/// A rule that reaches a limit does not hide the violations of the others.
CheckResult checkState(const ObjectModel& objects, const Control& control);

}  // namespace specimen
