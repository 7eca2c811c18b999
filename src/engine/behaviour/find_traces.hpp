#pragma once

#include <functional>

#include "engine/outcome.hpp"
#include "ground/grounder.hpp"
#include "model/objects/trace.hpp"

namespace specimen {

class Chain;

/// Takes a step as the simulator does, which may try more values and objects than a chain has.
using Fire = std::function<TraceStep(const ObjectModel&, const Call&)>;

/// What a trace is wanted for.
struct Objective {
  /// If so, it is about the chain's last step, which need not succeed. Otherwise it is about the present state.
  bool isOfCall = false;
  std::function<Unrolled<Lit>(Chain&)> isMet;
  /// The evaluator's check of a trace. Returns why it is not one for the objective, if a guess may be to blame, and
  /// otherwise throws InternalError.
  std::function<std::string(const Trace&)> doubtAbout;
  /// It is met by every fault, among them a call for which the chain has no effect. No longer trace is then sought.
  bool isOfFaults = false;
  bool isOfRefusals = false;  ///< A call that is refused may meet it.
};

enum class ArgumentStyle {
  Plain,   ///< 1 before 2, and the first object before the second.
  Varied,  ///< Numbers take turns, since a test whose numbers are all 1 tells few faults apart.
};

struct FoundTraces {
  std::vector<std::optional<Trace>> traces;  ///< One an objective.
  /// No objective has a trace of up to so many steps but those above, and none has a shorter one. Empty if that is not
  /// even known of the starting state.
  std::optional<std::size_t> stepsSearched;
  std::vector<std::string> restrictions;  ///< What the user's bounds left out, in words.
  std::string undecided;
};

/// A shortest trace of up to so many steps from the problem's given state, for each objective. That state must be
/// valid. If the search is stopped or reaches a limit, it still returns what it has.
FoundTraces findTraces(const Problem& problem, std::span<const Objective> objectives, std::size_t steps,
                       const Fire& fire, ArgumentStyle style, const SearchOptions& options);

}  // namespace specimen
