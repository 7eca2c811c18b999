#include "search/behaviour/pursue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/cut_short.hpp"
#include "base/limits.hpp"
#include "ground/comparison.hpp"
#include "search/behaviour/chain.hpp"
#include "search/stopwatch.hpp"

namespace specimen {
namespace {

class Pursuer {
 public:
  Pursuer(const Problem& problem, std::span<const Aim> aims, std::size_t steps, ArgumentStyle style,
          const SearchOptions& options)
      : problem_(problem), aims_(aims), steps_(steps), style_(style), options_(options) {
    pursuit_.traces.resize(aims.size());
  }

  Pursuit run() && {
    pursuit_.undecided = reasonIfCutShort([&] {
      for (std::size_t unrolling = 2; unrolling <= limits::unrollDepth; unrolling *= 2) {
        doubt_.clear();
        searchWith(unrolling);
        if (doubt_.empty() || !std::exchange(mayNeedUnrolling_, false)) return;
      }
    });
    if (pursuit_.undecided.empty()) pursuit_.undecided = doubt_;
    return std::move(pursuit_);
  }

 private:
  /// Whether a trace of this length would be news for the aim.
  bool isOpen(std::size_t aim, std::size_t length) const {
    for (std::size_t other = 0; other < aims_.size(); ++other) {
      const std::optional<Trace>& known = pursuit_.traces[other];
      if (known && (other == aim || aims_[other].endsSearch) && known->steps.size() <= length) return false;
    }
    return true;
  }

  bool isAnyOpen(std::size_t length) const {
    for (std::size_t aim = 0; aim < aims_.size(); ++aim) {
      if (isOpen(aim, length)) return true;
    }
    return false;
  }

  void searchWith(std::size_t unrolling) {
    Chain chain(problem_, steps_, unrolling, options_);
    for (std::size_t length = 0; length <= steps_ && isAnyOpen(length); ++length) {
      options_.control.progress(fmt::format("trying traces of {} step{}", length, length == 1 ? "" : "s"));
      bool goesOn = true;
      if (length > 0) {
        const Lit cutOff = chain.extend().cutOff;
        noteCutOff(chain, chain.context().circuit.either(cutOff, meet(chain, true)), length);
        const bool isStateWanted = !std::ranges::all_of(aims_, &Aim::isOfCall);
        goesOn = isAnyOpen(isStateWanted ? length : length + 1) && (isStateWanted || length < steps_) && chain.commit();
      }
      if (goesOn) noteCutOff(chain, meet(chain, false), length);
      pursuit_.restrictions = chain.restrictions();
      if (doubt_.empty()) pursuit_.stepsSearched = std::max(pursuit_.stepsSearched.value_or(0), length);
      if (!goesOn) break;
    }
    // A trace that was found later at the length of a cut-off is a shortest one all the same.
    if (!doubt_.empty() && !isAnyOpen(doubtfulLength_)) doubt_.clear();
    if (doubt_.empty()) pursuit_.stepsSearched = steps_;
  }

  void noteDoubt(std::string doubt, std::size_t length) {
    if (!doubt_.empty()) return;
    doubt_ = std::move(doubt);
    doubtfulLength_ = length;
  }

  void noteCutOff(Chain& chain, Lit cutOff, std::size_t length) {
    if (mayNeedUnrolling_ || cutOff == never || !isAnyOpen(length) || !chain.prover().solve(std::array{cutOff})) return;
    mayNeedUnrolling_ = true;
    noteDoubt(fmt::format("step {} may loop or recurse more than {} times, read an operation without a body, or need "
                          "an object name or a qualifier value beyond the bounds",
                          length, chain.context().unrolling),
              length);
  }

  /// Finds traces of the chain's length for the open aims of one kind. Returns where one of them is cut off.
  Lit meet(Chain& chain, bool ofCall) {
    Circuit& circuit = chain.context().circuit;
    Prover& prover = chain.prover();
    const std::size_t length = chain.steps().size();
    std::vector<Guarded<std::size_t>> open;
    Lit cutOff = never;
    for (std::size_t aim = 0; aim < aims_.size(); ++aim) {
      if (aims_[aim].isOfCall != ofCall || !isOpen(aim, length)) continue;
      const Stopwatch stopwatch(options_, Phase::Grounding);
      const Unrolled<Lit> isMet = aims_[aim].isMet(chain);
      const Lit isSound = ofCall ? circuit.both(chain.steps().back().isCall, !chain.steps().back().cutOff) : always;
      open.push_back({circuit.all({isSound, isMet.value, !isMet.cutOff}), aim});
      cutOff = circuit.either(cutOff, circuit.both(isSound, isMet.cutOff));
    }
    const auto isMetNow = [&](const Guarded<std::size_t>& aim) { return prover.solution()[aim.guard]; };
    while (!open.empty()) {
      std::vector<Lit> guards(open.size());
      std::ranges::transform(open, guards.begin(), &Guarded<std::size_t>::guard);
      const Lit some = circuit.any(std::move(guards));
      if (some == never || !prover.solve(std::array{some})) {
        prover.require(!some);
        break;
      }
      polish(chain, std::ranges::find_if(open, isMetNow)->guard);
      const Trace trace = chain.replay();
      for (const auto& aim : open) {
        if (isMetNow(aim)) accept(aim.value, trace);
      }
      std::erase_if(open, isMetNow);
    }
    return cutOff;
  }

  void accept(std::size_t aim, const Trace& trace) {
    const Stopwatch stopwatch(options_, Phase::Checking);
    if (std::string doubt = aims_[aim].doubtAbout(trace); !doubt.empty())
      return noteDoubt(std::move(doubt), trace.steps.size());
    pursuit_.traces[aim] = trace;
  }

  void polish(Chain& chain, Lit isMet) {
    Prover& prover = chain.prover();
    std::vector<Lit> assumptions{isMet};
    const auto pickedIn = [&](const SymbolicStep& step) -> const CallOption& {
      return *std::ranges::find_if(step.options,
                                   [&](const CallOption& one) { return prover.solution()[one.isPicked]; });
    };
    for (const SymbolicStep& step : chain.steps()) assumptions.push_back(pickedIn(step).isPicked);
    for (const SymbolicStep& step : chain.steps()) {
      const CallOption& option = pickedIn(step);
      if (style_ == ArgumentStyle::Varied) prover.prefer(variety(chain.context().circuit, option), assumptions);
      prover.prefer(option.arguments.wishes, assumptions);
      if (option.effect) prover.prefer(option.effect->wishes, assumptions);
    }
  }

  std::vector<Lit> variety(Circuit& circuit, const CallOption& option) {
    constexpr std::array numbers{2, 3, 1};
    std::vector<Lit> wishes;
    for (const Sym& argument : option.arguments.frame) {
      if (argument.cases().front().isNumber())
        wishes.push_back(equal(circuit, argument, Sym(Value::integer(numbers[turn_++ % numbers.size()]))));
    }
    return wishes;
  }

  const Problem& problem_;
  std::span<const Aim> aims_;
  std::size_t steps_;
  ArgumentStyle style_;
  const SearchOptions& options_;
  Pursuit pursuit_;
  std::string doubt_;  ///< Why the present pass may have missed traces of `doubtfulLength_` steps or more.
  std::size_t doubtfulLength_ = 0;
  bool mayNeedUnrolling_ = false;
  std::size_t turn_ = 0;
};

}  // namespace

Pursuit pursue(const Problem& problem, std::span<const Aim> aims, std::size_t steps, ArgumentStyle style,
               const SearchOptions& options) {
  return Pursuer(problem, aims, steps, style, options).run();
}

}  // namespace specimen
