#include "engine/strategies/stages.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "engine/reachable_expressions.hpp"
#include "engine/strategies/seeding.hpp"
#include "engine/strategies/sparse.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

std::set<OperationId> operationsRunBy(const Model& model, std::vector<const Expr*> roots) {
  std::set<OperationId> operations;
  forEachRunBy(model, std::move(roots), [&](const Expr& expr) {
    if (const auto* call = expr.as<node::Call>()) operations.insert(call->operation);
  });
  return operations;
}

/// Unrolling can make a large formula of few objects.
bool invariantsRecurse(const Model& model) {
  return std::ranges::any_of(operationsRunBy(model, rootsOf(model)), [&](OperationId id) {
    const auto& body = model.operations[id].query;
    return body && operationsRunBy(model, {&*body}).contains(id);
  });
}

void addSparseStages(const Demands& demands, const Relaxation& relaxation, const ClassCounts& counts,
                     std::vector<Stage>& stages) {
  std::int64_t largest = 0;
  for (const ClassId cls : counts.ids()) largest = std::max(largest, counts[cls] + demands.givenCount(cls));
  for (std::size_t width = 1; width <= budgets::widestSparse && static_cast<std::int64_t>(2 * width) <= largest;
       width *= 2) {
    for (const bool tree : {false, true}) {
      if (tree && !hasReflexiveAssociation(demands.model())) continue;
      stages.push_back({"sparse links", [&demands, &relaxation, counts, width, tree] {
                          return sparseSpace(demands, relaxation, counts, {width, tree});
                        }});
    }
    if (width != 2 || largest <= static_cast<std::int64_t>(width * budgets::widestSparse)) continue;
    stages.push_back({"sparse links", [&demands, &relaxation, counts, width] {
                        return sparseSpace(demands, relaxation, counts, {.width = width, .staggered = true});
                      }});
  }
}

}  // namespace

std::vector<Stage> narrowStages(const Demands& demands, const Relaxation& relaxation, const ClassCounts& guess,
                                const SearchOptions& options) {
  const Strategies& strategies = options.strategies;
  const bool isUnbounded = hasGuessedClass(demands, relaxation);
  const ClassCounts allowed =
      newObjectsAllowed(demands, withRoom(demands, relaxation, ClassCounts(guess.size(), limits::objectSlots)));
  const double whole = denseSize(demands, allowed);
  const auto small = static_cast<double>(strategies.smallProblem);
  std::vector<Stage> stages;
  const bool isSmall = !relaxation.listsValues && whole <= small && !invariantsRecurse(demands.model());

  if (strategies.seeding && demands.facts().size() > 0 && denseSize(demands, guess) > budgets::sparseFrom * small) {
    for (const std::size_t width : {1, 4}) {
      stages.push_back({"witness seeding",
                        [&, guess, width] { return seededSpace(demands, relaxation, guess, width, options.control); }});
    }
  }
  // Where the whole space is out of reach, large guesses mostly delay the answer that it is.
  const double largest = whole <= limits::candidateLinks && !isUnbounded
                             ? whole
                             : std::max(budgets::largestHopelessGuess, 2 * denseSize(demands, guess));
  double previous = 0;
  for (std::int64_t spare = 0; previous <= std::min<double>(largest, limits::candidateLinks) &&
                               (!isUnbounded || spare <= limits::guessedObjects);
       spare = std::max<std::int64_t>(1, 2 * spare)) {
    ClassCounts counts = allowed;
    for (const ClassId cls : counts.ids()) {
      if ((strategies.smallestFirst || isUnbounded) && (!isSmall || spare == 0) && guess[cls] < allowed[cls])
        counts[cls] = std::min(allowed[cls], guess[cls] + spare);
    }
    const double size = denseSize(demands, counts);
    const bool isWhole = std::ranges::equal(counts, allowed);
    if (size < budgets::worthwhileSaving * previous && !isWhole && (spare > 1 || !isUnbounded)) continue;
    if (strategies.sparseLinks && size > budgets::sparseFrom * small && (spare <= 1 || isWhole) &&
        (!isSmall || spare == 0))
      addSparseStages(demands, relaxation, counts, stages);
    if (isWhole && !relaxation.listsValues) break;
    if (!isSmall && (isWhole || budgets::worthwhileSaving * size <= whole)) {
      stages.push_back(
          {"smallest first",
           [&demands, &relaxation, counts, spare] { return denseSpace(demands, relaxation, counts, 2 + spare); }, spare,
           counts});
    }
    if (isWhole) break;
    previous = size;
  }
  return stages;
}

Space denseSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& newObjects,
                 std::size_t qualifierChoices) {
  SpaceBuilder builder(demands, relaxation, newObjects, qualifierChoices);
  for (const AssociationId association : demands.model().associations.ids()) builder.offerAll(association);
  return std::move(builder.space());
}

bool isFinite(const Demands& demands) {
  for (const AssociationId association : demands.model().associations.ids()) {
    if (mayRepeatLinks(demands.model(), association)) return false;
  }
  return !hasGuessedClass(demands, {}) && std::ranges::none_of(demands.storedAttributes(), [&](AttributeId attribute) {
    const Domain domain = domainOf(demands, attribute);
    return domain.isOpen() || domain.isPartial;
  });
}

double denseSize(const Demands& demands, const ClassCounts& newObjects) {
  const Model& model = demands.model();
  const auto slotsOf = [&](ClassId cls) {
    double slots = 0;
    for (const ClassId exact : model.classes[cls].descendants)
      slots += static_cast<double>(newObjects[exact] + demands.givenCount(exact));
    return slots;
  };
  double size = 0;
  for (const ClassId cls : model.classes.ids())
    size += static_cast<double>(newObjects[cls]) * static_cast<double>(1 + model.classes[cls].attributes.size());
  for (const AssociationId id : model.associations.ids()) {
    if (model.isComputed(id)) continue;
    const Association& association = model.associations[id];
    double links = association.linkClass ? slotsOf(*association.linkClass) : 1;
    for (const EndId end : association.ends)
      links *= slotsOf(model.ends[end].cls) * std::pow(budgets::keysOfEndlessType, model.ends[end].qualifiers.size());
    size += links;
  }
  return size;
}

double wholeSize(const Demands& demands, const Relaxation& relaxation) {
  return denseSize(demands, newObjectsAllowed(demands, relaxation));
}

}  // namespace specimen
