#include "jobs/validate/guesses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "engine/refutation.hpp"
#include "engine/verify.hpp"
#include "normal/conditions.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

/// The collection attributes whose max size is a guess, and which an object that is not frozen may have.
std::vector<AttributeId> attributesOfGuessedSize(const Demands& demands) {
  const Model& model = demands.model();
  const auto mayHaveOpenObjects = [&](ClassId cls) {
    const CountBounds& count = demands.bounds().classes[cls].count;
    return model.classes[cls].hasObjects() && !demands.isFrozen(cls) && (count.max.value != 0 || count.maxIsGuess);
  };
  return without(demands.storedAttributes(), [&](AttributeId id) {
    const Attribute& attribute = model.attributes[id];
    return !attribute.type.is(TypeKind::Collection) ||
           std::ranges::none_of(model.classes[attribute.owner].descendants, mayHaveOpenObjects) ||
           std::ranges::none_of(domainOf(demands, id).collections, &Domain::Collections::sizeIsGuess);
  });
}

/// That one guess is exceeded.
struct Excess {
  std::string key;
  Problem problem;
  Premises premises;
};

Excess excessOf(Problem problem, ClassId cls) {
  CountBounds& count = problem.bounds.classes[cls].count;
  count.min.value = ++count.max.value;
  return {problem.model->classes[cls].name + "_max", std::move(problem)};
}

/// That some object's attribute has more than so many elements.
Expr hasMoreElements(const Model& model, AttributeId id, std::int64_t most) {
  const Attribute& attribute = model.attributes[id];
  // The limit is also that of the inner collections, of which a proof cannot speak.
  if (attribute.type.element().is(TypeKind::Collection)) return condition::constant(true);
  const Type owner = Type::of(attribute.owner);
  const Expr elements = makeExpr(node::Attribute{id}, attribute.type, {}, {variableOf(0, owner)});
  return condition::exists(condition::allInstances(attribute.owner), {{"", owner, 0}},
                           sizeIs(elements, Op::Greater, most));
}

Excess excessOf(Problem problem, AttributeId id) {
  const Model& model = *problem.model;
  std::string key =
      fmt::format("{}_{}_maxSize", model.classes[model.attributes[id].owner].name, model.attributes[id].name);
  auto goal = std::make_shared<const Term>(
      Term{key, hasMoreElements(model, id, problem.bounds.attributes[id].size.max.value++)});
  return {std::move(key), std::move(problem), {.goal = std::move(goal)}};
}

class GuessInspector {
 public:
  GuessInspector(Problem problem, const SearchOptions& options) : problem_(std::move(problem)), options_(options) {}

  Beyond run(Thoroughness thoroughness) && {
    confirmByCounting();
    // Each guess that is confirmed becomes a limit, on which the proof of another may rest.
    while (thoroughness >= Thoroughness::Proof && confirmOne([&](const Excess& each) { return isRefuted(each); })) {
    }
    while (thoroughness == Thoroughness::Search &&
           confirmOne([&](const Excess& each) { return !beyond_.example && isNeverFound(each); })) {
    }
    if (beyond_.example) return std::move(beyond_);
    confirmOne([&](const Excess& each) {
      if (beyond_.exceeded.empty()) beyond_.exceeded = each.key;
      return false;
    });
    return std::move(beyond_);
  }

 private:
  void confirmByCounting() {
    const Demands demands(problem_);
    if (!hasGuessedClass(demands, {})) return;
    const ClassCounts allowed = newObjectsAllowed(demands, {});
    const ClassCounts most = mostNewObjects(demands, dropping(demands, demands.all(), 1), options_.control);
    for (const ClassId cls : most.ids()) {
      if (most[cls] <= allowed[cls]) problem_.bounds.classes[cls].count.maxIsGuess = false;
    }
  }

  template <class IsImpossible>
  bool confirmOne(const IsImpossible& isImpossible) {
    const Demands demands(problem_);
    for (const ClassId cls : problem_.model->classes.ids()) {
      if (!isGuessed(demands, {}, cls) || !isImpossible(excessOf(problem_, cls))) continue;
      problem_.bounds.classes[cls].count.maxIsGuess = false;
      confirmByCounting();
      return true;
    }
    for (const AttributeId id : attributesOfGuessedSize(demands)) {
      if (!isImpossible(excessOf(problem_, id))) continue;
      problem_.bounds.attributes[id].size.maxIsGuess = false;
      return true;
    }
    return false;
  }

  bool isRefuted(const Excess& excess) const {
    const Demands demands(excess.problem);
    Refutation refutation{demands.all()};
    if (excess.premises.goal) refutation.goals.push_back(&excess.premises.goal->expr);
    return isQuicklyProved(demands, refutation, options_.control);
  }

  bool isNeverFound(const Excess& excess) {
    const Demands demands(excess.problem);
    SideSearch side(demands, {}, excess.premises, options_);
    const Answer answer = side.run(budgets::effortPerRefutation);
    if (answer == Answer::Found)
      beyond_ = {excess.key,
                 checkedSolution(side.search().attempt(), demands.all(), options_, excess.premises.goal.get())};
    return answer == Answer::None;
  }

  Problem problem_;
  const SearchOptions& options_;
  Beyond beyond_;
};

}  // namespace

bool hasGuesses(const Problem& problem) {
  const Demands demands(problem);
  return hasGuessedClass(demands, {}) || !attributesOfGuessedSize(demands).empty();
}

Problem withinGuesses(Problem problem) {
  for (const AttributeId id : attributesOfGuessedSize(Demands(problem)))
    problem.bounds.attributes[id].size.maxIsGuess = false;
  for (ClassBounds& cls : problem.bounds.classes) cls.count.maxIsGuess = false;
  return problem;
}

bool hasAllValues(const Space& space) {
  return space.isComplete && std::ranges::none_of(space.slots, [](const ObjectSlot& slot) {
           return std::ranges::any_of(slot.fields, [](const auto& domain) { return domain && domain->isPartial; });
         });
}

Beyond lookBeyondGuesses(Problem problem, Thoroughness thoroughness, const SearchOptions& options) {
  return GuessInspector(std::move(problem), options).run(thoroughness);
}

Beyond lookBeyondGuessedPairs(const Problem& problem, const Sides& sides, const SearchOptions& options) {
  if (!problem.bounds.isDerived) return lookBeyondGuesses(problem, Thoroughness::Search, options);
  if (lookBeyondGuesses(problem, Thoroughness::Counting, options).exceeded.empty()) return {};
  // One class after another is the first that has objects.
  Problem rest = problem;
  for (const ClassId cls : sides.classes.ids()) {
    if (sides.classes[cls] != Side::Source || !problem.model->classes[cls].hasObjects()) continue;
    CountBounds& count = rest.bounds.classes[cls].count;
    count.min.value = std::max<std::int64_t>(count.min.value, 1);
    if (Beyond beyond = lookBeyondGuesses(rest, Thoroughness::Search, options); !beyond.exceeded.empty()) return beyond;
    count = {{0}, {0}};
  }
  return {};
}

}  // namespace specimen
