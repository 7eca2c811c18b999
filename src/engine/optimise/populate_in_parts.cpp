#include "engine/optimise/populate_in_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/deepening.hpp"
#include "engine/optimise/unite.hpp"
#include "engine/reachable_expressions.hpp"
#include "engine/refutation.hpp"
#include "engine/stopwatch.hpp"
#include "engine/strategies/counting.hpp"
#include "engine/strategies/slice_attempt.hpp"
#include "engine/strategies/symmetry.hpp"
#include "engine/verify.hpp"
#include "model/metamodel.hpp"
#include "normal/conditions.hpp"

namespace specimen {
namespace {

class PartwisePopulation {
 public:
  PartwisePopulation(const Demands& demands, const SearchOptions& options, Population& population)
      : demands_(demands),
        model_(demands.model()),
        options_(options),
        population_(population),
        needs_(demands),
        namesMatter_(classesWhoseNamesMatter(model_, {})) {}

  void populateAny() {
    const std::vector<ClassId> classes = cheapestFirst();
    for (auto cls = classes.begin(); cls != classes.end() && !population_.objects && hasBudget(); ++cls)
      populateOne(*cls);
  }

  void populateAll() {
    const std::size_t sizeBefore = population_.objects ? population_.objects->size() : 0;
    const std::vector<ClassId> classes = cheapestFirst();
    std::deque<ClassId> pending;
    for (const ClassId cls : classes) {
      if (needs_.isBottomless(cls)) dead_.insert(cls);
      if (!needs_.isBottomless(cls)) pending.push_back(cls);
    }
    std::vector<ClassId> hard;
    while (!pending.empty() && hasBudget()) populateSome(pending, hard);
    for (const ClassId cls : hard) {
      if (isEmpty(cls) && hasBudget() && !populateOne(cls)) needs_.avoid(cls);
    }
    if (!population_.objects) return;
    population_.isMaximal =
        std::ranges::all_of(classes, [&](ClassId cls) { return !isEmpty(cls) || dead_.contains(cls); });
    if (population_.objects->size() > sizeBefore)
      addOptionalLinks(*population_.objects, [&](const ObjectModel& objects) { return !brokenBy(objects); });
  }

 private:
  /// The budget may not last for all.
  std::vector<ClassId> cheapestFirst() const {
    std::vector<ClassId> classes =
        filtered(model_.classes.ids(), [&](ClassId cls) { return isWorthPopulating(model_, cls); });
    std::ranges::stable_sort(classes, {}, [&](ClassId cls) { return needs_.costOf(cls); });
    return classes;
  }

  bool isEmpty(ClassId cls) const { return !population_.objects || population_.objects->objectsOf(cls).empty(); }
  bool hasBudget() const { return spent_ < budgets::effortForAllParts; }

  /// The first of them, if there is one. What cannot be evaluated counts as broken.
  std::optional<Requirement> brokenBy(const ObjectModel& objects) const {
    const Stopwatch stopwatch(options_, Phase::Checking);
    Evaluator evaluator(objects, options_.control);
    for (const Requirement& requirement : demands_.all()) {
      try {
        if (!isMet(demands_, requirement, evaluator)) return requirement;
      } catch (const LimitReached&) {
        return requirement;
      }
    }
    return std::nullopt;
  }

  /// What a slice has given: objects of some of the classes that were asked for, or else the last conflict.
  struct Part {
    std::optional<ObjectModel> objects;
    std::optional<Requirements> conflict;
  };

  Part solve(const Demands& demands, const ClassSlice& slice, const std::vector<ClassId>& wanted,
             std::size_t unrolling) {
    options_.control.progress(fmt::format("populating {}", model_.classes[wanted.front()].name));
    Part part;
    spent_ += budgets::effortPerSlice;
    try {
      SliceAttempt grounded(demands, {}, slice, {unrolling, budgets::partGrounding, budgets::effortPerPartCheck},
                            namesMatter_, options_);
      Attempt& attempt = grounded.attempt();
      std::vector<Lit> goals = mapped(
          wanted, [&](ClassId cls) { return attempt.circuit().any(guardsOf(attempt.objects().instances(cls))); });
      for (;;) {
        Requirements blamed = demands.all();
        const Answer answer = grounded.check(blamed, goals);
        if (answer == Answer::Found) {
          grounded.polishSolution(budgets::effortPerPartCheck);
          part.objects = attempt.objectModel();
        }
        if (answer != Answer::NoneInGuess) break;
        if (wanted.size() == 1) {
          grounded.shrink(blamed, goals);
          part.conflict = std::move(blamed);
          break;
        }
        const auto last =
            std::find_first_of(goals.rbegin(), goals.rend(), attempt.core().begin(), attempt.core().end());
        if (last == goals.rend() || goals.size() == 1) break;
        goals.erase(std::prev(last.base()));
      }
      spent_ += grounded.spent();
    } catch (const LimitReached&) {
      spent_ += budgets::partGrounding;
    }
    return part;
  }

  bool keepIfValid(ObjectModel objects) {
    if (brokenBy(objects)) return false;
    population_.objects = std::move(objects);
    return true;
  }

  bool join(const ObjectModel& part) {
    if (!population_.objects) return keepIfValid(part);
    for (std::set<AttributeId> keys = keys_;;) {
      ObjectModel both = united(*population_.objects, part, keys);
      const std::optional<Requirement> broken = brokenBy(both);
      if (!broken) {
        population_.objects = std::move(both);
        keys_ = std::move(keys);
        return true;
      }
      if (broken->need != Need::Invariant) return false;
      // An invariant that holds of both, but not of their union, mostly asks for values that differ.
      const std::size_t known = keys.size();
      forEachRunBy(model_, {&model_.invariants[broken->id<InvariantId>()].body}, [&](const Expr& expr) {
        const auto* read = expr.as<node::Attribute>();
        if (read != nullptr && !model_.attributes[read->attribute].derivation) keys.insert(read->attribute);
      });
      if (keys.size() == known) return false;
    }
  }

  /// Most classes need no more than their multiplicities say, and share one slice.
  void populateSome(std::deque<ClassId>& pending, std::vector<ClassId>& hard) {
    ClassSlice slice(demands_, needs_);
    std::vector<ClassId> wanted;
    for (; !pending.empty() && (wanted.empty() || slice.size() < budgets::objectsPerPart); pending.pop_front()) {
      if (!isEmpty(pending.front())) continue;
      wanted.push_back(pending.front());
      slice.include(pending.front());
    }
    if (wanted.size() > 1) {
      if (const Part part = solve(demands_, slice, wanted, firstUnrolling); part.objects) join(*part.objects);
    }
    std::ranges::copy_if(wanted, std::back_inserter(hard), [&](ClassId cls) { return isEmpty(cls); });
  }

  bool populateOne(ClassId cls) {
    const std::optional<ObjectModel> part = search(demands_, cls);
    if (!part) return false;
    if (join(*part)) return true;
    if (!population_.objects) return false;
    // Some constraint reaches from one part to another, so the solver has to see them all.
    Problem problem = demands_.problem();
    problem.given = *population_.objects;
    std::optional<ObjectModel> whole = search(Demands(problem), cls);
    return whole && keepIfValid(std::move(*whole));
  }

  std::optional<ObjectModel> search(const Demands& demands, ClassId cls) {
    ClassSlice slice(demands, needs_);
    slice.include(cls);
    if (slice.isOverfull()) {
      if (isDeadByCounting(cls)) dead_.insert(cls);
      return std::nullopt;
    }
    std::set<Requirements> seen;
    std::size_t unrolling = firstUnrolling;
    for (int round = 0; round < budgets::sliceWidenings && hasBudget(); ++round) {
      Part part = solve(demands, slice, {cls}, unrolling);
      if (!part.conflict) return std::move(part.objects);
      if (slice.includeReadBy(*part.conflict, nullptr)) continue;
      const bool isNew = seen.insert(*part.conflict).second;
      if (isNew && &demands == &demands_ && isProvedDead(cls, *part.conflict)) {
        dead_.insert(cls);
        break;
      }
      const ClassSlice before = slice;
      slice.enlarge(*part.conflict, nullptr);
      if (slice == before && !isNew) break;
      if (slice == before || !isNew) unrolling = deeper(unrolling, budgets::deepestSharedUnrolling);
    }
    return std::nullopt;
  }

  bool isDeadByCounting(ClassId cls) {
    spent_ += budgets::effortPerSliceProof;
    const Stopwatch stopwatch(options_, Phase::Solving);
    Problem problem = demands_.problem();
    std::int64_t& min = problem.bounds.classes[cls].count.min.value;
    min = std::max<std::int64_t>(min, 1);
    return solveByCounting(Demands(problem), {}, options_.control).conflict.has_value();
  }

  bool isProvedDead(ClassId cls, const Requirements& conflict) {
    spent_ += budgets::effortPerSliceProof;
    const Stopwatch stopwatch(options_, Phase::Solving);
    const Expr goal = condition::hasObjects(cls);
    return isQuicklyProved(demands_, {conflict, {&goal}}, options_.control);
  }

  const Demands& demands_;
  const Model& model_;
  const SearchOptions& options_;
  Population& population_;
  PartnerNeeds needs_;
  Table<ClassId, bool> namesMatter_;
  std::set<ClassId> dead_;
  std::set<AttributeId> keys_;  ///< Those whose values have had to differ from part to part.
  Effort spent_ = 0;
};

}  // namespace

bool isTooLargeToPopulateAtOnce(const Demands& demands) {
  ClassCounts oneOfEach(demands.model().classes.size());
  for (const ClassId cls : oneOfEach.ids()) oneOfEach[cls] = isWorthPopulating(demands.model(), cls) ? 1 : 0;
  const auto invariants = static_cast<double>(countStatedInvariants(demands.model()));
  return denseSize(demands, oneOfEach) + budgets::choicesPerInvariant * invariants > budgets::largestPopulatedAtOnce;
}

void populateInParts(const Demands& demands, const SearchOptions& options, Population& population) {
  PartwisePopulation(demands, options, population).populateAll();
}

std::optional<ObjectModel> anyPart(const Demands& demands, const SearchOptions& options) {
  Population population;
  PartwisePopulation(demands, options, population).populateAny();
  return std::move(population.objects);
}

}  // namespace specimen
