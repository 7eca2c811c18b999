// Whether every source has a completion. The solver looks for a source that no Skolem function so far completes. If
// that source has a completion after all, a Skolem function learns from it, and so comes to serve many other sources
// too.

#include <fmt/format.h>

#include <list>
#include <random>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/strategies/symmetry.hpp"
#include "jobs/validate/exhaustive/completer.hpp"
#include "jobs/validate/exhaustive/exhaustive.hpp"
#include "jobs/validate/widening.hpp"

namespace specimen {
namespace {

class Refinement {
 public:
  Refinement(const AllPairs& pairs, std::optional<ObjectModel>& counterexample)
      : pairs_(pairs),
        options_(pairs.options()),
        counterexample_(counterexample),
        free_(circuit_, pairs.setting()),
        source_(circuit_, pairs.setting(), pairs.sourceAlone(free_.objects().content())),
        isWellFormed_(source_.meets(pairs.sourceRules())),
        features_(featuresOf(circuit_, source_, pairs)),
        completer_(pairs, circuit_, source_.objects(), features_),
        random_(options_.seed) {
    required_ = {free_.objects().wellFormed(), isWellFormed_.value, pairs.isWorthTesting(circuit_, source_.objects())};
    if (options_.strategies.symmetry)
      required_.push_back(
          isSymmetryLeader(circuit_, free_.objects(), pairs.pinnedClasses({Side::Target, Side::Transformation})));
  }

  /// False if it has to start again, with more room.
  bool run(Room& room) {
    const std::size_t rounds = pairs_.purpose() == Purpose::FindCounterexample ? budgets::roundsForCounterexample
                               : circuit_.hasVariables()                       ? budgets::mostOpenExamples
                                                                               : budgets::mostExamples;
    for (std::size_t round = 0, last = rounds; round < last; ++round) {
      options_.control.progress(
          fmt::format("all sources: example {}, with {} ways to complete", round + 1, skolemFunctions_.size()));
      const std::optional<Assignment> solution = nextSource();
      if (!solution) return true;
      ObjectModel source = projection(pairs_.sides(), source_.objects().decode(*solution), Side::Source);
      if (learnToServe(source, *solution)) continue;
      if (const std::optional<ObjectModel> pair = someCompletion(pairs_.transformation(), source, options_)) {
        if (!counterexample_ && room.growFor(*pair)) return false;
        require(!isThisSource(*solution));
        continue;
      }
      if (!counterexample_) last = round + budgets::roundsForCounterexample;
      counterexample_ = std::move(source);
      require(pairs_.isSmaller(circuit_, source_.objects(), *solution));
    }
    if (!counterexample_)
      throw LimitReached(
          fmt::format("{} examples did not show how to complete every source; a smaller scope, or bounds on the "
                      "values, may settle it",
                      rounds));
    return true;
  }

 private:
  struct Known {
    SkolemFunction skolemFunction;
    Lit serves = never;
  };

  void require(Lit lit) {
    required_.push_back(lit);
    solver_->require(lit);
  }

  std::optional<Assignment> nextSource() {
    if (!solver_ || outdated_ > skolemFunctions_.size() + budgets::outdatedFunctions) {
      solver_.emplace(circuit_, options_.seed, options_.control);
      for (const Lit lit : required_) solver_->require(lit);
      for (const Known& known : skolemFunctions_) solver_->require(!known.serves);
      outdated_ = 0;
    }
    std::optional<Assignment> solution = pairs_.solvePreferring(
        *solver_, {!isWellFormed_.cutOff}, counterexample_ ? std::vector<Lit>() : informativeSource());
    if (!solution && !counterexample_) pairs_.requireNothingLeftOut(*solver_, isWellFormed_.cutOff);
    return solution;
  }

  /// An example teaches most if it has all objects, no value twice, and other links than those before it.
  std::vector<Lit> informativeSource() {
    std::vector<Lit> soft;
    for (const ObjectId slot : pairs_.setting().space.slots.ids()) soft.push_back(source_.objects().exists(slot));
    for (const Lit coincidence : features_.coincidences) soft.push_back(!coincidence);
    for (const AssociationId association : pairs_.sides().associations.ids()) {
      for (const SymbolicLink& link : source_.objects().links(association)) {
        if (random_() % 3 == 0) soft.push_back(random_() % 2 == 0 ? link.guard : !link.guard);
      }
    }
    return soft;
  }

  bool learnToServe(const ObjectModel& source, const Assignment& solution) {
    auto known = skolemFunctions_.begin();
    for (std::size_t asked = 0;
         known != skolemFunctions_.end() && !completer_.teach(known->skolemFunction, source, solution);)
      known = ++asked < budgets::askedFunctions ? std::next(known) : skolemFunctions_.end();
    if (known == skolemFunctions_.end()) {
      SkolemFunction skolemFunction(pairs_, features_, completer_.objects());
      if (!completer_.teach(skolemFunction, source, solution)) return false;
      skolemFunctions_.push_front({std::move(skolemFunction)});
    } else {
      skolemFunctions_.splice(skolemFunctions_.begin(), skolemFunctions_, known);
      ++outdated_;
    }
    Known& latest = skolemFunctions_.front();
    ModelCopy pair(circuit_, pairs_.setting(), latest.skolemFunction.apply(circuit_, source_.objects().content()));
    const auto [meets, cutOff] = pair.meets(pairs_.completionRules());
    latest.serves = circuit_.both(meets, !cutOff);
    solver_->require(!latest.serves);
    return solution[latest.serves];
  }

  Lit isThisSource(const Assignment& solution) {
    return isExactly(circuit_, source_.objects(), source_.objects().decode(solution));
  }

  const AllPairs& pairs_;
  const SearchOptions& options_;
  std::optional<ObjectModel>& counterexample_;
  Circuit circuit_{limits::groundingSize};
  ModelCopy free_;
  ModelCopy source_;
  Unrolled<Lit> isWellFormed_;
  SourceFeatures features_;
  Completer completer_;
  std::mt19937 random_;
  std::vector<Lit> required_;
  std::list<Known> skolemFunctions_;  ///< The one that learnt last comes first.
  std::optional<Solver> solver_;
  std::size_t outdated_ = 0;
};

}  // namespace

void findSourceWithoutCompletion(const Transformation& transformation, Purpose purpose, Room& room,
                                 const SearchOptions& options, std::optional<ObjectModel>& counterexample) {
  for (int growths = 0; growths <= budgets::mostGrowthsOfRoom; ++growths) {
    const AllPairs pairs(transformation, purpose, room, options);
    if (Refinement(pairs, counterexample).run(room)) return;
  }
  throw LimitReached("the sources need ever larger targets; bounds on their values may settle it");
}

}  // namespace specimen
