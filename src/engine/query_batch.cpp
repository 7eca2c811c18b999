#include "engine/query_batch.hpp"

#include <algorithm>
#include <set>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "engine/explain/explain.hpp"
#include "engine/optimise/polish.hpp"
#include "engine/refutation.hpp"
#include "engine/strategies/symmetry.hpp"
#include "engine/verify.hpp"

namespace specimen {
namespace {

Problem withMinimum(Problem problem, const Requirement& minimum) {
  CountBounds& count = minimum.need == Need::ClassMin ? problem.bounds.classes[minimum.id<ClassId>()].count
                                                      : problem.bounds.associations[minimum.id<AssociationId>()].count;
  count.min.value = std::max<std::int64_t>(count.min.value, 1);
  return problem;
}

}  // namespace

/// One question, as a problem of its own.
class QueryBatch::SingleQuery {
 public:
  SingleQuery(QueryBatch& queries, const Question& question, Depth depth)
      : queries_(queries),
        question_(question),
        options_(queries.options_),
        depth_(depth),
        problem_(question.asMinimum ? withMinimum(queries.demands_.problem(), *question.asMinimum)
                                    : queries.demands_.problem()),
        demands_(problem_),
        premises_(question.asMinimum ? Premises{{*question.asMinimum}} : Premises{{}, question.goal}),
        required_(without(differenceOf(queries.demands_.all(), question.setAside),
                          [](const Requirement& each) { return each.need == Need::NonEmpty; })) {}

  Reply reply() {
    if (queries_.isLarge_ && question_.subject) {
      if (std::optional<Reply> reply = inSlices(*question_.subject)) return std::move(*reply);
    }
    std::optional<ClassCounts> fewest;
    if (question_.asMinimum && options_.strategies.counting) {
      CountingResult counting = solveByCounting(demands_, dropping(demands_, inForce(required_), 0), options_.control);
      if (counting.conflict) return refuted(required_);
      fewest = std::move(counting.newObjects);
    }
    Reply reply = question_.isFromModel ? inSharedSpaces() : Reply{};
    if (reply.answer != Answer::OutOfBudget) return reply;
    if (depth_ == Depth::Thorough || (question_.asMinimum && hasGuessedClass(demands_, {}))) return bySearch();
    return fewest ? inSpaceOf(*fewest) : reply;
  }

 private:
  /// What is dead must not wait for a second try, which may never come.
  bool isQuick() const { return depth_ == Depth::Quick && !question_.asMinimum; }
  Effort effort() const { return isQuick() ? budgets::effortPerQuickTrial : budgets::effortPerTrial; }

  bool asksForClass() const { return question_.asMinimum && question_.asMinimum->need == Need::ClassMin; }

  /// Widens a slice until it has an example, or a conflict that can be proved.
  std::optional<Reply> inSlices(ClassId subject) {
    const Expr* goal = &question_.goal->expr;
    const auto known = queries_.slices_.find(subject);
    ClassSlice slice = known != queries_.slices_.end() ? known->second : ClassSlice(queries_.demands_, queries_.needs_);
    if (asksForClass()) slice.include(subject);
    slice.includeKindOf(subject);
    slice.includeReadBy({}, goal);
    std::set<Requirements> unproved;
    try {
      for (int round = 0; round < budgets::sliceWidenings; ++round) {
        SliceAttempt& grounded = queries_.open(slice);
        const std::vector<Lit> goals{grounded.literalOf(*goal)};
        Requirements conflict = required_;
        const Answer answer = grounded.check(conflict, goals);
        if (answer == Answer::OutOfBudget) break;
        if (answer == Answer::Found) {
          if (asksForClass()) queries_.slices_.insert_or_assign(subject, slice);
          if (question_.wantsExample) grounded.polishSolution(budgets::polishingEffort);
          return found(checkedSolution(grounded.attempt(), required_, options_, question_.goal.get()));
        }
        const bool isMinimal = grounded.shrink(conflict, goals);
        if (slice.includeReadBy(conflict, goal)) continue;
        // The slice was built from these, so the solver has not blamed them.
        const Requirements suspects = unionOf(conflict, filtered(required_, &Requirement::shapesSpace));
        ClassCounts likely;
        if (unproved.insert(conflict).second &&
            standingOf(demands_, refutationOf({suspects, false, premises_}), ProofEffort::Quick, options_.control,
                       &likely) != Standing::Open) {
          if (asksForClass()) queries_.needs_.avoid(subject);
          return refuted(suspects, isMinimal && suspects == conflict);
        }
        const ClassSlice before = slice;
        for (const ClassId cls : likely.ids()) slice.includeKindOf(cls, likely[cls]);
        if (slice == before) slice.enlarge(conflict, goal);
        if (slice == before) break;
      }
    } catch (const LimitReached&) {
      return std::nullopt;
    }
    return std::nullopt;
  }

  Reply inSharedSpaces() {
    std::optional<Requirements> tried;
    for (SharedSpace& space : queries_.spaces_) {
      Requirements suspects = required_;
      const Answer answer =
          space.failures < budgets::failuresInARow ? checkShared(space, suspects) : Answer::OutOfBudget;
      space.failures = answer == Answer::OutOfBudget || answer == Answer::TooShallow ? space.failures + 1 : 0;
      if (answer == Answer::Found) {
        if (question_.wantsExample) space.selectors->polishSolution();
        if (!meetsSkipped(*space.selectors)) break;
        return found(checkedSolution(space.selectors->attempt(), required_, options_, question_.goal.get()));
      }
      if (answer != Answer::None && answer != Answer::NoneInGuess) break;
      if (std::vector goals{&question_.goal->expr}; answer == Answer::NoneInGuess)
        space.selectors->shrink(suspects, goals);
      if (answer == Answer::None && space.isWhole) return refuted(suspects);
      if (std::exchange(tried, suspects) != suspects && isQuicklyRefuted(suspects)) return refuted(suspects);
    }
    return {};
  }

  /// With no object that the question does not need, and nothing to select, a hard model is often easy.
  Reply inSpaceOf(const ClassCounts& newObjects) {
    if (denseSize(demands_, newObjects) > budgets::largestSelectable) return {};
    Selectors small(demands_,
                    {.relaxation = dropping(demands_, inForce(required_), 0), .effort = budgets::effortPerQuickTrial},
                    newObjects, options_);
    Requirements none;
    if (small.check(none) != Answer::Found) return {};
    return found(checkedSolution(small.attempt(), required_, options_, question_.goal.get()));
  }

  Reply bySearch() {
    std::optional<ObjectModel> example;
    isSearched_ = true;
    const Answer answer = search(demands_, required_, example);
    if (answer == Answer::Found) return found(std::move(*example));
    return answer == Answer::None ? refuted(required_) : Reply{};
  }

  Requirements inForce(const Requirements& kept) const { return unionOf(kept, premises_.background); }

  bool meetsSkipped(const Selectors& selectors) const {
    if (selectors.skipped().empty()) return true;
    const ObjectModel objects = selectors.attempt().objectModel();
    Evaluator evaluator(objects, options_.control);
    try {
      return std::ranges::all_of(differenceOf(selectors.skipped(), question_.setAside),
                                 [&](const Requirement& each) { return isMet(demands_, each, evaluator); });
    } catch (const LimitReached&) {
      return false;
    }
  }

  Answer checkShared(SharedSpace& space, Requirements& suspects) const {
    try {
      Answer answer = Answer::OutOfBudget;
      deepenUntil(space.unrolling, budgets::deepestSharedUnrolling, [&](bool hasGrown) {
        if (hasGrown) space.isTried = false;
        answer = queries_.open(space) != nullptr ? space.selectors->check(suspects, &question_.goal->expr)
                                                 : Answer::OutOfBudget;
        return answer != Answer::TooShallow;
      });
      return answer;
    } catch (const LimitReached&) {
      return Answer::OutOfBudget;
    }
  }

  /// A few rules that have refuted the question in one space mostly do so in a larger one, and are cheap to ground.
  bool isQuicklyRefuted(const Requirements& suspects) const {
    if (hasGuessedClass(demands_, {}))
      return isQuicklyProved(demands_, refutationOf({suspects, false, premises_}), options_.control);
    const auto whole = Selectors::open(
        demands_, {.relaxation = dropping(demands_, inForce(suspects), 0), .premises = premises_, .effort = effort()},
        options_);
    Requirements none;
    return whole && whole->check(none) == Answer::None;
  }

  Answer search(const Demands& demands, const Requirements& kept, std::optional<ObjectModel>& example) const {
    SideSearch side(demands, keepingOnly(demands, inForce(kept), options_.control), premises_, options_);
    if (&demands == &demands_ && !question_.asMinimum && !queries_.spaces_.empty())
      side.search().startFrom(queries_.spaces_.front().newObjects);
    const Answer answer = side.run(effort());
    if (answer != Answer::Found) return answer;
    Attempt& attempt = side.search().attempt();
    if (question_.wantsExample || (question_.asMinimum && hasGuessedClass(demands_, {})))
      polish(attempt, {goalHolds(attempt, premises_)});
    example = checkedSolution(attempt, kept, options_, question_.goal.get());
    return answer;
  }

  Reply found(ObjectModel objects) {
    if (question_.setAside.empty()) queries_.addExample(objects, question_.asMinimum && isSearched_);
    return {Answer::Found, std::move(objects)};
  }

  Reply refuted(const Requirements& suspects, bool isMinimal = false) const {
    Reply reply{Answer::None};
    if (!question_.wantsReason) return reply;
    Core core{suspects, isMinimal, premises_, isQuick()};
    if (!isMinimal) core = minimise(demands_, std::move(core), options_);
    if (isQuick() && !core.isMinimal) return {};
    reply.reason = reasonOf(demands_, core, options_);
    if (!reply.reason.holdsForAnyNumber) testWithMoreRoom(core, reply);
    return isQuick() && (reply.wider == Answer::OutOfBudget || !reply.reason.conflict.isMinimal) ? Reply{} : reply;
  }

  /// Finds out whether the answer is owed to the bounds, and gives a better reason if it is not.
  void testWithMoreRoom(const Core& core, Reply& reply) const {
    Problem unbounded = problem_;
    for (ClassBounds& bounds : unbounded.bounds.classes) bounds.count.maxIsGuess = true;
    for (AttributeBounds& bounds : unbounded.bounds.attributes) bounds.size.maxIsGuess = true;
    const Demands demands(unbounded);
    const Requirements kept = without(required_, isUpperBound);
    const Answer answer = search(demands, kept, reply.example);
    if (answer == Answer::Found || std::ranges::any_of(core.requirements, isUpperBound)) reply.wider = answer;
    if (answer == Answer::None)
      reply.reason = reasonOf(demands, minimise(demands, {kept, false, premises_, isQuick()}, options_), options_);
  }

  QueryBatch& queries_;
  const Question& question_;
  const SearchOptions& options_;
  Depth depth_;
  Problem problem_;
  Demands demands_;
  Premises premises_;
  Requirements required_;
  bool isSearched_ = false;
};

QueryBatch::QueryBatch(const Demands& demands, const SearchOptions& options)
    : demands_(demands),
      options_(options),
      needs_(demands),
      namesMatter_(classesWhoseNamesMatter(demands.model(), {})) {
  planSpaces();
  isLarge_ = options.strategies.smallestFirst &&
             (spaces_.empty() ||
              denseSize(demands, spaces_.front().newObjects) > static_cast<double>(options.strategies.smallProblem));
}

void QueryBatch::planSpaces() {
  const ClassCounts allowed = newObjectsAllowed(
      demands_, withRoom(demands_, {}, ClassCounts(demands_.model().classes.size(), limits::objectSlots)));
  const ClassCounts guess = solveByCounting(demands_, {}, options_.control, true).newObjects;
  for (const std::int64_t spare : {1, 3}) {
    ClassCounts counts = allowed;
    for (const ClassId cls : counts.ids()) counts[cls] = std::min(allowed[cls], guess[cls] + spare);
    if (denseSize(demands_, counts) > budgets::largestSelectable) return;
    spaces_.push_back({counts, std::ranges::equal(counts, allowed)});
    if (spaces_.back().isWhole) return;
  }
}

/// What one class or association has needed to exist at all, every question about it will need.
void QueryBatch::makeRoomFor(const ObjectModel& example) {
  if (!hasGuessedClass(demands_, {})) return;
  for (SharedSpace& space : spaces_) {
    ClassCounts counts = space.newObjects;
    for (const ClassId cls : counts.ids())
      counts[cls] = std::max<std::int64_t>(counts[cls], std::ssize(example.objectsOf(cls)));
    if (!std::ranges::equal(counts, space.newObjects) && denseSize(demands_, counts) <= budgets::largestSelectable)
      space = {counts};
  }
}

Relaxation QueryBatch::withoutRules() const {
  const Requirements rules = without(demands_.all(), &Requirement::shapesSpace);
  return {{rules.begin(), rules.end()}};
}

SliceAttempt& QueryBatch::open(const ClassSlice& slice) {
  if (sliceAttempt_ && openSlice_ == slice) return *sliceAttempt_;
  sliceAttempt_.reset();
  sliceAttempt_ = std::make_unique<SliceAttempt>(
      demands_, withoutRules(), slice,
      SliceAttempt::Limits{firstUnrolling, budgets::goalGrounding, budgets::effortPerQuickTrial}, namesMatter_,
      options_);
  openSlice_ = slice;
  return *sliceAttempt_;
}

Selectors* QueryBatch::open(SharedSpace& space) {
  if (std::exchange(space.isTried, true)) return space.selectors.get();
  const Relaxation relaxation = withoutRules();
  space.selectors.reset();
  try {
    space.selectors = std::make_unique<Selectors>(
        demands_,
        Selectors::Plan{.relaxation = relaxation,
                        .selectable = {relaxation.dropped.begin(), relaxation.dropped.end()},
                        .unrolling = space.unrolling,
                        .effort = budgets::effortPerQuickTrial,
                        .skipsCostly = true},
        space.newObjects, options_);
  } catch (const LimitReached&) {
    return nullptr;
  }
  return space.selectors.get();
}

void QueryBatch::addExample(ObjectModel objects, bool isSmallest) {
  if (isSmallest) makeRoomFor(objects);
  examples_.emplace_back(std::move(objects), options_.control);
}

bool QueryBatch::hasPlainExample(ClassId cls, Requirements requirements, const std::shared_ptr<const Term>& goal) {
  goals_.push_back(goal);
  ClassSlice slice(demands_, needs_);
  slice.include(cls);
  try {
    SliceAttempt& grounded = open(slice);
    return grounded.check(requirements, {grounded.literalOf(goal->expr)}) == Answer::Found;
  } catch (const LimitReached&) {
    return false;
  }
}

Reply QueryBatch::ask(const Question& question, Depth depth) {
  options_.control.throwIfStopped();
  try {
    goals_.push_back(question.goal);
    // A counterexample should have nothing in it but what the question needs.
    for (Example& example : examples_) {
      if (!question.wantsExample && example.evaluator.evaluateLasting(question.goal->expr).isTrue())
        return {Answer::Found};
    }
    return SingleQuery(*this, question, depth).reply();
  } catch (const LimitReached&) {
    return {};
  }
}

}  // namespace specimen
