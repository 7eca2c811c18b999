#include "jobs/validate/implementation/output.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/verify.hpp"
#include "jobs/validate/implementation/nearest_target.hpp"
#include "jobs/validate/pairing.hpp"
#include "jobs/validate/rule_checks.hpp"
#include "jobs/validate/widening.hpp"
#include "model/objects/isomorphism.hpp"

namespace specimen {
namespace {

/// Nothing limits the size of a correspondence. The guess at it is the objects and values that the known completion
/// has, and an object of each class for each that the output has beyond that completion's target.
Problem withRoomForTraces(Problem problem, const Transformation& transformation, const ObjectModel* known) {
  const Sides& sides = transformation.sides;
  std::int64_t surplus = 0;
  for (const ClassId cls : sides.classes.ids()) {
    if (sides.classes[cls] == Side::Target && known != nullptr)
      surplus +=
          std::max<std::int64_t>(0, std::ssize(problem.given.objectsOf(cls)) - std::ssize(known->objectsOf(cls)));
  }
  for (const ClassId cls : sides.classes.ids()) {
    const bool isCarrier = std::ranges::count(sides.carriers, cls) > 0;
    if (sides.classes[cls] != Side::Transformation || isCarrier || !problem.model->classes[cls].hasObjects()) continue;
    CountBounds& count = problem.bounds.classes[cls].count;
    count.maxIsGuess = true;
    if (known != nullptr) count.max.value = std::ssize(known->objectsOf(cls)) + surplus;
  }
  for (AttributeBounds& attribute : problem.bounds.attributes) attribute.size.maxIsGuess = true;
  if (known != nullptr) widenToHold(problem.bounds, sides, projection(sides, *known, Side::Transformation));
  return problem;
}

Problem withTargetFrozen(Problem problem, const Sides& sides) {
  for (const ClassId cls : sides.classes.ids()) {
    if (sides.classes[cls] == Side::Target) problem.frozen.push_back(cls);
  }
  return problem;
}

bool leavesChoices(const Model& model, const Sides& sides) {
  for (const ClassId cls : model.classes.ids()) {
    if (!model.classes[cls].hasObjects() || sides.classes[cls] == Side::Source) continue;
    const bool isOfTarget = sides.classes[cls] == Side::Target;
    if (!isOfTarget && std::ranges::count(sides.carriers, cls) == 0) return true;
    for (const AttributeId id : model.classes[cls].attributes) {
      const Attribute& attribute = model.attributes[id];
      if (!attribute.derivation && (!isOfTarget || sideOfType(model, sides, attribute.type) == Side::Source))
        return true;
    }
  }
  for (const AssociationId id : model.associations.ids()) {
    if (sides.associations[id] == Side::Transformation && !model.isComputed(id)) return true;
  }
  return false;
}

}  // namespace

Output::Output(const Transformation& transformation, const ObjectModel& source, const ObjectModel& output,
               const ObjectModel* known, const SearchOptions& options)
    : transformation_(transformation),
      sides_(transformation.sides),
      known_(known),
      options_(options),
      problem_(
          withRoomForTraces(outputProblem(transformation, pairedWith(sides_, source, output)), transformation, known)),
      frozen_(withTargetFrozen(problem_, sides_)),
      demands_(frozen_),
      hasChoices_(leavesChoices(source.model(), sides_)) {}

/// Bounds limit a search, and are no part of what is right. But those that a bounds file states of the transformation's
/// least objects and links, and of its attributes, may be what puts a rule in force.
Requirements Output::rulesInForce() const {
  return without(demands_.all(), [&](const Requirement& each) {
    const Side side = sideOf(sides_, demands_, each);
    switch (each.need) {
      case Need::FrozenClass:
        return side == Side::Target;
      case Need::FrozenLinks:
        return side == Side::Transformation;
      case Need::ClassMax:
      case Need::ClassMin:
      case Need::LinkMin:
        return false;
      case Need::DefinedMin:
      case Need::OwnDomain:
        return !transformation_.bounds;
      default:
        return isBound(each);
    }
  });
}

bool Output::isSettled(const Requirement& rule) const {
  const Side side = sideOf(sides_, demands_, rule);
  return rule.need < Need::NonEmpty && (!hasChoices_ || side == Side::Target || side == Side::Each);
}

std::vector<Violation> Output::violationsIn(const ObjectModel& pair, const Requirements& rules) const {
  Evaluator evaluator(pair, options_.control);
  std::vector<Violation> found;
  for (const Requirement& rule : rules) {
    for (Violation& violation : violationsOfRule(demands_, rule, evaluator)) {
      if (rule.need == Need::Invariant) violation.why = blameFor(pair, rule.id<InvariantId>(), options_.control);
      found.push_back(std::move(violation));
    }
  }
  for (const EndId end : pair.model().ends.ids())
    std::ranges::move(redefinitionViolations(evaluator, end), std::back_inserter(found));
  return found;
}

RunVerdict Output::verdict() const {
  const ObjectModel& pair = problem_.given;
  if (known_ != nullptr &&
      isomorphic(projection(sides_, pair, Side::Target), projection(sides_, *known_, Side::Target), 0))
    return RunVerdict::Right;
  const Requirements rules = rulesInForce();
  const Requirements settled = without(rules, [&](const Requirement& each) { return !isSettled(each); });
  if (!violationsIn(withCarriers(sides_, pair), settled).empty()) return RunVerdict::Wrong;
  if (!hasChoices_) return RunVerdict::Right;
  SideSearch side(demands_, keepingOnly(demands_, rules, options_.control), {}, options_);
  const Answer answer = side.run(budgets::effortPerRareQuery);
  if (answer != Answer::Found) return answer == Answer::None ? RunVerdict::Wrong : RunVerdict::Undecided;
  checkedSolution(side.search().attempt(), rules, options_);
  return RunVerdict::Right;
}

std::optional<ObjectModel> Output::nearestPair() const {
  return known_ != nullptr ? nearestRightPair(problem_, sides_, *known_, options_) : std::nullopt;
}

Misbehaviour Output::faults() const {
  const std::optional<ObjectModel> nearest = hasChoices_ ? nearestPair() : std::nullopt;
  Misbehaviour faults{.pair = nearest ? withCorrespondenceOf(sides_, problem_.given, *nearest)
                                      : withCarriers(sides_, problem_.given)};
  if (nearest) faults.nearest = projection(sides_, *nearest, Side::Target);
  const Requirements rules = without(rulesInForce(), [](const Requirement& each) { return each.shapesSpace(); });
  // Without a correspondence, its rules may fail on objects that are right.
  if (!nearest)
    faults.violations = violationsIn(*faults.pair, without(rules, [&](const auto& each) { return !isSettled(each); }));
  if (faults.violations.empty()) faults.violations = violationsIn(*faults.pair, rules);
  return faults;
}

}  // namespace specimen
