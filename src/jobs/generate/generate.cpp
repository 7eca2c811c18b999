#include "jobs/generate/generate.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/explain/causes.hpp"
#include "engine/stopwatch.hpp"
#include "engine/verify.hpp"
#include "jobs/generate/head_count.hpp"
#include "jobs/generate/solver_fallback.hpp"
#include "model/metamodel.hpp"
#include "model/objects/instances.hpp"

namespace specimen {
namespace {

std::vector<ClassId> classesIn(const Census& census) {
  return filtered(census.start.ids(), [&](ClassId cls) { return census.start[cls] > 0; });
}

/// The problem that the result must solve: the invariant to violate is negated in it.
Problem withViolation(Problem problem, const Steering& steering) {
  if (steering.breach) problem.bounds.invariants[steering.breach->invariant].value = InvariantUse::Negate;
  return problem;
}

class Generator {
 public:
  Generator(const Problem& problem, const Order& order, const SearchOptions& options, Generation& result)
      : model_(*problem.model),
        order_(order),
        options_(options),
        result_(result),
        usual_(problem),
        asked_(withViolation(problem, order.steering)) {
    if (order.steering.breach) violating_.emplace(asked_);
  }

  void run() {
    if (std::optional<Conflict> conflict = countHeads()) return refute(std::move(*conflict));
    // The search would try long to break a redundant invariant, or to populate a dead class.
    if (violating_ && cannotCoexist(*violating_, {}, options_.control) && isContradictory()) return;
    Census census = plan();
    if (cannotCoexist(required(), classesIn(census), options_.control)) {
      if (isContradictory()) return;
      if (findsDeadClasses(census)) census = plan();
    }
    const bool isLong = sumOf(census.start) >= budgets::leastPiloted + budgets::roomToGrow * std::ssize(usual_.facts());
    if (isLong && !pilot(census).objects && isContradictory()) return;
    LocalResult found = search(usual_, census, order_.steering);
    if (!found.objects && isContradictory()) return;
    if (!found.objects && findsDeadClasses(census)) {
      census = plan();
      found = search(usual_, census, order_.steering);
    }
    if (found.objects) return accept(std::move(*found.objects));
    SolverAnswer answer = askSolver(asked_, order_.quotas, census, options_);
    if (answer.conflict) return refute(std::move(*answer.conflict));
    result_.isBySolver = answer.objects.has_value();
    if (answer.objects) return accept(std::move(*answer.objects));
    result_.outcome.undecided = "the search found neither an object model nor a proof that there is none";
  }

 private:
  const Demands& required() const { return violating_ ? *violating_ : usual_; }

  /// Most objects obey an invariant that is to be violated, so it shapes the numbers unless that rules them out.
  std::optional<Conflict> countHeads() {
    const Stopwatch stopwatch(options_, Phase::Solving);
    options_.control.progress("counting");
    const auto conflictIn = [&](const Demands& demands) {
      capacities_ = keyCapacities(demands, static_cast<std::int64_t>(limits::generatedObjects), options_.control);
      return heads_.emplace(demands, order_.quotas, capacities_, options_.control).conflict();
    };
    std::optional<Conflict> conflict = conflictIn(required());
    if (!conflict && violating_ && conflictIn(usual_)) conflictIn(required());
    return conflict;
  }

  Census plan() {
    const Stopwatch stopwatch(options_, Phase::Solving);
    return heads_->census(order_.sampleCounts, dead_);
  }

  LocalResult search(const Demands& demands, const Census& census, const Steering& steering,
                     Persistence persistence = Persistence::Full) {
    LocalResult found = searchLocally(demands, census, steering, options_, persistence);
    culprits_ = found.culprits;
    result_.unmet =
        mapped(found.unmet, [&](const auto& rule) { return std::pair(causeOf(demands, rule.first), rule.second); });
    // To the search, a violation is only a wish.
    if (found.objects && violating_ && Evaluator(*found.objects, options_.control).holds(*result_.violated))
      found.objects.reset();
    return found;
  }

  /// Before a long search, a short one with the same classes. If that fails, the proofs get their turn first.
  LocalResult pilot(const Census& census) {
    Problem small = usual_.problem();
    ClassCounts proportions = census.start;
    Quota total{.count = budgets::probedObjects + std::ssize(usual_.facts())};
    for (const ClassId cls : model_.classes.ids()) {
      if (!model_.classes[cls].hasObjects()) continue;
      total.classes.push_back(cls);
      proportions[cls] += usual_.givenCount(cls);
      total.count += proportions[cls] > 0 ? 1 : 0;
      if (census.least[cls] > 1) small.bounds.classes[cls].count = {{1}, {total.count}, true};
    }
    const Demands demands(small);
    const std::vector<Quota> quotas{total};
    HeadCount heads(demands, quotas, capacities_, options_.control);
    if (heads.conflict()) return LocalResult();
    Census few = heads.census(proportions);
    few.total.reset();
    Steering plain;
    if (violating_) plain.breach = {*result_.violated, 1};
    return search(demands, few, plain, Persistence::Brief);
  }

  bool isContradictory() {
    if (std::exchange(hasSoughtContradiction_, true)) return false;
    const Stopwatch stopwatch(options_, Phase::Solving);
    std::optional<Conflict> conflict = conflictAtAnySize(asked_, order_.quotas, options_);
    if (conflict) refute(std::move(*conflict), true);
    return result_.outcome.status == Status::Unsatisfiable;
  }

  /// Once, among those whose number is free.
  bool findsDeadClasses(const Census& census) {
    if (std::exchange(hasSoughtDeadClasses_, true)) return false;
    options_.control.progress("looking for classes that can have no objects");
    for (const ClassId cls : classesIn(census)) {
      if (isGuessed(usual_, {}, cls) && cannotCoexist(required(), {cls}, options_.control)) dead_.insert(cls);
    }
    return !dead_.empty();
  }

  void refute(Conflict conflict, bool isForAnyCounts = false) {
    // A bounds file's keys have a place, and the options have none.
    const auto restricts = [&](const Cause& cause) {
      return cause.kind == CauseKind::Bound && (cause.span || (!cause.isDefault && !isForAnyCounts));
    };
    for (Cause& cause : conflict.causes) {
      if (!result_.violated || cause.name != model_.nameOf(*result_.violated)) continue;
      cause.detail = "--violate asks that it does not hold";
      result_.blamesViolation = true;
    }
    result_.unmet.clear();
    result_.outcome = {Status::Unsatisfiable, true, std::ranges::none_of(conflict.causes, restricts)};
    result_.outcome.conflicts.push_back(std::move(conflict));
  }

  void accept(ObjectModel objects) {
    options_.control.progress("checking the result");
    verify(required(), required().all(), objects, options_);
    options_.control.progress("summing up");
    result_.profile = profileOf(objects, options_.control);
    checkCounts(result_.profile.objects);
    measureSteering(objects);
    result_.verdicts = verdictsOn(objects);
    if (options_.statistics != nullptr)
      options_.statistics->answeredBy = {result_.isBySolver ? "solver" : "local search"};
    result_.unmet.clear();
    result_.objects = std::move(objects);
    result_.outcome.status = Status::Satisfiable;
  }

  /// Only what `verify` has not confirmed is evaluated.
  std::vector<ConstraintVerdict> verdictsOn(const ObjectModel& objects) const {
    const Bounds& bounds = asked_.bounds;
    const auto isOpen = [&](const Constraint& constraint) {
      if (constraint.kind == ViolationKind::Invariant)
        return bounds.invariants[constraint.invariant].value != InvariantUse::Active;
      if (constraint.kind == ViolationKind::Composition)
        return !bounds.aggregationsAcyclic.value || !bounds.sharingForbidden.value;
      return constraint.kind == ViolationKind::Redefines;
    };
    std::vector<ConstraintVerdict> evaluated = verdictsOf(objects, options_.control, isOpen);
    auto next = evaluated.begin();
    return mapped(constraintsOf(model_), [&](const Constraint& constraint) {
      return isOpen(constraint) ? std::move(*next++) : ConstraintVerdict{constraint.name, true, constraint.span};
    });
  }

  void checkCounts(const ClassCounts& counts) {
    for (const Quota& quota : order_.quotas) {
      std::int64_t sum = 0;
      for (const ClassId cls : quota.classes) sum += counts[cls];
      if (sum != quota.count)
        throw InternalError(fmt::format("the object model breaks {}", causeOf(model_, quota).name));
    }
    result_.unpopulated = filtered(model_.classes.ids(), [&](ClassId cls) {
      const auto empties = [&](const Quota& quota) { return quota.count == 0 && quota.covers(cls); };
      return counts[cls] == 0 && isWorthPopulating(model_, cls) && std::ranges::none_of(order_.quotas, empties);
    });
  }

  void measureSteering(const ObjectModel& objects) {
    if (order_.steering.shares.empty() && !result_.violated) return;
    const Stopwatch stopwatch(options_, Phase::Checking);
    Evaluator evaluator(objects, options_.control);
    if (result_.violated) {
      result_.violators = evaluator.violators(*result_.violated);
      // An invariant on a whole class, such as a key, is false for every object, though a few are to blame.
      const std::size_t all = instancesOf(objects, model_.invariants[*result_.violated].context).size();
      if (result_.violators.size() == all && !culprits_.empty() && !result_.isBySolver) result_.violators = culprits_;
    }
    for (const Share& share : order_.steering.shares) {
      ReachedShare reached{share.cls, order_.labels[result_.shares.size()], share.part};
      for (const ObjectId id : instancesOf(objects, share.cls)) {
        const Value self(objects[id].identity);
        ++reached.among;
        if (evaluator.evaluateLasting(share.condition, {&self, 1}).isTrue()) ++reached.holding;
      }
      result_.shares.push_back(std::move(reached));
    }
  }

  const Model& model_;
  const Order& order_;
  const SearchOptions& options_;
  Generation& result_;
  const Demands usual_;  ///< The local search is told of a violation by the steering.
  const Problem asked_;
  std::optional<Demands> violating_;
  std::vector<KeyCapacity> capacities_;
  std::optional<HeadCount> heads_;
  std::set<ClassId> dead_;
  std::vector<ObjectId> culprits_;  ///< Of the last search.
  bool hasSoughtContradiction_ = false;
  bool hasSoughtDeadClasses_ = false;
};

}  // namespace

bool ReachedShare::isMet() const {
  constexpr double percentagePoint = 0.01;
  const double miss = std::abs(static_cast<double>(holding) - asked * static_cast<double>(among));
  return among == 0 ? asked == 0 : miss < 1 || miss <= percentagePoint * static_cast<double>(among);
}

void generate(const Problem& problem, const Order& order, const SearchOptions& options, Generation& result) {
  if (const auto& breach = order.steering.breach) {
    const Setting<InvariantUse>& use = problem.bounds.invariants[breach->invariant];
    if (use.value != InvariantUse::Active)
      throw InputError(use.span, "this switches the invariant that --violate names", "leave out one of the two");
    result.violated = breach->invariant;
    result.violatorsAsked = breach->objects;
  }
  Generator(problem, order, options, result).run();
}

}  // namespace specimen
