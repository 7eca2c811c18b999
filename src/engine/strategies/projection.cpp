#include "engine/strategies/projection.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/deepening.hpp"
#include "engine/features.hpp"
#include "engine/optimise/agreement.hpp"
#include "engine/stopwatch.hpp"
#include "model/navigation.hpp"

namespace specimen {
namespace {

/// Whether an object model that meets the requirement still does with no new links and values but those that are read.
bool survivesProjection(const Model& model, const Requirement& requirement, const Features& read) {
  const std::set<AssociationId>& kept = read.associations;
  const auto isKept = [&](AssociationId association) {
    return !model.isComputed(association) && kept.contains(association) &&
           std::ranges::all_of(contributorsOf(model, association), [&](const std::vector<EndId>& ends) {
             const AssociationId contributor = model.ends[ends.front()].association;
             return !model.isComputed(contributor) && kept.contains(contributor);
           });
  };
  switch (requirement.need) {
    case Need::Invariant:
    case Need::Subsets:
      return false;
    case Need::Multiplicity:
      return isKept(model.ends[requirement.id<EndId>()].association);
    case Need::LinkMin:
    case Need::LinkMax:
      return isKept(requirement.id<AssociationId>());
    case Need::DefinedMin:
      return read.attributes.contains(requirement.id<AttributeId>());
    default:
      return true;
  }
}

std::optional<Space> projectedSpace(const Demands& demands, const Relaxation& relaxation, const Features& read) {
  const std::set<AssociationId>& associations = read.associations;
  SpaceBuilder builder(demands, relaxation, newObjectsAllowed(demands, relaxation));
  double links = 0;
  for (const AssociationId association : associations) {
    double own = 1;
    for (const auto& column : builder.openColumns(association)) own *= static_cast<double>(column.size());
    links += own;
  }
  if (links > budgets::largestEarlyRefutation || !builder.space().isComplete) return std::nullopt;
  for (const AssociationId association : associations) builder.offerAll(association);
  const auto undefined = std::make_shared<const Domain>(Domain{.values = {Value()}});
  for (const ClassId cls : demands.model().classes.ids()) {
    for (const AttributeId attribute : demands.model().classes[cls].attributes) {
      if (read.attributes.contains(attribute) || demands.model().attributes[attribute].derivation) continue;
      for (const ObjectId slot : builder.space().newSlots[cls])
        fieldOf(demands.model(), builder.space().slots[slot], attribute) = undefined;
    }
  }
  return std::move(builder.space());
}

}  // namespace

std::vector<Value> valuesRuledOut(const Demands& demands, Relaxation relaxation, const Term& term,
                                  std::span<const Value> values, std::size_t allowance,
                                  const SearchOptions& options) try {
  const Stopwatch stopwatch(options, Phase::Grounding);
  const Model& model = demands.model();
  Features read = featuresReadBy(model, term.expr);
  // An object of an association class does not exist without its link.
  for (const AssociationId id : model.associations.ids()) {
    if (model.associations[id].linkClass) read.associations.insert(id);
  }
  for (const Requirement& requirement : demands.all()) {
    if (!survivesProjection(model, requirement, read)) relaxation.dropped.insert(requirement);
  }
  std::optional<Space> space = projectedSpace(demands, relaxation, read);
  if (!space) return {};
  Attempt attempt(demands, relaxation, std::move(*space), firstUnrolling, allowance, options);
  for (const Requirement& requirement : demands.all()) {
    if (relaxation.keeps(requirement)) attempt.require(attempt.literalOf(requirement));
  }
  const Lit isCutOff = attempt.valueOf(term.expr).cutOff;
  return filtered(values, [&](const Value& value) {
    Effort budget = budgets::effortPerRelaxation + budgets::effortPerGate * attempt.circuit().size();
    const Lit mayHave = attempt.circuit().either(isCutOff, hasValues(attempt, {&term, 1}, {&value, 1}));
    return attempt.check(std::array{mayHave}, budget) == Answer::None;
  });
} catch (const LimitReached&) {
  return {};
}

}  // namespace specimen
