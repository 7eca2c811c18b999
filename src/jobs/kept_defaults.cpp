#include "jobs/kept_defaults.hpp"

#include <set>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/reachable_expressions.hpp"
#include "engine/search.hpp"
#include "engine/verify.hpp"
#include "eval/evaluator.hpp"
#include "ground/space/domain.hpp"

namespace specimen {
namespace {

std::set<AttributeId> attributesInViolations(const ObjectModel& objects, const Control& control) {
  const Model& model = objects.model();
  Evaluator evaluator(objects, control);
  std::vector<const Expr*> violated;
  for (const InvariantId id : model.invariants.ids()) {
    if (!evaluator.holds(id)) violated.push_back(&model.invariants[id].body);
  }
  std::set<AttributeId> attributes;
  forEachRunBy(model, violated, [&](const Expr& expr) {
    if (const auto* read = expr.as<node::Attribute>()) attributes.insert(read->attribute);
  });
  return attributes;
}

bool boundsAllowDefault(const Demands& demands, AttributeId id) {
  const Value& value = demands.model().attributes[id].unsetValue;
  const AttributeBounds& bounds = demands.bounds().attributes[id];
  if (value.isNull()) return bounds.defined.min.value != unlimited;
  if (value.asCollection() != nullptr) return bounds.size.min.value == 0;
  return domainOf(demands, id).contains(value);
}

/// Nothing if no default is left to keep.
std::optional<Problem> withDefaultsGiven(const Demands& demands, const Control& control) {
  const Model& model = demands.model();
  const std::set<AttributeId> open = attributesInViolations(demands.facts(), control);
  std::optional<Problem> narrowed;
  for (const AttributeId attribute : demands.storedAttributes()) {
    if (open.contains(attribute) || !boundsAllowDefault(demands, attribute)) continue;
    for (const ClassId cls : model.classes[model.attributes[attribute].owner].descendants) {
      for (const ObjectId id : demands.problem().given.objectsOf(cls)) {
        if (demands.isSettled(*demands.facts()[id].identity, attribute)) continue;
        if (!narrowed) narrowed = demands.problem();
        narrowed->given.set(id, attribute, model.attributes[attribute].unsetValue);
      }
    }
  }
  return narrowed;
}

}  // namespace

std::optional<ObjectModel> completionKeepingDefaults(const Demands& demands, const SearchOptions& options) try {
  const std::optional<Problem> problem = withDefaultsGiven(demands, options.control);
  if (!problem) return std::nullopt;
  const Demands narrowed(*problem);
  Search search(narrowed, {}, options);
  if (search.next(budgets::effortPerRareQuery) != Answer::Found) return std::nullopt;
  polish(search.attempt(), {});
  ObjectModel objects = search.attempt().objectModel();
  verify(demands, demands.all(), objects, options);
  return objects;
} catch (const LimitReached&) {
  return std::nullopt;
}

}  // namespace specimen
