#include "engine/optimise/populate.hpp"

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/optimise/populate_in_parts.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/verify.hpp"
#include "model/metamodel.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

Lit hasObjects(Attempt& attempt, ClassId cls) {
  return attempt.circuit().any(guardsOf(attempt.objects().instances(cls)));
}

/// Calls `keep` whenever the solution has become better, and at first.
void grow(Attempt& attempt, const std::vector<ClassId>& populated, const std::function<void()>& keep) {
  keep();
  const Model& model = attempt.objects().model();
  std::vector<Lit> kept = mapped(populated, [&](ClassId cls) { return hasObjects(attempt, cls); });
  std::vector<Lit> classes;
  for (const ClassId cls : model.classes.ids()) {
    if (isWorthPopulating(model, cls)) classes.push_back(hasObjects(attempt, cls));
  }
  std::vector<Lit> associations;
  for (const AssociationId association : model.associations.ids()) {
    const auto isWorthIt = [&](ObjectId end) {
      return isWorthPopulating(model, attempt.objects().space().slots[end].identity->cls);
    };
    std::vector<Lit> links;
    for (const SymbolicLink& link : attempt.objects().links(association)) {
      if (std::ranges::all_of(link.link->ends, isWorthIt)) links.push_back(link.guard);
    }
    associations.push_back(attempt.circuit().any(std::move(links)));
  }
  Effort budget = budgets::growingEffort;
  satisfyMost(attempt, kept, classes, budget);
  keep();
  satisfyMost(attempt, kept, associations, budget);
  polish(attempt, std::move(kept));
  keep();
}

}  // namespace

void populate(const Demands& demands, Search& search, const SearchOptions& options, Population& population) {
  const Model& model = demands.model();
  std::vector<ClassId> populated;
  const auto keep = [&] { population.objects = checkedSolution(search.attempt(), options); };
  const bool isUnbounded = hasGuessedClass(demands, {});
  Effort budget = budgets::growingEffort;
  try {
    for (Answer answer = Answer::Found; answer == Answer::Found;) {
      grow(search.attempt(), populated, keep);
      if (isUnbounded && populated.empty()) populateInParts(demands, options, population);
      populated.clear();
      std::vector<ClassId> empty;
      for (const ClassId cls : model.classes.ids()) {
        if (isWorthPopulating(model, cls))
          (population.objects->objectsOf(cls).empty() ? empty : populated).push_back(cls);
      }
      population.isMaximal = population.isMaximal || empty.empty();
      if (population.isMaximal || (isUnbounded && std::ssize(*population.objects) > budgets::mostRegrown)) return;
      Expr hasMore = condition::constant(false);
      for (const ClassId cls : empty) hasMore = condition::either(std::move(hasMore), condition::hasObjects(cls));
      for (const ClassId cls : populated) hasMore = condition::both(std::move(hasMore), condition::hasObjects(cls));
      search.require(
          [populated, empty](Attempt& attempt) {
            std::vector<Lit> more = mapped(empty, [&](ClassId cls) { return hasObjects(attempt, cls); });
            std::vector<Lit> conditions{attempt.circuit().any(std::move(more))};
            for (const ClassId cls : populated) conditions.push_back(hasObjects(attempt, cls));
            return attempt.circuit().all(std::move(conditions));
          },
          std::move(hasMore));
      answer = isUnbounded ? search.nextIfCheap(budget) : search.next(budgets::growingEffort);
      population.isMaximal = answer == Answer::None;
    }
  } catch (const LimitReached&) {
    if (!population.objects) throw;
  }
}

}  // namespace specimen
