#include "jobs/check.hpp"

#include <algorithm>

#include "base/cut_short.hpp"

namespace specimen {
namespace {

std::vector<Violation> invariantViolations(Evaluator& evaluator, InvariantId id) {
  const Model& model = evaluator.objects().model();
  const Invariant& invariant = model.invariants[id];
  Violation violation{ViolationKind::Invariant, model.nameOf(id), invariant.span};
  for (const ObjectId object : evaluator.violators(id))
    violation.objects.push_back(evaluator.objects()[object].identity->name);
  if (invariant.existential ? evaluator.holds(id) : violation.objects.empty()) return {};
  if (invariant.existential) violation.detail = "no object satisfies it";
  return {violation};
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
    check(model.nameOf(id), [&] { return invariantViolations(evaluator, id); });
  return result;
}

}  // namespace specimen
