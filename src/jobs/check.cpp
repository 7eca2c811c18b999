#include "jobs/check.hpp"

#include <algorithm>

#include "base/cut_short.hpp"

namespace specimen {
namespace {

std::vector<Violation> explainedViolations(Evaluator& evaluator, InvariantId id, const Control& control) {
  std::vector<Violation> found = violationsOf(evaluator, id);
  if (evaluator.objects().model().invariants[id].isImplied()) return found;
  // A violation counts even if the time runs out before it is explained.
  for (Violation& each : found) reasonIfCutShort([&] { each.why = blameFor(evaluator.objects(), id, control); });
  return found;
}

}  // namespace

CheckResult checkState(const ObjectModel& objects, const Control& control) {
  const Model& model = objects.model();
  Evaluator evaluator(objects, control);
  CheckResult result;
  const auto check = [&](const std::string& rule, const std::function<std::vector<Violation>()>& find) {
    const std::string reason = reasonIfCutShort([&] {
      control.throwIfStopped();
      std::ranges::move(find(), std::back_inserter(result.violations));
    });
    if (!reason.empty() && result.undecided.empty()) result.undecided = reason + ", while checking " + rule;
  };
  for (const EndId end : model.ends.ids()) {
    for (const auto find : {multiplicityViolations, subsetViolations, redefinitionViolations}) {
      check(model.nameOf(end), [&] { return find(evaluator, end); });
    }
  }
  check("compositions", [&] { return sharingViolations(evaluator); });
  check("compositions", [&] { return cycleViolations(evaluator, true); });
  for (const InvariantId id : model.invariants.ids())
    check(model.nameOf(id), [&] { return explainedViolations(evaluator, id, control); });
  return result;
}

}  // namespace specimen
