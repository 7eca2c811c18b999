#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/outcome.hpp"
#include "eval/statements/step.hpp"
#include "formats/trace/step_reader.hpp"
#include "model/bounds.hpp"

namespace specimen {

/// Follows the name of an event for which no arguments were found, although some may exist.
inline constexpr char undecidedMark = '?';

/// Takes the mark off the event of a call that was accepted.
void confirmFireable(Fireable& fireable, const TraceStep& step, const Model& model);

/// An operation on one receiver that can fire, with some of the calls that it accepts.
struct Offer {
  std::string event;
  std::vector<Call> calls;
  bool hasMore = false;   ///< Or may have.
  std::string undecided;  ///< Why it is not known whether it can fire; then there are no calls.
};

struct Offers {
  std::vector<Offer> found;
  std::size_t untried = 0;  ///< The events that were not looked at.
};

/// Steps through a model's behaviour. It asks the solver only for what the evaluator cannot find: arguments of types
/// with many values, and the effect of an operation without a body. Where the solver gives up on an effect, it throws
/// LimitReached. The model and the options must outlive it.
class Stepper {
 public:
  /// The solver seeks effects within `bounds` or, without them, with any values and `scope` new objects a class.
  Stepper(const Model& model, const SearchOptions& options, std::optional<Bounds> bounds = {},
          std::optional<std::int64_t> scope = {});
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper();

  /// Bounds have no say in this, so that a trace can be replayed without them.
  Fireable fireable(const ObjectModel& state);
  /// The names of all events, whether or not they can fire; sorted.
  std::vector<std::string> events(const ObjectModel& state) const;
  /// One for each of the first `mostEvents` that is fireable, with up to `most` calls.
  Offers offers(const ObjectModel& state, std::size_t most, std::size_t mostEvents = SIZE_MAX);

  /// Up to `most` acceptable calls that fill in the open arguments.
  Offer offer(const ObjectModel& state, const OpenCall& open, std::size_t most);

  /// As `takeStep`, and the solver gives the effect where there is no body and none is proposed. The state must be
  /// valid: only what the step bears on is checked again.
  TraceStep fire(const ObjectModel& state, const Call& call, const Effect* proposed = nullptr);

  /// As `breachesOf`, for a state that statements have made of a valid one.
  std::vector<Breach> breachesAfter(const ObjectModel& before, const ObjectModel& after) const;

  /// States what is fireable before each step and at the end, where that can be decided.
  void noteFireable(Trace& trace);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace specimen
