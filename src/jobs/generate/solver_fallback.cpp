#include "jobs/generate/solver_fallback.hpp"

#include <numeric>

#include "base/budgets.hpp"
#include "engine/explain/explain.hpp"
#include "engine/refutation.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

Expr applied(Expr::Node node, Type type, std::vector<Expr> operands) {
  return makeExpr(std::move(node), std::move(type), {}, std::move(operands));
}

Expr isFilled(const Model& model, const Quota& quota) {
  const Type integer = Type::of(TypeKind::Integer);
  Expr sum = makeExpr(node::Literal{Value::integer(0)}, integer, {});
  for (const ClassId cls : quota.classes) {
    Expr own = condition::allInstances(cls);
    if (model.classes[cls].descendants.size() > 1)
      own = applied(node::TypeOp{TypeOpKind::SelectByType, Type::of(cls)}, own.type, {own});
    const Expr size = applied(node::Builtin{Op::Size}, integer, {own});
    sum = applied(node::Builtin{Op::Add}, integer, {sum, size});
  }
  return condition::equals(std::move(sum), Value::integer(quota.count));
}

Expr isPopulated(const Quota& quota) {
  Expr some = condition::constant(false);
  for (const ClassId cls : quota.classes) some = condition::either(std::move(some), condition::hasObjects(cls));
  return some;
}

/// The quotas that no bound of a class can state, as the goal of a search.
struct QuotaGoal {
  std::vector<const Quota*> quotas;
  Premises premises;

  void add(const Quota& quota, Expr holds) {
    quotas.push_back(&quota);
    if (premises.goal) holds = condition::both(premises.goal->expr, std::move(holds));
    premises.goal = std::make_shared<const Term>(Term{"--objects", std::move(holds)});
  }
};

/// Names the user's option wherever the engine blames a bound that stands for one.
Conflict conflictInQuotas(const Demands& demands, const Core& core, const std::vector<Quota>& quotas,
                          const QuotaGoal& goal, const SearchOptions& options) {
  Conflict conflict = reasonOf(demands, core, options).conflict;
  std::set<const Quota*> blamed(goal.quotas.begin(), goal.quotas.end());
  std::vector<Cause> causes;
  for (std::size_t index = 0; index < core.requirements.size(); ++index) {
    const Requirement& each = core.requirements[index];
    const auto quota = std::ranges::find_if(quotas, [&](const Quota& one) {
      if (each.need == Need::NonEmpty) return one.count > 0;
      return (each.need == Need::ClassMin || each.need == Need::ClassMax) && one.covers(each.id<ClassId>());
    });
    if (quota == quotas.end()) causes.push_back(conflict.causes[index]);
    if (quota != quotas.end()) blamed.insert(&*quota);
  }
  for (const Quota* quota : blamed) causes.push_back(causeOf(demands.model(), *quota));
  conflict.causes = std::move(causes);
  // The search for a conflict never does without its goal.
  if (!goal.quotas.empty()) conflict.isMinimal = false;
  return conflict;
}

SolverAnswer solveWithin(const Problem& problem, const std::vector<Quota>& quotas, const QuotaGoal& goal,
                         const SearchOptions& options) {
  const Demands demands(problem);
  SideSearch side(demands, {}, goal.premises, options);
  const Answer answer = side.run(budgets::effortPerRareQuery);
  if (answer == Answer::Found) return {side.search().attempt().objectModel()};
  if (answer != Answer::None) return {};
  const Core core = findCore(demands, side.search(), options, goal.premises);
  return {std::nullopt, conflictInQuotas(demands, core, quotas, goal, options)};
}

}  // namespace

bool cannotCoexist(const Demands& demands, const std::vector<ClassId>& classes, const Control& control) {
  const std::vector<Expr> goals = mapped(classes, condition::hasObjects);
  const auto addressOf = [](const Expr& goal) { return &goal; };
  const Requirements rules = without(demands.all(), [](const Requirement& each) {
    return each.need == Need::ClassMin || each.need == Need::ClassMax;
  });
  return isQuicklyProved(demands, {rules, mapped(goals, addressOf)}, control);
}

std::optional<Conflict> conflictAtAnySize(Problem problem, const std::vector<Quota>& quotas,
                                          const SearchOptions& options) {
  if (std::ranges::none_of(quotas, &Quota::count)) return std::nullopt;
  options.control.progress("asking whether the model has any object model");
  QuotaGoal goal;
  for (const Quota& quota : quotas) {
    if (quota.isOfOneClass()) {
      const std::int64_t least = std::min<std::int64_t>(quota.count, 1);
      const auto given = std::ssize(problem.given.objectsOf(quota.classes.front()));
      problem.bounds.classes[quota.classes.front()].count = {{least}, {given + budgets::modestSpare}, true};
    } else if (quota.named && quota.count > 0) {
      goal.add(quota, isPopulated(quota));
    }
  }
  std::optional<Conflict> conflict = solveWithin(problem, quotas, goal, options).conflict;
  if (!conflict) return std::nullopt;
  for (const Quota& quota : quotas) {
    const auto blamed = std::ranges::find(conflict->causes, causeOf(*problem.model, quota).name, &Cause::name);
    if (blamed != conflict->causes.end()) blamed->detail = "at least one such object exists";
  }
  return conflict;
}

SolverAnswer askSolver(Problem problem, const std::vector<Quota>& quotas, const Census& census,
                       const SearchOptions& options) {
  const Model& model = *problem.model;
  options.control.progress("asking the solver");
  QuotaGoal goal;
  for (const Quota& quota : quotas) {
    if (!quota.isOfOneClass()) goal.add(quota, isFilled(model, quota));
  }
  const Demands demands(problem);
  if (std::accumulate(census.start.begin(), census.start.end(), std::int64_t{0}) > budgets::mostSolvedObjects) {
    const Core all{demands.all(), false, goal.premises, true};
    if (standingOf(demands, refutationOf(all), ProofEffort::Deep, options.control) == Standing::Open) return {};
    return {std::nullopt, conflictInQuotas(demands, minimise(demands, all, options), quotas, goal, options)};
  }
  if (hasGuessedClass(demands, {})) {
    Problem likely = problem;
    for (const ClassId cls : model.classes.ids()) {
      const std::int64_t count = census.start[cls] + demands.givenCount(cls);
      likely.bounds.classes[cls].count = {{count}, {count}};
    }
    const Demands guess(likely);
    SideSearch side(guess, {}, {}, options);
    if (side.run(budgets::effortPerRareQuery) == Answer::Found) return {side.search().attempt().objectModel()};
  }
  for (const Quota* quota : goal.quotas) {
    for (const ClassId cls : quota->classes) {
      CountBounds& count = problem.bounds.classes[cls].count;
      if (count.maxIsGuess) count = {count.min, {quota->count}};
    }
  }
  return solveWithin(problem, quotas, goal, options);
}

}  // namespace specimen
