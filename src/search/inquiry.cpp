#include "search/inquiry.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "search/any_number.hpp"
#include "search/explain.hpp"
#include "search/polish.hpp"
#include "search/sizes.hpp"

namespace specimen {
namespace {

constexpr Effort quickEffort = 1'500'000;
/// No search makes room for larger collections than this just to test a reason.
constexpr std::int64_t largestTestedSize = 30;

Requirements rulesAmong(const Requirements& requirements) {
  return without(requirements, std::mem_fn(&Requirement::shapesSpace));
}

Problem withMinimum(Problem problem, const Requirement& minimum) {
  CountBounds& count = minimum.need == Need::ClassMin ? problem.bounds.classes[minimum.id<ClassId>()].count
                                                      : problem.bounds.associations[minimum.id<AssociationId>()].count;
  count.min.value = std::max<std::int64_t>(count.min.value, 1);
  return problem;
}

}  // namespace

/// One question, as a problem of its own.
class Inquiry::Asking {
 public:
  Asking(Inquiry& inquiry, const Question& question)
      : inquiry_(inquiry),
        question_(question),
        options_(inquiry.options_),
        problem_(question.asMinimum ? withMinimum(inquiry.demands_.problem(), *question.asMinimum)
                                    : inquiry.demands_.problem()),
        demands_(problem_),
        premises_(question.asMinimum ? Premises{{*question.asMinimum}} : Premises{{}, question.goal}),
        required_(without(differenceOf(inquiry.demands_.all(), question.setAside),
                          [](const Requirement& each) { return each.need == Need::NonEmpty; })) {}

  Reply quickly() {
    if (question_.asMinimum && options_.strategies.counting &&
        takeCensus(demands_, dropping(demands_, inForce(required_), 0), options_.control).conflict)
      return refuted(required_);
    for (SharedSpace& space : inquiry_.spaces_) {
      Selectors* selectors = inquiry_.open(space);
      if (selectors == nullptr) break;
      Requirements suspects = required_;
      const Answer answer = checkShared(space, suspects);
      if (answer == Answer::Found) {
        if (question_.wantsExample) selectors->polishSolution();
        return found(checkedSolution(selectors->attempt(), required_, {{}, question_.goal}, options_.control));
      }
      if (answer != Answer::None) break;
      if (space.isWhole || isQuicklyRefuted(demands_, suspects, 0)) return refuted(suspects);
    }
    return {};
  }

  Reply thoroughly() {
    std::optional<ObjectModel> example;
    const Answer answer = search(demands_, required_, example);
    if (answer == Answer::Found) return found(std::move(*example));
    return answer == Answer::None ? refuted(required_) : Reply{};
  }

 private:
  Requirements inForce(const Requirements& kept) const { return unionOf(kept, premises_.background); }

  Answer checkShared(SharedSpace& space, Requirements& suspects) const {
    try {
      return space.selectors->check(suspects, &question_.goal->expr);
    } catch (const LimitReached&) {
      // Its allowance is used up, so the next question grounds it anew.
      space.selectors.reset();
      space.isTried = false;
      return Answer::OutOfBudget;
    }
  }

  /// A few rules that have refuted the question in one space mostly do so in a larger one, and are cheap to ground.
  bool isQuicklyRefuted(const Demands& demands, const Requirements& suspects, std::int64_t extraObjects) const {
    const auto whole = Selectors::open(demands,
                                       {.relaxation = dropping(demands, inForce(suspects), extraObjects),
                                        .premises = premises_,
                                        .effort = quickEffort},
                                       options_);
    Requirements none;
    return whole && whole->check(none) == Answer::None;
  }

  Answer search(const Demands& demands, const Requirements& kept, std::optional<ObjectModel>& example) const {
    SideSearch side(demands, keepingOnly(demands, inForce(kept), options_.control), premises_, options_);
    const Answer answer = side.run(effortPerTrial);
    if (answer != Answer::Found) return answer;
    Attempt& attempt = side.search().attempt();
    if (question_.wantsExample) polish(attempt, {goalHolds(attempt, premises_)});
    example = checkedSolution(attempt, kept, {{}, question_.goal}, options_.control);
    return answer;
  }

  Reply found(ObjectModel objects) {
    if (question_.setAside.empty()) inquiry_.addExample(objects);
    return {Answer::Found, std::move(objects)};
  }

  Reply refuted(const Requirements& suspects) const {
    Reply reply{Answer::None};
    if (!question_.wantsReason) return reply;
    const Core core = minimise(demands_, {suspects, false, premises_}, options_);
    reply.reason = reasonOf(demands_, core, options_);
    if (!reply.reason.holdsForAnyNumber) testWithMoreRoom(core, reply);
    return reply;
  }

  /// Finds out whether the answer is owed to the bounds, and gives a better reason if it is not.
  void testWithMoreRoom(const Core& core, Reply& reply) const {
    std::vector<const Expr*> roots{&question_.goal->expr};
    for (const Requirement& each : core.requirements) {
      if (each.need == Need::Invariant) roots.push_back(&demands_.model().invariants[each.id<InvariantId>()].body);
    }
    Problem roomier = problem_;
    const std::int64_t size = makeRoomForSizes(roomier, std::move(roots));
    const bool blamesBound = std::ranges::any_of(core.requirements, isUpperBound);
    if (size == 0 && !blamesBound) return;
    const Demands demands(roomier);
    if (size <= largestTestedSize && !blamesBound && isQuicklyRefuted(demands, core.requirements, leastExtraObjects)) {
      reply.reason.holdsForAnyNumber = holdsForAnyNumber(demands, core, options_.control);
      return;
    }
    const Requirements unbounded = without(required_, isUpperBound);
    const Answer answer = size <= largestTestedSize ? search(demands, unbounded, reply.example) : Answer::OutOfBudget;
    reply.wider = answer;
    if (answer == Answer::None)
      reply.reason = reasonOf(demands, minimise(demands, {unbounded, false, premises_}, options_), options_);
  }

  Inquiry& inquiry_;
  const Question& question_;
  const SearchOptions& options_;
  Problem problem_;
  Demands demands_;
  Premises premises_;
  Requirements required_;
};

Inquiry::Inquiry(const Demands& demands, const SearchOptions& options) : demands_(demands), options_(options) {
  planSpaces();
}

void Inquiry::planSpaces() {
  const ClassCounts allowed = newObjectsAllowed(demands_, {});
  const ClassCounts guess = takeCensus(demands_, {}, options_.control, true).newObjects;
  for (const std::int64_t spare : {1, 3}) {
    ClassCounts counts = allowed;
    for (const ClassId cls : counts.ids()) counts[cls] = std::min(allowed[cls], guess[cls] + spare);
    if (denseSize(demands_, counts) > largestSelectable) return;
    spaces_.push_back({counts, std::ranges::equal(counts, allowed)});
    if (spaces_.back().isWhole) return;
  }
}

Selectors* Inquiry::open(SharedSpace& space) {
  if (std::exchange(space.isTried, true)) return space.selectors.get();
  const Requirements rules = rulesAmong(demands_.all());
  try {
    space.selectors = std::make_unique<Selectors>(
        demands_,
        Selectors::Plan{.relaxation = {{rules.begin(), rules.end()}}, .selectable = rules, .effort = quickEffort},
        space.newObjects, options_);
  } catch (const LimitReached&) {
    return nullptr;
  }
  return space.selectors.get();
}

void Inquiry::addExample(ObjectModel objects) {
  examples_.emplace_back(std::move(objects), options_.control);
}

Reply Inquiry::ask(const Question& question, Depth depth) {
  options_.control.throwIfStopped();
  try {
    goals_.push_back(question.goal);
    // A counterexample should have nothing in it but what the question needs.
    for (Example& example : examples_) {
      if (!question.wantsExample && example.evaluator.evaluateLasting(question.goal->expr).isTrue())
        return {Answer::Found};
    }
    Asking asking(*this, question);
    return depth == Depth::Quick ? asking.quickly() : asking.thoroughly();
  } catch (const LimitReached&) {
    return {};
  }
}

}  // namespace specimen
