#include "engine/behaviour/find_traces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/behaviour/chain.hpp"
#include "engine/deepening.hpp"
#include "engine/optimise/soft_constraints.hpp"
#include "engine/stopwatch.hpp"
#include "ground/values/comparison.hpp"

namespace specimen {
namespace {

class TraceFinder {
 public:
  TraceFinder(const Problem& problem, std::span<const Objective> objectives, std::size_t steps, const Fire& fire,
              ArgumentStyle style, const SearchOptions& options)
      : problem_(problem), objectives_(objectives), steps_(steps), fire_(fire), style_(style), options_(options) {
    found_.traces.resize(objectives.size());
  }

  FoundTraces run() && {
    std::string earlierDoubt;
    const std::string stopped = reasonIfCutShort([&] {
      do {
        earlierDoubt = std::exchange(doubt_, "");
        size_ = nextSize_;
        search();
      } while (!doubt_.empty() && nextSize_ != size_);
    });
    if (doubt_.empty() && !stopped.empty()) doubt_ = earlierDoubt;
    found_.undecided = doubt_ + (doubt_.empty() || stopped.empty() ? "" : "; and then ") + stopped;
    return std::move(found_);
  }

 private:
  /// Whether a trace of this length would be news for the objective.
  bool isOpen(std::size_t objective, std::size_t length) const {
    for (std::size_t other = 0; other < objectives_.size(); ++other) {
      const std::optional<Trace>& known = found_.traces[other];
      if (known && (other == objective || objectives_[other].isOfFaults) && known->steps.size() <= length) return false;
    }
    return true;
  }

  bool isAnyOpen(std::size_t length) const {
    for (std::size_t objective = 0; objective < objectives_.size(); ++objective) {
      if (isOpen(objective, length)) return true;
    }
    return false;
  }

  Calls calls() const {
    return std::ranges::any_of(objectives_, &Objective::isOfRefusals) ? Calls::AlsoRefused : Calls::Accepted;
  }

  void search() {
    Chain chain(problem_, steps_, size_, calls(), options_);
    try {
      follow(chain);
    } catch (const LimitReached& limit) {
      if (!chain.context().circuit.hasVariables()) throw;
      noteDoubt(fmt::format("{}; --bounds can limit the values to finitely many", limit.what()),
                found_.stepsSearched ? *found_.stepsSearched + 1 : 0);
      if (nextSize_ == size_) searchListedValues();
    }
    // A trace that was found later at the length of a doubt is a shortest one all the same.
    if (!doubt_.empty() && !isAnyOpen(doubtfulLength_)) doubt_.clear();
    if (doubt_.empty()) found_.stepsSearched = steps_;
  }

  /// Finite lists of values prove nothing, but may still give traces.
  void searchListedValues() {
    try {
      Chain chain(problem_, steps_, {size_.unrolling, size_.roomFactor, true}, calls(), options_);
      follow(chain);
      nextSize_ = size_;
    } catch (const LimitReached&) {
      // The doubt that led here says why the answer is open, and a larger size would not lift it.
      nextSize_ = size_;
    }
  }

  void follow(Chain& chain) {
    for (std::size_t length = 0; length <= steps_ && isAnyOpen(length); ++length) {
      options_.control.progress(fmt::format("trying traces of {} step{}", length, length == 1 ? "" : "s"));
      if (!doubt_.empty()) chain.solver().limitTheoriesTo(budgets::effortInDoubt);
      bool goesOn = true;
      if (length > 0) {
        const SymbolicStep& step = chain.extend();
        const Lit cutOff = chain.context().circuit.either(step.cutOff, meet(chain, true));
        if (!chain.context().listsValues) noteGuesses(chain, cutOff, length);
        const bool isStateWanted = !std::ranges::all_of(objectives_, &Objective::isOfCall);
        goesOn = isAnyOpen(isStateWanted ? length : length + 1) && (isStateWanted || length < steps_) && chain.commit();
      }
      if (goesOn) noteCutOff(chain, meet(chain, false), length);
      found_.restrictions = chain.restrictions();
      if (doubt_.empty()) found_.stepsSearched = std::max(found_.stepsSearched.value_or(0), length);
      if (!goesOn) break;
    }
  }

  void noteDoubt(std::string doubt, std::size_t length) {
    if (!doubt_.empty()) return;
    doubt_ = std::move(doubt);
    doubtfulLength_ = length;
  }

  bool mayHappen(Chain& chain, Lit happens, std::size_t length) const {
    return happens != never && isAnyOpen(length) && chain.solver().solve(std::array{happens});
  }

  /// That of the last step in the solution, if it has one.
  std::string subjectOf(Chain& chain) const {
    if (!chain.steps().empty()) {
      for (const CallOption& option : chain.steps().back().options) {
        if (chain.solver().solution()[option.isPicked])
          return fmt::format("at step {}, {}", chain.steps().size(), nameOf(*problem_.model, option.operation));
      }
    }
    return "the starting state";
  }

  void deepen(std::size_t most) { nextSize_.unrolling = std::max(nextSize_.unrolling, deeper(size_.unrolling, most)); }
  void makeRoom(std::int64_t most) {
    nextSize_.roomFactor = std::max(nextSize_.roomFactor, deeper(size_.roomFactor, most));
  }
  void widenEffects() {
    deepen(budgets::deepestEffect);
    makeRoom(budgets::largestRoomForEffects);
  }

  void noteCutOff(Chain& chain, Lit cutOff, std::size_t length) {
    if (nextSize_.unrolling > size_.unrolling || !mayHappen(chain, cutOff, length)) return;
    deepen(limits::unrollDepth);
    noteDoubt(fmt::format("{} may loop or recurse more than {} times, read an operation without a body, or need an "
                          "object name or a qualifier value that was not tried",
                          subjectOf(chain), size_.unrolling),
              length);
  }

  void noteLackOfRoom(Chain& chain, std::size_t length) {
    if (nextSize_.roomFactor > size_.roomFactor || !mayHappen(chain, chain.steps().back().lacksRoom, length)) return;
    makeRoom(budgets::largestRoomFactor);
    noteDoubt(subjectOf(chain) + " makes more objects than there is room for; --scope sets a limit", length);
  }

  void noteLargeCollection(Chain& chain, std::size_t length) {
    if (!doubt_.empty() || !mayHappen(chain, chain.steps().back().isOversized, length)) return;
    deepen(budgets::deepestCollections);
    noteDoubt(subjectOf(chain) +
                  " may have a larger collection or other qualifier values than were tried; a condition on the size, "
                  "or --bounds with a maxSize for an attribute, sets a limit",
              length);
  }

  void noteLargeEffect(Chain& chain, Lit happens, std::size_t length) {
    if (!doubt_.empty() || !mayHappen(chain, happens, length)) return;
    widenEffects();
    noteDoubt(subjectOf(chain) + " may make more objects than were tried; --scope sets a limit", length);
  }

  /// A call for which the chain has no effect may have one with more objects, or a longer chain of equations.
  void noteLackOfEffect(Chain& chain, std::size_t length) {
    Circuit& circuit = chain.context().circuit;
    for (const CallOption& option : chain.steps().back().options) {
      if (!doubt_.empty() || !option.choice || option.choice->effect.mayExistBeyond == never) continue;
      const Lit lacks = chain.lacksEffect(option);
      noteLargeEffect(chain, circuit.all({chain.steps().back().isCall, lacks, option.choice->effect.mayExistBeyond}),
                      length);
      // Nothing else needs the universal constraint, whose refutations would go on.
      chain.solver().require(!lacks);
    }
  }

  /// Each way in which the last step may leave out a call, or an effect, that the user's bounds allow.
  void noteGuesses(Chain& chain, Lit cutOff, std::size_t length) {
    noteCutOff(chain, cutOff, length);
    noteLackOfRoom(chain, length);
    noteLargeCollection(chain, length);
    noteLargeEffect(chain, chain.steps().back().mayNotBeLeast, length);
    if (std::ranges::none_of(objectives_, &Objective::isOfFaults)) noteLackOfEffect(chain, length);
  }

  /// Finds traces of the chain's length for the open objectives of one kind. Returns where one of them is cut off.
  Lit meet(Chain& chain, bool ofCall) {
    Circuit& circuit = chain.context().circuit;
    ForallSolver& solver = chain.solver();
    const std::size_t length = chain.steps().size();
    std::vector<Guarded<std::size_t>> open;
    Lit cutOff = never;
    for (std::size_t objective = 0; objective < objectives_.size(); ++objective) {
      if (objectives_[objective].isOfCall != ofCall || !isOpen(objective, length)) continue;
      const Stopwatch stopwatch(options_, Phase::Grounding);
      const Unrolled<Lit> isMet = objectives_[objective].isMet(chain);
      const Lit isSound = ofCall ? circuit.both(chain.steps().back().isCall, !chain.steps().back().cutOff) : always;
      open.push_back({circuit.all({isSound, isMet.value, !isMet.cutOff}), objective});
      cutOff = circuit.either(cutOff, circuit.both(isSound, isMet.cutOff));
    }
    const auto isMetNow = [&](const Guarded<std::size_t>& objective) { return solver.solution()[objective.guard]; };
    while (!open.empty()) {
      const Lit some = circuit.any(guardsOf(open));
      if (some == never || !solver.solve(std::array{some})) {
        solver.require(!some);
        break;
      }
      polish(chain, std::ranges::find_if(open, isMetNow)->guard);
      const Trace trace = chain.replay(fire_);
      for (const auto& objective : open) {
        if (isMetNow(objective)) accept(objective.value, trace);
      }
      std::erase_if(open, isMetNow);
    }
    return cutOff;
  }

  void accept(std::size_t objective, const Trace& trace) {
    const Stopwatch stopwatch(options_, Phase::Checking);
    if (std::string doubt = objectives_[objective].doubtAbout(trace); !doubt.empty()) {
      if (objectives_[objective].isOfFaults) widenEffects();
      return noteDoubt(std::move(doubt), trace.steps.size());
    }
    found_.traces[objective] = trace;
  }

  void polish(Chain& chain, Lit isMet) {
    ForallSolver& solver = chain.solver();
    std::vector<Lit> assumptions{isMet};
    for (const SymbolicStep& step : chain.steps()) assumptions.push_back(step.pickedIn(solver.solution()).isPicked);
    for (const SymbolicStep& step : chain.steps()) {
      const CallOption& option = step.pickedIn(solver.solution());
      if (style_ == ArgumentStyle::Varied) satisfyInTurn(solver, assumptions, variety(chain.context().circuit, option));
      satisfyInTurn(solver, assumptions, option.arguments.soft);
      if (option.choice) satisfyInTurn(solver, assumptions, option.choice->effect.soft);
    }
    solver.makeValuesPlain(assumptions);
  }

  std::vector<Lit> variety(Circuit& circuit, const CallOption& option) {
    constexpr std::array numbers{2, 3, 1};
    std::vector<Lit> soft;
    for (const Sym& argument : option.arguments.frame) {
      if (argument.cases().front().isNumber())
        soft.push_back(equal(circuit, argument, Sym(Value::integer(numbers[turn_++ % numbers.size()]))));
    }
    return soft;
  }

  const Problem& problem_;
  std::span<const Objective> objectives_;
  std::size_t steps_;
  const Fire& fire_;
  ArgumentStyle style_;
  const SearchOptions& options_;
  FoundTraces found_;
  std::string doubt_;  ///< Why the present pass may have missed traces of `doubtfulLength_` steps or more.
  std::size_t doubtfulLength_ = 0;
  ChainSize size_;
  ChainSize nextSize_;  ///< Larger where the present pass has shown a need for that.
  std::size_t turn_ = 0;
};

}  // namespace

FoundTraces findTraces(const Problem& problem, std::span<const Objective> objectives, std::size_t steps,
                       const Fire& fire, ArgumentStyle style, const SearchOptions& options) {
  return TraceFinder(problem, objectives, steps, fire, style, options).run();
}

}  // namespace specimen
