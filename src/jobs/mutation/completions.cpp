#include "jobs/mutation/completions.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "engine/verify.hpp"

namespace specimen {
namespace {

bool meetsOtherInvariants(const Demands& demands, const Site& site, Evaluator& evaluator) {
  return std::ranges::all_of(demands.all(), [&](const Requirement& requirement) {
    const bool isOwn = site.kind == SiteKind::Invariant && requirement.id<InvariantId>() == site.invariant;
    return requirement.need != Need::Invariant || isOwn || isMet(demands, requirement, evaluator);
  });
}

}  // namespace

bool isOfCorrespondence(const Sides& sides, const Model& model, const Site& site) {
  if (site.kind == SiteKind::Invariant) return sides.invariants[site.invariant] == Side::Transformation;
  return site.kind == SiteKind::Multiplicity &&
         sides.associations[model.ends[site.end].association] == Side::Transformation;
}

bool holdsOnlySource(const Sides& sides, const ObjectModel& objects) {
  return std::ranges::all_of(objects.objects(),
                             [&](ObjectId id) { return sides.classes[objects[id].identity->cls] == Side::Source; });
}

Problem completionsOf(const Transformation& transformation, ObjectModel source) {
  Problem problem = completionProblem(transformation, std::move(source));
  for (ClassBounds& cls : problem.bounds.classes) {
    if (transformation.scope && std::exchange(cls.count.maxIsGuess, false))
      cls.count.max.value = std::max(cls.count.max.value, *transformation.scope);
  }
  return problem;
}

std::vector<std::optional<bool>> completionsDiffer(const Problem& completion, std::span<const Variant* const> variants,
                                                   MiterPlan::Spaces spaces, unsigned effort,
                                                   const SearchOptions& options) {
  const Demands demands(completion);
  std::vector<OpenVariant> openVariants;
  for (const Variant* variant : variants) openVariants.push_back({variant});
  const auto confirm = [&](const Witness& witness, const std::vector<OpenVariant*>& claimed) {
    Judge judge(witness.objects, options.control);
    Evaluator evaluator(witness.objects, options.control);
    for (OpenVariant* openVariant : claimed) {
      openVariant->isFound = judge.tellsApart(*openVariant->variant).value_or(false) &&
                             meetsOtherInvariants(demands, *openVariant->variant->site, evaluator);
    }
  };
  distinguish(demands, pointersTo(openVariants), {.spaces = spaces, .keepsOtherConstraints = true, .effort = effort},
              confirm, options);
  return mapped(openVariants, [](const OpenVariant& openVariant) {
    return openVariant.isOpen() ? std::nullopt : std::optional(openVariant.isFound);
  });
}

}  // namespace specimen
