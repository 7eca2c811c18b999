#include "jobs/validate/rule_checks.hpp"

#include "base/vectors.hpp"
#include "engine/explain/causes.hpp"
#include "engine/verify.hpp"

namespace specimen {

ObjectModel withCarriers(const Sides& sides, ObjectModel objects) {
  // No script can give an object a name with a blank in it.
  for (const ClassId carrier : sides.carriers) objects.create(carrier, "the " + objects.model().classes[carrier].name);
  return objects;
}

Requirements rulesOfSource(const Demands& demands, const Sides& sides) {
  return without(demands.all(), [&](const Requirement& rule) {
    const Side side = sideOf(sides, demands, rule);
    return rule.need >= Need::NonEmpty || (side != Side::Source && side != Side::Each);
  });
}

std::vector<Violation> violationsOfRule(const Demands& demands, const Requirement& rule, Evaluator& evaluator) {
  switch (rule.need) {
    case Need::Multiplicity:
      return multiplicityViolations(evaluator, rule.id<EndId>());
    case Need::Subsets:
      return subsetViolations(evaluator, rule.id<EndId>());
    case Need::NoCycles:
      return cycleViolations(evaluator, true);
    case Need::NoSharing:
      return sharingViolations(evaluator);
    default:
      break;
  }
  const bool isInvariant = rule.need == Need::Invariant;
  if (isInvariant && demands.bounds().invariants[rule.id<InvariantId>()].value == InvariantUse::Active)
    return violationsOf(evaluator, rule.id<InvariantId>());
  if (isMet(demands, rule, evaluator)) return {};
  const Cause cause = causeOf(demands, rule);
  return {{isInvariant ? ViolationKind::Invariant : ViolationKind::Multiplicity,
           cause.name,
           cause.span,
           {},
           isInvariant ? "it holds, but the bounds negate it" : "the bounds ask for " + cause.detail}};
}

std::optional<Cause> faultOfSource(const Transformation& transformation, ObjectModel source, const Control& control) {
  const Problem problem = completionProblem(transformation, source);
  const Demands demands(problem);
  const ObjectModel objects = withCarriers(transformation.sides, std::move(source));
  Evaluator evaluator(objects, control);
  for (const Requirement& rule : rulesOfSource(demands, transformation.sides)) {
    if (!isMet(demands, rule, evaluator)) return causeOf(demands, rule);
  }
  return std::nullopt;
}

}  // namespace specimen
