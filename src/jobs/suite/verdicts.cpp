#include "jobs/suite/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

bool isAnyNumber(const Multiplicity::Range& range) {
  return range.lower == 0 && !range.upper;
}

std::vector<Violation> partViolations(Evaluator& evaluator, const std::string& association) {
  std::vector<Violation> found = sharingViolations(evaluator);
  std::ranges::move(cycleViolations(evaluator, true), std::back_inserter(found));
  std::erase_if(found, [&](const Violation& violation) { return violation.name != association; });
  return found;
}

std::vector<Violation> violationsOf(Evaluator& evaluator, const Constraint& constraint) {
  switch (constraint.kind) {
    case ViolationKind::Invariant:
      return violationsOf(evaluator, constraint.invariant);
    case ViolationKind::Multiplicity:
      return multiplicityViolations(evaluator, constraint.end);
    case ViolationKind::Composition:
      return partViolations(evaluator, constraint.name);
    case ViolationKind::Subsets:
      return subsetViolations(evaluator, constraint.end);
    case ViolationKind::Redefines:
      return redefinitionViolations(evaluator, constraint.end);
  }
  throw InternalError("a constraint of no kind");
}

std::string reasonFor(const Violation& violation) {
  constexpr std::size_t shownObjects = 5;
  if (violation.objects.empty()) return violation.detail;
  const std::size_t shown = std::min(violation.objects.size(), shownObjects);
  return fmt::format("by {}{}{}{}", fmt::join(std::span(violation.objects).first(shown), ", "),
                     shown < violation.objects.size() ? " and others" : "", violation.detail.empty() ? "" : ": ",
                     violation.detail);
}

}  // namespace

std::string multiplicityName(const Model& model, EndId end) {
  std::string name = model.nameOf(end);
  const auto linkClass = model.associations[model.ends[end].association].linkClass;
  const bool isTaken = std::ranges::any_of(model.invariants, [&](const Invariant& invariant) {
    return invariant.context == linkClass && invariant.name == model.ends[end].role;
  });
  return isTaken ? name + " multiplicity" : name;
}

std::string nameOf(const Model& model, OperationId operation, const Condition& condition) {
  const Operation& declared = model.operations[operation];
  return fmt::format("{}::{}::{}", model.classes[declared.owner].name, declared.name, condition.name);
}

std::vector<Constraint> constraintsOf(const Model& model) {
  std::vector<Constraint> all;
  for (const EndId id : model.ends.ids()) {
    const End& end = model.ends[id];
    const auto add = [&](ViolationKind kind, std::string name) {
      all.push_back({.kind = kind, .name = std::move(name), .span = end.span, .end = id});
    };
    if (std::ranges::none_of(end.multiplicity.ranges, isAnyNumber))
      add(ViolationKind::Multiplicity, multiplicityName(model, id));
    if (!end.subsets.empty()) add(ViolationKind::Subsets, model.nameOf(id) + " subsets");
    if (!end.redefinedBy.empty()) add(ViolationKind::Redefines, model.nameOf(id) + " redefines");
  }
  for (const AssociationId id : model.associations.ids()) {
    if (!isPartWhole(model, id)) continue;
    const Association& declared = model.associations[id];
    all.push_back(
        {.kind = ViolationKind::Composition, .name = declared.name, .span = declared.span, .association = id});
  }
  for (const InvariantId id : model.invariants.ids()) {
    all.push_back({.name = model.nameOf(id), .span = model.invariants[id].span, .invariant = id});
  }
  return all;
}

std::vector<ConstraintVerdict> verdictsOf(const ObjectModel& objects, const Control& control,
                                          const ConstraintFilter& counts) {
  Evaluator evaluator(objects, control);
  std::vector<ConstraintVerdict> verdicts;
  for (const Constraint& constraint : constraintsOf(objects.model())) {
    if (counts && !counts(constraint)) continue;
    control.throwIfStopped();
    ConstraintVerdict& verdict =
        verdicts.emplace_back(ConstraintVerdict{.constraint = constraint.name, .span = constraint.span});
    try {
      verdict.violations = violationsOf(evaluator, constraint);
      verdict.holds = verdict.violations.empty();
      if (!verdict.violations.empty()) verdict.reason = reasonFor(verdict.violations.front());
    } catch (const LimitReached& limit) {
      verdict.reason = limit.what();
    }
  }
  return verdicts;
}

}  // namespace specimen
