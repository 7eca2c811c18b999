#include "engine/explain/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "engine/explain/causes.hpp"
#include "engine/explain/selectors.hpp"
#include "engine/refutation.hpp"

namespace specimen {
namespace {

/// A conflict among the model's own rules says more than one that blames a bound, so bounds are dropped first.
int preferenceFor(const Requirement& requirement) {
  if (limitsSpace(requirement)) return requirement.isDomain() ? 0 : 1;
  if (requirement.need == Need::FrozenClass || requirement.need == Need::FrozenLinks) return 2;
  if (requirement.need >= Need::NonEmpty && !requirement.isGiven()) return 3;
  return requirement.isGiven() ? 4 : 5;
}

class Explainer {
 public:
  Explainer(const Demands& demands, Core core, std::size_t unrolling, const SearchOptions& options)
      : demands_(demands),
        options_(options),
        premises_(std::move(core.premises)),
        unrolling_(unrolling),
        isQuick_(core.isQuick),
        all_(differenceOf(core.requirements, premises_.background)),
        suspects_(all_) {}

  Core run() {
    try {
      if (!blameByCounting()) blameByGrounding();
    } catch (const Stopped&) {
      isMinimal_ = false;
    }
    return {suspects_, isMinimal_, premises_, isQuick_};
  }

 private:
  Requirements inForce(const Requirements& kept) const { return unionOf(kept, premises_.background); }

  Effort effort() const { return isQuick_ ? budgets::effortPerQuickTrial : budgets::effortPerTrial; }
  bool hasGivenUp() const { return undecided_ >= (isQuick_ ? 1 : budgets::undecidedTries); }

  Selectors::Plan planFor(Relaxation relaxation, Requirements selectable, Effort effort,
                          bool mayBeLarge = false) const {
    return {.relaxation = std::move(relaxation),
            .selectable = std::move(selectable),
            .premises = premises_,
            .unrolling = unrolling_,
            .effort = effort,
            .mayBeLarge = mayBeLarge,
            .onlyDecides = true};
  }

  bool blameByCounting() {
    if (!options_.strategies.counting) return false;
    const auto refutes = [&](const Requirements& kept) {
      const CountingResult counting =
          solveByCounting(demands_, dropping(demands_, inForce(kept), limits::objectSlots), options_.control);
      if (counting.conflict) suspects_ = differenceOf(*counting.conflict, premises_.background);
      return counting.conflict.has_value();
    };
    if (!refutes(all_)) return false;
    // Counting may well refute the problem for any number of objects.
    if (std::ranges::any_of(suspects_, limitsSpace)) refutes(without(all_, limitsSpace));
    dropUnneeded();
    return true;
  }

  void blameByGrounding() {
    blameRulesInGivenSpace();
    widenAndDropUnneeded();
    // Leaving the bounds folded at first has favoured them. Other rules may conflict without them.
    const auto retryWithout = [&](const auto& isUnwanted) {
      if (hasGivenUp() || std::ranges::none_of(suspects_, isUnwanted)) return false;
      selectors_.reset();
      if (!isRefuted(without(all_, isUnwanted))) return false;
      needed_.clear();
      isMinimal_ = true;
      widenAndDropUnneeded();
      return true;
    };
    if (!retryWithout(limitsSpace)) retryWithout(&Requirement::isDomain);
  }

  /// Leaves the bounds and facts that shape the space folded, and finds which of the other requirements matter. That is
  /// a small problem, and what is needed in it is needed in any wider space too.
  void blameRulesInGivenSpace() {
    const Requirements rules = without(suspects_, &Requirement::shapesSpace);
    const Requirements kept = inForce(suspects_);
    Relaxation relaxation = kept == demands_.all() && !hasGuessedClass(demands_, {})
                                ? Relaxation{}
                                : keepingOnly(demands_, kept, options_.control);
    relaxation.dropped.insert(rules.begin(), rules.end());
    selectors_ = Selectors::open(demands_, planFor(std::move(relaxation), rules, effort(), !isQuick_), options_);
    if (check(suspects_) != Answer::None) return;
    drop(without(suspects_, &Requirement::shapesSpace), false);
  }

  void widenAndDropUnneeded() {
    // A needed rule can be taken for granted, which folds it and lets to-one navigation rely on its multiplicity.
    const Requirements granted = inForce({needed_.begin(), needed_.end()});
    Relaxation relaxation = keepingOnly(demands_, inForce(without(suspects_, limitsSpace)), options_.control);
    relaxation.dropped = dropping(demands_, granted, 0).dropped;
    selectors_ = Selectors::open(
        demands_, planFor(std::move(relaxation), differenceOf(suspects_, granted), budgets::effortPerQuickTrial),
        options_);
    check(suspects_);
    dropUnneeded();
  }

  void dropUnneeded() {
    drop(without(suspects_, [&](const Requirement& each) { return needed_.contains(each); }), true);
    isMinimal_ = std::ranges::all_of(suspects_, [&](const Requirement& each) { return needed_.contains(each); });
  }

  /// Drops suspects in runs that double while that succeeds and halve when it fails. One that fails alone is needed.
  void drop(Requirements untried, bool maySearch) {
    std::ranges::stable_sort(untried, {}, preferenceFor);
    for (std::size_t run = 1; !untried.empty() && !hasGivenUp();) {
      run = std::min(run, untried.size());
      const std::set<Requirement> leftOut(untried.begin(), untried.begin() + static_cast<std::ptrdiff_t>(run));
      if (isRefuted(without(suspects_, [&](const Requirement& each) { return leftOut.contains(each); }), maySearch)) {
        std::erase_if(untried, [&](const Requirement& each) { return !std::ranges::binary_search(suspects_, each); });
        run *= 2;
      } else if (lastAnswer_ != Answer::Found && !maySearch) {
        return;
      } else if (run > 1) {
        run /= 2;
      } else {
        if (lastAnswer_ == Answer::Found) needed_.insert(untried.front());
        untried.erase(untried.begin());
      }
    }
  }

  /// In the space of the selectors. On None, leaves of `kept` only those that were needed.
  Answer check(Requirements& kept) const {
    Requirements needed = kept;
    const Answer answer = selectors_ ? selectors_->check(needed) : Answer::OutOfBudget;
    const auto isProved = [&] {
      return isQuicklyProved(demands_, refutationOf({needed, false, premises_}), options_.control);
    };
    if (answer != Answer::None && (answer != Answer::NoneInGuess || !isProved())) return answer;
    kept = std::move(needed);
    return Answer::None;
  }

  /// Whether no object model meets all of `kept`. If so, they or fewer become the suspects.
  bool isRefuted(Requirements kept, bool maySearch = true) {
    options_.control.progress(fmt::format("explaining: {} suspects left", suspects_.size()));
    lastAnswer_ = check(kept);
    if (maySearch && (lastAnswer_ == Answer::TooShallow || lastAnswer_ == Answer::NoneInGuess ||
                      (lastAnswer_ == Answer::OutOfBudget && !(isQuick_ && selectors_))))
      lastAnswer_ = searchWith(kept);
    if (lastAnswer_ == Answer::OutOfBudget) ++undecided_;
    if (lastAnswer_ == Answer::None) suspects_ = std::move(kept);
    return lastAnswer_ == Answer::None;
  }

  Answer searchWith(Requirements& kept) const {
    Relaxation relaxation = keepingOnly(demands_, inForce(kept), options_.control);
    // Without selectors, more folds away and more Strings are alike.
    if (selectors_ && lastAnswer_ == Answer::OutOfBudget) {
      Requirements none;
      const auto alone = Selectors::open(demands_, planFor(relaxation, {}, effort()), options_);
      if (const Answer answer = alone ? alone->check(none) : Answer::NoneInGuess; answer != Answer::NoneInGuess)
        return answer;
    }
    SideSearch side(demands_, std::move(relaxation), premises_, options_);
    if (const auto& conflict = side.search().counting().conflict) kept = differenceOf(*conflict, premises_.background);
    return side.run(effort());
  }

  const Demands& demands_;
  const SearchOptions& options_;
  Premises premises_;
  std::size_t unrolling_;
  bool isQuick_;
  Requirements all_;
  Requirements suspects_;         ///< Always unsatisfiable.
  std::set<Requirement> needed_;  ///< Without any of these, the suspects have an object model.
  std::unique_ptr<Selectors> selectors_;
  Answer lastAnswer_ = Answer::None;
  int undecided_ = 0;
  bool isMinimal_ = true;
};

}  // namespace

Core findCore(const Demands& demands, const Search& search, const SearchOptions& options, Premises premises) {
  return findCore(demands, search.unrolling(), options, std::move(premises));
}

Core findCore(const Demands& demands, std::size_t unrolling, const SearchOptions& options, Premises premises) {
  return Explainer(demands, {demands.all(), false, std::move(premises)}, unrolling, options).run();
}

Core minimise(const Demands& demands, Core core, const SearchOptions& options) {
  return Explainer(demands, std::move(core), firstUnrolling, options).run();
}

Conflict conflictOf(const Demands& demands, const Core& core) {
  Conflict conflict{.isMinimal = core.isMinimal};
  for (const Requirement& requirement : core.requirements) {
    conflict.causes.push_back(causeOf(demands, requirement));
    Cause& cause = conflict.causes.back();
    Relaxation relaxation;
    // Counting has a budget of its own, and a conflict must be put into words even once the time is up.
    if (requirement.need == Need::ClassMax)
      relaxation =
          keepingOnly(demands, differenceOf(unionOf(core.requirements, core.premises.background), {requirement}), {});
    cause.widenedTo = wideningOf(demands, requirement, relaxation);
    cause.lineToAdd = lineThatLifts(demands, requirement, relaxation);
  }
  return conflict;
}

}  // namespace specimen
