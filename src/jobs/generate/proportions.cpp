#include "jobs/generate/proportions.hpp"

#include <cmath>
#include <numeric>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "model/metamodel.hpp"
#include "normal/normal_form.hpp"

namespace specimen {
namespace {

/// That the classes of `many` should have `ratio` times the objects of those of `few`.
struct Tie {
  std::vector<ClassId> few;
  std::vector<ClassId> many;
  double ratio = 1;
  bool isLoose = false;  ///< The multiplicities allow any larger ratio.
  double weight = 1;
};

double usualPartners(const PartnerBound& bound) {
  const auto lower = static_cast<double>(bound.lower);
  if (bound.lower == 0 && bound.upper == 1) return budgets::optionalPartner;
  const double some = lower + budgets::fewPartners;
  return bound.upper ? std::min(some, (lower + static_cast<double>(*bound.upper)) / 2) : some;
}

template <class Counts>
double sumOver(const Counts& counts, const std::vector<ClassId>& classes) {
  return std::accumulate(classes.begin(), classes.end(), 0.0,
                         [&](double sum, ClassId cls) { return sum + static_cast<double>(counts[cls]); });
}

std::vector<Tie> tiesOf(const Demands& demands) {
  const Model& model = demands.model();
  const auto kindsOf = [&](ClassId cls) {
    return filtered(model.classes[cls].descendants, [&](ClassId each) { return model.classes[each].hasObjects(); });
  };
  std::map<EndId, PartnerBound> bounds;
  for (const PartnerBound& bound : partnerBoundsOf(demands)) bounds[bound.end] = bound;
  std::vector<Tie> ties;
  for (const Association& association : model.associations) {
    for (const EndId end : association.ends) {
      const bool isBinary = bounds.contains(end);
      const PartnerBound far = isBinary ? bounds.at(model.opposite(end)) : PartnerBound();
      const std::vector<ClassId> own = kindsOf(model.ends[end].cls);
      if (association.linkClass) {
        ties.push_back({own, kindsOf(*association.linkClass), usualPartners(far), !far.upper});
      } else if (isBinary) {
        const PartnerBound& near = bounds.at(end);
        const double ratio = usualPartners(far) / usualPartners(near);
        // Links that no object needs say little of the numbers.
        const double weight = near.lower == 0 && far.lower == 0 ? budgets::pullOfOptional : 1;
        if (ratio >= 1) ties.push_back({own, kindsOf(model.ends[far.end].cls), ratio, !far.upper, weight});
      }
    }
  }
  for (const ClassId cls : model.classes.ids()) {
    const std::vector<ClassId> kinds = kindsOf(cls);
    for (std::size_t index = 0; index < kinds.size(); ++index)
      ties.push_back({{kinds[index]}, {kinds[(index + 1) % kinds.size()]}, 1, false, budgets::pullOfSibling});
  }
  return without(std::move(ties), [](const Tie& tie) {
    return !std::isfinite(tie.ratio) || tie.ratio <= 0 ||
           std::ranges::find_first_of(tie.few, tie.many) != tie.few.end();
  });
}

/// Least squares on the logarithms: each round moves each class halfway to where its ties pull it.
Proportions balanced(Proportions counts, const std::vector<Tie>& ties, const std::vector<Quota>& quotas,
                     double damping) {
  const Table<ClassId, bool> noneSettled(counts.size());
  scaleToQuotas(counts, quotas, noneSettled);
  for (std::size_t round = 0; round < budgets::balancingRounds; ++round) {
    Proportions pull(counts.size());
    Proportions weight(counts.size(), budgets::pullToAverage);
    const std::vector<ClassId> populated = filtered(counts.ids(), [&](ClassId cls) { return counts[cls] > 0; });
    double average = 0;
    for (const ClassId cls : populated) average += std::log(counts[cls]) / static_cast<double>(populated.size());
    for (const ClassId cls : populated) pull[cls] = budgets::pullToAverage * (average - std::log(counts[cls]));
    for (const Tie& tie : ties) {
      const double lack = std::log(tie.ratio) * (tie.isLoose ? damping : 1) -
                          std::log(sumOver(counts, tie.many) / sumOver(counts, tie.few));
      if (!std::isfinite(lack)) continue;
      const double strength = tie.weight * (tie.isLoose && lack < 0 ? budgets::pullOfSurplus : 1);
      for (const auto& [side, sign] : {std::pair(&tie.many, 1), std::pair(&tie.few, -1)}) {
        for (const ClassId cls : *side) {
          pull[cls] += sign * strength * lack;
          weight[cls] += tie.weight;
        }
      }
    }
    for (const ClassId cls : populated) counts[cls] *= std::exp(pull[cls] / weight[cls] / 2);
    scaleToQuotas(counts, quotas, noneSettled);
  }
  return counts;
}

bool isUnderQuota(const std::vector<Quota>& quotas, ClassId cls) {
  return std::ranges::any_of(quotas, [&](const Quota& quota) { return quota.covers(cls); });
}

Proportions sampleProportions(const ClassCounts& sample, const std::vector<Quota>& quotas) {
  double asked = 0;
  double seen = 0;
  for (const Quota& quota : quotas) {
    asked += static_cast<double>(quota.count);
    seen += sumOver(sample, quota.classes);
  }
  Proportions counts(sample.size());
  for (const ClassId cls : counts.ids()) counts[cls] = static_cast<double>(sample[cls]) * (seen > 0 ? asked / seen : 1);
  scaleToQuotas(counts, quotas, Table<ClassId, bool>(counts.size()));
  return counts;
}

}  // namespace

std::vector<PartnerBound> partnerBoundsOf(const Demands& demands) {
  const Model& model = demands.model();
  std::map<EndId, PartnerBound> bounds;
  for (const EndId id : model.ends.ids()) {
    const End& end = model.ends[id];
    if (model.associations[end.association].ends.size() != 2 || model.isComputed(end.association)) continue;
    const bool isQualified = !model.ends[model.opposite(id)].qualifiers.empty();
    bounds[id] = {id, end.multiplicity.lower(), isQualified ? std::nullopt : end.multiplicity.upper()};
  }
  for (const InvariantId id : model.invariants.ids()) {
    if (demands.bounds().invariants[id].value != InvariantUse::Active) continue;
    for (const PartnerBound& stated : normalFormOf(model).facts(id).sizes.partners) {
      if (!bounds.contains(stated.end)) continue;
      PartnerBound& bound = bounds[stated.end];
      bound.lower = std::max(bound.lower, stated.lower);
      if (stated.upper) bound.upper = std::min(*stated.upper, bound.upper.value_or(*stated.upper));
    }
  }
  return mapped(bounds, [](const auto& entry) { return entry.second; });
}

void scaleToQuotas(Proportions& counts, const std::vector<Quota>& quotas, Table<ClassId, bool> isSettled) {
  for (const Quota& quota : quotas) {
    const std::vector<ClassId> open = without(quota.classes, [&](ClassId cls) { return isSettled[cls]; });
    const double present = sumOver(counts, open);
    const double room = std::max(0.0, static_cast<double>(quota.count) - (sumOver(counts, quota.classes) - present));
    for (const ClassId cls : open) {
      counts[cls] = room * (present > 0 ? counts[cls] / present : 1 / static_cast<double>(open.size()));
      isSettled[cls] = true;
    }
  }
}

Proportions naturalProportions(const Demands& demands, const std::vector<Quota>& quotas, const ClassCounts& sample) {
  if (!sample.empty()) return sampleProportions(sample, quotas);
  const Model& model = demands.model();
  const auto largest = static_cast<double>(std::ranges::max(quotas, {}, &Quota::count).count);
  Proportions even(model.classes.size());
  for (const ClassId cls : even.ids()) even[cls] = isWorthPopulating(model, cls) ? std::max(largest, 1.0) : 0;
  const std::vector<Tie> ties = tiesOf(demands);
  Proportions counts = balanced(even, ties, quotas, 1);

  // A deep chain of "many" ends would leave nothing for its top, so the classes differ by the root of the size at most.
  const double ample = std::max(largest, static_cast<double>(budgets::amplestUnnamedClass));
  const std::vector<ClassId> open = filtered(counts.ids(), [&](ClassId cls) {
    const auto fixes = [&](const Quota& quota) { return quota.isOfOneClass() && quota.covers(cls); };
    return counts[cls] > 0 && std::ranges::none_of(quotas, fixes);
  });
  if (open.empty()) return counts;
  const auto logarithms = [&] { return mapped(open, [&](ClassId cls) { return std::log(counts[cls]); }); };
  const auto damping = [&] {
    const auto [least, most] = std::ranges::minmax(logarithms());
    return std::log(ample) / std::max(std::log(ample), 2 * (most - least));
  };
  // The ends that allow any ratio give way first, and then all.
  if (damping() < 1) counts = balanced(even, ties, quotas, damping());
  const double rest = damping();
  const double middle = std::ranges::min(logarithms()) / 2 + std::ranges::max(logarithms()) / 2;
  for (const ClassId cls : open) counts[cls] = std::exp(middle + rest * (std::log(counts[cls]) - middle));
  scaleToQuotas(counts, quotas, Table<ClassId, bool>(counts.size()));

  for (const ClassId cls : counts.ids()) {
    if (!isUnderQuota(quotas, cls)) counts[cls] = std::min(counts[cls], ample);
  }
  return counts;
}

}  // namespace specimen
