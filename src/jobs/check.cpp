#include "jobs/check.hpp"

#include "base/cut_short.hpp"

namespace specimen {

CheckResult checkState(const ObjectModel& objects, const Control& control) {
  CheckResult result;
  Evaluator evaluator(objects, control);
  result.undecided = reasonIfCutShort([&] { result.violations = findViolations(evaluator); });
  return result;
}

}  // namespace specimen
