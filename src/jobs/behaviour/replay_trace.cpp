#include "jobs/behaviour/replay_trace.hpp"

#include <fmt/format.h>

#include <set>

#include "base/diagnostic.hpp"
#include "formats/net/marking.hpp"
#include "jobs/behaviour/state_difference.hpp"

namespace specimen {
namespace {

/// The pieces between the separators, without empty ones.
std::vector<std::string> wordsBetween(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t begin = text.find_first_not_of(separators); begin < text.size();) {
    const std::size_t end = text.find_first_of(separators, begin);
    pieces.emplace_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return pieces;
}

class TraceReplayer {
 public:
  using Kind = TraceDifference::Kind;

  TraceReplayer(const Model& model, Stepper& stepper, const Control& control, const ReplayOptions& options)
      : model_(model),
        stepper_(stepper),
        control_(control),
        options_(options),
        reader_(model, control),
        trace_{ObjectModel(model)} {}

  TraceReplay run(const TraceText& text) && {
    trace_.notes = text.notes;
    begin(text.start);
    for (const TraceText::Step& step : text.steps) {
      if (!goesOn()) break;
      control_.throwIfStopped();
      ++number_;
      replay(step);
    }
    ++number_;
    if (goesOn()) trace_.fireableAtEnd = compareFireable(text.fireableAtEnd);
    result_.state = trace_.end();
    if (options_.taken != nullptr) *options_.taken = trace_;
    if (options_.renews && !result_.obstacle) result_.renewed = std::move(trace_);
    return std::move(result_);
  }

 private:
  bool goesOn() const { return options_.renews ? !result_.obstacle : !result_.difference; }

  void note(TraceDifference difference, bool isObstacle = false) {
    difference.step = number_;
    if (isObstacle && options_.renews) result_.obstacle = difference;
    if (!result_.difference) result_.difference = std::move(difference);
  }

  /// Whether `read` came to its end.
  template <class Read>
  bool fits(bool isNeeded, const Read& read) {
    try {
      read();
      return true;
    } catch (const InputError& error) {
      const Diagnostic& first = error.diagnostics().front();
      note({.kind = Kind::Unreadable,
            .span = first.span,
            .detail = first.message + (first.hint.empty() ? "" : "; " + first.hint)},
           isNeeded);
      return false;
    }
  }

  void begin(Span start) {
    if (model_.net && !start) {
      trace_.start = initialMarking(model_, control_);
    } else if (!fits(true, [&] { reader_.apply(start, trace_.start); })) {
      return;
    }
    const std::vector<Breach> breaches = breachesOf(trace_.start, control_);
    if (!breaches.empty()) note({.kind = Kind::Start, .breach = breaches.front()}, true);
  }

  std::optional<Fireable> compareFireable(Span stated) {
    if (!stated && !options_.renews) return std::nullopt;
    Fireable actual = stepper_.fireable(trace_.end());
    if (!stated) return actual;
    Fireable expected = wordsBetween(textOf(stated), ", \t");
    for (const bool isExpected : {true, false}) {
      if (expected == actual) break;
      const Fireable& others = isExpected ? actual : expected;
      const std::set<std::string> allowed(others.begin(), others.end());
      for (const std::string& event : isExpected ? expected : actual) {
        if (event.ends_with(undecidedMark) || allowed.contains(event) || allowed.contains(event + undecidedMark))
          continue;
        note({Kind::Fireable, 0, event, isExpected ? "fireable" : "not fireable",
              isExpected ? "not fireable" : "fireable", stated});
      }
    }
    return actual;
  }

  std::optional<Effect> expectedEffect(const TraceText::Step& text) {
    if (text.violation) return std::nullopt;
    Effect effect{trace_.end()};
    const bool isRead = fits(false, [&] {
      if (text.changes) reader_.apply(text.changes, effect.state);
      if (text.result) effect.result = reader_.value(text.result, effect.state);
    });
    return isRead ? std::optional(std::move(effect)) : std::nullopt;
  }

  void replay(const TraceText::Step& text) {
    std::optional<Fireable> fireable = compareFireable(text.fireable);
    Call call;
    if (!goesOn() || !fits(true, [&] { call = reader_.call(text.call, trace_.end()); })) return;
    const std::optional<Effect> expected = expectedEffect(text);
    if (!goesOn()) return;

    // Of all the effects that a contract allows, the one in the trace stays right for as long as it is allowed.
    const bool isProposed = expected && !model_.operations[call.operation].body;
    TraceStep step = stepper_.fire(trace_.end(), call, isProposed ? &*expected : nullptr);
    if (isProposed && step.rejected && options_.renews) {
      compareBreach(text, step, false);
      step = stepper_.fire(trace_.end(), call);
    }
    compareBreach(text, step, step.breach && !text.violation);
    if (expected && step.effect) compareEffect(text, *expected, *step.effect);
    if (fireable) confirmFireable(*fireable, step, model_);
    step.fireable = std::move(fireable);
    step.notes = text.notes;
    advance(std::move(step));
  }

  void compareBreach(const TraceText::Step& text, const TraceStep& step, bool isObstacle) {
    if (!text.violation && !step.breach) return;
    const std::string expected =
        text.violation ? fmt::to_string(fmt::join(wordsBetween(textOf(text.violation), " \t"), " ")) : "";
    const std::string actual = step.breach ? fmt::format("{} {}", nameOf(step.breach->kind), step.breach->name) : "";
    if (expected == actual) return;
    note({Kind::Breach, 0, eventName(model_, step.call.operation, step.call.receiver()), expected, actual, text.call,
          "", step.breach},
         isObstacle);
  }

  void compareEffect(const TraceText::Step& text, const Effect& expected, const Effect& actual) {
    if (!equalByName(expected.result, actual.result)) {
      note({Kind::Value, 0, "the result", toString(expected.result), toString(actual.result),
            text.result ? text.result : text.call});
    }
    if (const auto found = firstDifference(expected.state, actual.state, trace_.end())) {
      note({Kind::Value, 0, found->subject, found->expected, found->actual, text.call});
    }
  }

  void advance(TraceStep step) {
    if (options_.coverage != nullptr) {
      Evaluator before(trace_.end(), control_);
      options_.coverage->note(before, step, previous_);
    }
    ++result_.steps;
    trace_.add(std::move(step));
    if (options_.renews || options_.taken != nullptr) return;
    trace_.start = trace_.end();
    trace_.steps.clear();
  }

  const Model& model_;
  Stepper& stepper_;
  const Control& control_;
  const ReplayOptions& options_;
  StepReader reader_;
  Trace trace_;  ///< Only the present state, unless the steps are asked for.
  std::size_t number_ = 0;
  std::optional<OperationId> previous_;
  TraceReplay result_;
};

}  // namespace

TraceReplay replayTrace(const Model& model, const TraceText& trace, Stepper& stepper, const Control& control,
                        const ReplayOptions& options) {
  return TraceReplayer(model, stepper, control, options).run(trace);
}

}  // namespace specimen
