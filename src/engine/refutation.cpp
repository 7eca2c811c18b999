#include "engine/refutation.hpp"

#include <algorithm>

#include "engine/explain/explain.hpp"
#include "engine/explain/narrow.hpp"
#include "engine/prove/any_size.hpp"
#include "engine/strategies/counting.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

bool isRefutedByCounting(const Demands& demands, const Refutation& refutation, const Control& control) {
  Problem boundless = demands.problem();
  for (const ClassId cls : boundless.bounds.classes.ids()) {
    if (!std::ranges::binary_search(refutation.requirements, Requirement{Need::ClassMax, cls.index}))
      boundless.bounds.classes[cls].count.max.value = unlimited;
  }
  const Demands others(boundless);
  Relaxation relaxation = dropping(others, refutation.requirements, 0);
  relaxation.loosened = refutation.loosened;
  return solveByCounting(others, relaxation, control, false,
                         refutation.loosened.empty() ? refutation.goals : std::vector<const Expr*>())
      .conflict.has_value();
}

}  // namespace

Refutation refutationOf(const Core& core) {
  Refutation refutation{unionOf(core.requirements, core.premises.background)};
  if (core.premises.goal) refutation.goals.push_back(&core.premises.goal->expr);
  return refutation;
}

bool hasUpperBounds(const Demands& demands) {
  return std::ranges::any_of(demands.all(), [&](const Requirement& each) {
    return isUpperBound(each) && !(each.need == Need::ClassMax && (demands.isFrozen(each.id<ClassId>()) ||
                                                                   isNetClass(demands.model(), each.id<ClassId>())));
  });
}

Standing standingOf(const Demands& demands, const Refutation& refutation, ProofEffort effort, const Control& control,
                    ClassCounts* likelyCounts) {
  const bool namesBound = hasUpperBounds(demands) && std::ranges::any_of(refutation.requirements, isUpperBound);
  const Standing proved = namesBound ? Standing::WithinBounds : Standing::ForAnyNumber;
  if (!refutation.restsOnGuess) {
    // A bound on values that is left out is gone, but a max is only widened.
    const auto wasWidened = [&](const Requirement& each) {
      return (each.need == Need::ClassMax || each.need == Need::SizeMax) &&
             !std::ranges::binary_search(refutation.requirements, each);
    };
    if (namesBound || std::ranges::none_of(demands.all(), wasWidened)) return proved;
    if (effort == ProofEffort::Least) return Standing::WithinBounds;
    if (isRefutedByCounting(demands, refutation, control)) return proved;
  }
  ProofResult result = proveForAnySize(
      demands, {refutation.requirements, refutation.goals, refutation.loosened, effort == ProofEffort::Deep}, control);
  if (result.isRefuted || (refutation.restsOnGuess && isRefutedByCounting(demands, refutation, control))) return proved;
  if (likelyCounts != nullptr) *likelyCounts = std::move(result.counts);
  return refutation.restsOnGuess ? Standing::Open : Standing::WithinBounds;
}

bool isQuicklyProved(const Demands& demands, const Refutation& refutation, const Control& control) {
  return standingOf(demands, refutation, ProofEffort::Quick, control) != Standing::Open;
}

Reason reasonOf(const Demands& demands, const Core& core, const SearchOptions& options) {
  Reason reason{conflictOf(demands, core), core.requirements};
  Refutation refutation = refutationOf(core);
  refutation.restsOnGuess = false;
  try {
    reason.holdsForAnyNumber =
        standingOf(demands, refutation, ProofEffort::Quick, options.control) == Standing::ForAnyNumber;
  } catch (const Stopped&) {
    // What was found is delivered even once the time is up.
    reason.holdsForAnyNumber = false;
  }
  narrow(demands, core, reason.conflict, options);
  return reason;
}

}  // namespace specimen
