#include "engine/variants/site_slices.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/strategies/relevance.hpp"

namespace specimen {
namespace {

/// For each class, those in which its objects must have a partner.
Table<ClassId, std::vector<ClassId>> requiredPartnersIn(const Model& model) {
  Table<ClassId, std::vector<ClassId>> partners(model.classes.size());
  for (const End& end : model.ends) {
    if (end.multiplicity.lower() == 0) continue;
    for (const EndId other : model.associations[end.association].ends) {
      if (model.ends[other].position == end.position) continue;
      for (const ClassId cls : model.classes[model.ends[other].cls].descendants) partners[cls].push_back(end.cls);
    }
  }
  return partners;
}

/// What the site's texts and the bounds' minima can see, with the partners that this needs.
std::set<ClassId> classesToTest(const Demands& demands, std::span<OpenVariant* const> ofSite, Requirements requirements,
                                const Table<ClassId, std::vector<ClassId>>& partners) {
  const Model& model = demands.model();
  const Site& site = *ofSite.front()->variant->site;
  std::vector<Term> terms{{"", site.original.body}};
  for (const OpenVariant* openVariant : ofSite) terms.push_back({"", openVariant->variant->meaning.body});
  if (site.kind == SiteKind::Multiplicity) requirements.push_back({Need::Multiplicity, site.end.index});
  const Table<ClassId, bool> isRelevant = relevantClasses(demands, requirements, terms);
  std::vector<ClassId> pending = filtered(isRelevant.ids(), [&](ClassId cls) { return isRelevant[cls]; });
  if (!site.frame.empty()) pending.push_back(site.frame.front().classId());
  std::set<ClassId> classes;
  while (!pending.empty() && classes.size() <= budgets::mostSlicedClasses) {
    const ClassId next = pending.back();
    pending.pop_back();
    for (const ClassId cls : model.classes[next].descendants) {
      if (classes.insert(cls).second) pending.insert(pending.end(), partners[cls].begin(), partners[cls].end());
    }
  }
  return classes;
}

}  // namespace

std::vector<SiteSlice> sliceSites(const Demands& demands, const std::vector<OpenVariant*>& openVariants) {
  std::vector<SiteSlice> slices;
  if (demands.model().classes.size() <= budgets::mostSlicedClasses &&
      openVariants.size() <= budgets::mostUnslicedVariants)
    return slices;
  const Table<ClassId, std::vector<ClassId>> partners = requiredPartnersIn(demands.model());
  const Requirements minima = without(
      demands.all(), [](const Requirement& each) { return each.need != Need::ClassMin && each.need != Need::LinkMin; });
  for (auto first = openVariants.begin(); first != openVariants.end();) {
    const auto past = std::find_if(first, openVariants.end(), [&](const OpenVariant* next) {
      return next->variant->site != (*first)->variant->site;
    });
    const std::span<OpenVariant* const> ofSite(std::exchange(first, past), past);
    std::set<ClassId> classes = classesToTest(demands, ofSite, minima, partners);
    if (classes.empty() || classes.size() > budgets::mostSlicedClasses) continue;
    if (slices.empty() || slices.back().classes.size() >= budgets::sharedSliceClasses ||
        slices.back().openVariants.size() >= budgets::sharedSliceVariants)
      slices.emplace_back();
    slices.back().classes.merge(classes);
    slices.back().openVariants.insert(slices.back().openVariants.end(), ofSite.begin(), ofSite.end());
  }
  return slices;
}

}  // namespace specimen
