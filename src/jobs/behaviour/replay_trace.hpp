#pragma once

#include <optional>
#include <string>

#include "formats/trace/trace_text.hpp"
#include "jobs/behaviour/coverage.hpp"
#include "jobs/behaviour/stepper.hpp"

namespace specimen {

/// Where a replay departs from its trace.
struct TraceDifference {
  enum class Kind {
    Unreadable,  ///< A part of the trace no longer fits the model; `detail` says why.
    Start,       ///< The starting state has a breach.
    Fireable,    ///< `subject` is the event.
    Breach,      ///< `expected` and `actual` are each a kind and a name, or empty.
    Value,       ///< Of the result, or of a part of the state.
  };

  Kind kind = Kind::Value;
  std::size_t step = 0;  ///< From 1; 0 is the starting state, and one past the last step is the end.
  std::string subject;   ///< Such as "dispatch" or "s1.load".
  std::string expected;
  std::string actual;
  Span span;  ///< In the trace.
  std::string detail;
  std::optional<Breach> breach;  ///< The actual one.
};

struct TraceReplay {
  std::size_t steps = 0;  ///< Those that were taken.
  std::optional<TraceDifference> difference;
  std::optional<ObjectModel> state;  ///< The last that it came to.
  /// When renewing: the trace as the model has it now, or else the step that can no longer fire.
  std::optional<Trace> renewed;
  std::optional<TraceDifference> obstacle;
};

struct ReplayOptions {
  bool renews = false;           ///< Go on after a difference, and keep all states.
  Coverage* coverage = nullptr;  ///< Added to, if set.
  Trace* taken = nullptr;        ///< If set, it gets the steps that were taken, with all states.
};

/// A name that the model no longer has is a difference. Throws LimitReached and Stopped.
TraceReplay replayTrace(const Model& model, const TraceText& trace, Stepper& stepper, const Control& control,
                        const ReplayOptions& options = {});

}  // namespace specimen
