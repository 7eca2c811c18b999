#include "search/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "search/causes.hpp"
#include "search/stopwatch.hpp"
#include "search/symmetry.hpp"

namespace specimen {
namespace {

using Requirements = std::vector<Requirement>;

constexpr std::int64_t leastExtraObjects = 2;
constexpr Effort effortPerTrial = 20'000'000;
/// After this many trials without an answer, the conflict is left as it is.
constexpr int undecidedTrials = 6;
/// The largest widened space that is grounded once with a selector for each requirement.
constexpr double largestSelectable = 8'000;
constexpr std::size_t selectableGrounding = 1'500'000;

template <class Predicate>
Requirements without(Requirements requirements, const Predicate& isUnwanted) {
  std::erase_if(requirements, isUnwanted);
  return requirements;
}

bool limitsSpace(const Requirement& requirement) {
  return requirement.isDomain() || requirement.need == Need::ClassMax || requirement.need == Need::SizeMax;
}

/// A conflict among the model's own rules says more than one that blames a bound, so bounds are dropped first.
int preferenceFor(const Requirement& requirement) {
  if (limitsSpace(requirement)) return requirement.isDomain() ? 0 : 1;
  if (requirement.need == Need::FrozenClass || requirement.need == Need::FrozenLinks) return 2;
  if (requirement.need >= Need::NonEmpty && !requirement.isGiven()) return 3;
  return requirement.isGiven() ? 4 : 5;
}

Relaxation dropping(const Demands& demands, const Requirements& kept, std::int64_t extraObjects) {
  Relaxation relaxation{.extraObjects = ClassCounts(demands.model().classes.size(), extraObjects)};
  std::ranges::set_difference(demands.all(), kept, std::inserter(relaxation.dropped, relaxation.dropped.end()));
  return relaxation;
}

/// One grounding in which each requirement can be switched on or off.
class Selectors {
 public:
  /// The space is built from what `relaxation` keeps, which is always required.
  Selectors(const Demands& demands, Relaxation relaxation, const Requirements& selectable, std::size_t unrolling,
            std::size_t allowance, const SearchOptions& options)
      : relaxation_(std::move(relaxation)),
        attempt_(demands, relaxation_, denseSpace(demands, relaxation_, newObjectsAllowed(demands, relaxation_)),
                 unrolling, allowance, options) {
    const Stopwatch stopwatch(options, Phase::Grounding);
    for (const Requirement& requirement : demands.all()) {
      if (relaxation_.keeps(requirement)) attempt_.require(attempt_.literalOf(requirement));
    }
    for (const Requirement& requirement : selectable) {
      const Lit selector = selectors_[requirement] = attempt_.circuit().input();
      attempt_.require(attempt_.circuit().implies(selector, attempt_.literalOf(requirement)));
    }
    if (options.strategies.symmetry) attempt_.breakSymmetry(classesWhoseNamesMatter(demands.model(), {}));
  }

  /// On None, narrows `kept` to those that the solver needed.
  Answer check(Requirements& kept) {
    std::vector<Lit> assumptions;
    for (const Requirement& requirement : kept) {
      if (!relaxation_.keeps(requirement)) assumptions.push_back(selectors_.at(requirement));
    }
    Effort budget = effortPerTrial;
    const Answer answer = attempt_.check(assumptions, budget);
    if (answer != Answer::None) return answer;
    const std::set<Lit> core(attempt_.core().begin(), attempt_.core().end());
    std::erase_if(
        kept, [&](const Requirement& each) { return !relaxation_.keeps(each) && !core.contains(selectors_.at(each)); });
    return answer;
  }

 private:
  Relaxation relaxation_;
  Attempt attempt_;
  std::map<Requirement, Lit> selectors_;
};

class Explainer {
 public:
  Explainer(const Demands& demands, const Search& search, const SearchOptions& options)
      : demands_(demands),
        options_(options),
        unrolling_(search.unrolling()),
        countingConflict_(search.census().conflict),
        suspects_(demands.all()) {}

  Core run() {
    try {
      narrowDown();
      minimise();
    } catch (const Stopped&) {
      isMinimal_ = false;
    }
    return {suspects_, isMinimal_};
  }

 private:
  void narrowDown() {
    if (countingConflict_) {
      const Requirements unbounded = without(suspects_, limitsSpace);
      suspects_ = *countingConflict_;
      // Counting may well refute the problem for any number of objects.
      if (auto conflict = censusOf(unbounded).conflict) suspects_ = std::move(*conflict);
      return;
    }
    if (!groundWithSelectors()) {
      blameRulesInGivenSpace();
      groundWithSelectors();
    }
    if (!isRefuted(without(suspects_, limitsSpace))) isRefuted(without(suspects_, std::mem_fn(&Requirement::isDomain)));
  }

  Census censusOf(const Requirements& kept) const {
    return takeCensus(demands_, dropping(demands_, kept, limits::objectSlots), options_.control);
  }

  bool groundWithSelectors() {
    Relaxation relaxation = keepingOnly(demands_, without(suspects_, limitsSpace), options_.control);
    relaxation.dropped = {demands_.all().begin(), demands_.all().end()};
    if (denseSize(demands_, newObjectsAllowed(demands_, relaxation)) > largestSelectable) return false;
    try {
      selectors_.emplace(demands_, std::move(relaxation), suspects_, unrolling_, selectableGrounding, options_);
    } catch (const LimitReached&) {
      return false;
    }
    return true;
  }

  /// Leaves the bounds and facts that shape the space folded, and finds which of the other requirements matter.
  void blameRulesInGivenSpace() {
    const Requirements rules = without(suspects_, std::mem_fn(&Requirement::shapesSpace));
    try {
      Selectors given(demands_, {.dropped = {rules.begin(), rules.end()}}, rules, unrolling_, limits::groundingSize,
                      options_);
      given.check(suspects_);
    } catch (const LimitReached&) {
      // Deletion starts from all the suspects, then.
      return;
    }
  }

  /// Whether no object model meets all of `kept`. If so, they or fewer become the suspects.
  bool isRefuted(Requirements kept) {
    options_.control.progress(fmt::format("explaining: {} suspects left", suspects_.size()));
    lastAnswer_ = selectors_ ? selectors_->check(kept) : Answer::OutOfBudget;
    if (lastAnswer_ == Answer::OutOfBudget || lastAnswer_ == Answer::TooShallow) lastAnswer_ = searchWith(kept);
    if (lastAnswer_ == Answer::OutOfBudget) ++undecided_;
    if (lastAnswer_ == Answer::None) suspects_ = std::move(kept);
    return lastAnswer_ == Answer::None;
  }

  Answer searchWith(Requirements& kept) const {
    try {
      SearchOptions quiet = options_;
      quiet.control.onProgress = nullptr;
      quiet.statistics = nullptr;
      Search search(demands_, keepingOnly(demands_, kept, options_.control), quiet);
      if (search.census().conflict) kept = *search.census().conflict;
      return search.next(effortPerTrial);
    } catch (const LimitReached&) {
      return Answer::OutOfBudget;
    }
  }

  /// Drops suspects in runs that double while that succeeds and halve when it fails. One that fails alone is needed.
  void minimise() {
    Requirements untried = suspects_;
    std::ranges::stable_sort(untried, {}, preferenceFor);
    for (std::size_t run = 1; !untried.empty() && undecided_ < undecidedTrials;) {
      run = std::min(run, untried.size());
      const std::set<Requirement> leftOut(untried.begin(), untried.begin() + static_cast<std::ptrdiff_t>(run));
      if (isRefuted(without(suspects_, [&](const Requirement& each) { return leftOut.contains(each); }))) {
        std::erase_if(untried, [&](const Requirement& each) { return !std::ranges::binary_search(suspects_, each); });
        run *= 2;
      } else if (run > 1) {
        run /= 2;
      } else {
        isMinimal_ = isMinimal_ && lastAnswer_ == Answer::Found;
        untried.erase(untried.begin());
      }
    }
    isMinimal_ = isMinimal_ && untried.empty();
  }

  const Demands& demands_;
  const SearchOptions& options_;
  std::size_t unrolling_;
  std::optional<Requirements> countingConflict_;
  Requirements suspects_;  ///< Always unsatisfiable, and ascending.
  std::optional<Selectors> selectors_;
  Answer lastAnswer_ = Answer::None;
  int undecided_ = 0;
  bool isMinimal_ = true;
};

}  // namespace

Relaxation keepingOnly(const Demands& demands, const std::vector<Requirement>& kept, const Control& control) {
  const Census census = takeCensus(demands, dropping(demands, kept, limits::objectSlots), control);
  Relaxation relaxation = dropping(demands, kept, 0);
  const ClassCounts allowed = newObjectsAllowed(demands, relaxation);
  for (const ClassId cls : allowed.ids())
    relaxation.extraObjects[cls] = std::max(leastExtraObjects, census.newObjects[cls] - allowed[cls]);
  return relaxation;
}

Core findCore(const Demands& demands, const Search& search, const SearchOptions& options) {
  return Explainer(demands, search, options).run();
}

Conflict explain(const Demands& demands, const Search& search, const SearchOptions& options) {
  const Core core = findCore(demands, search, options);
  Conflict conflict{.isMinimal = core.isMinimal};
  for (const Requirement& requirement : core.requirements) conflict.causes.push_back(causeOf(demands, requirement));
  return conflict;
}

}  // namespace specimen
