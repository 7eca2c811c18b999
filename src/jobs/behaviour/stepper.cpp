#include "jobs/behaviour/stepper.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "jobs/behaviour/call_finder.hpp"
#include "jobs/behaviour/step_bounds.hpp"
#include "jobs/setup.hpp"
#include "search/behaviour/choices.hpp"

namespace specimen {

struct Stepper::Parts {
  const Model& model;
  const SearchOptions& options;
  std::optional<Bounds> bounds;
  std::optional<std::int64_t> scope;
  CallFinder finder;

  /// Where the solver gives up, it has found nothing, which rules out nothing.
  std::vector<Call> solveArguments(const ObjectModel& state, const OpenCall& question, std::size_t most) const {
    std::vector<Bounds> ladder = boundsForStep(state, question, 0);
    if (bounds) ladder.insert(ladder.begin(), *bounds);
    for (Bounds& tried : ladder) {
      AcceptableCalls found = acceptableCalls(makeProblem(std::move(tried), state, {}), question.operation, most,
                                              options, question.arguments);
      if (!found.calls.empty()) return std::move(found.calls);
    }
    return {};
  }

  CallFinder::Found callsFor(Evaluator& state, const OpenCall& open, std::size_t most) {
    return finder.find(state, open, most, [&](const OpenCall& question, std::size_t wanted) {
      return solveArguments(state.objects(), question, wanted);
    });
  }

  Offer offerFor(Evaluator& state, const OpenCall& open, std::size_t most) {
    Offer offer{eventName(model, open.operation, *open.arguments.front()->asObject())};
    try {
      CallFinder::Found found = callsFor(state, open, most + 1);
      offer.calls = std::move(found.calls);
      offer.hasMore = offer.calls.size() > most || found.mayBeMore;
      if (offer.calls.size() > most) offer.calls.pop_back();
      if (offer.calls.empty() && found.mayBeMore)
        offer.undecided = "no arguments were found, but not all were ruled out";
    } catch (const LimitReached& limit) {
      offer.undecided = limit.what();
    }
    return offer;
  }

  void requireDecided(const std::string& undecided) const {
    options.control.throwIfStopped();
    if (!undecided.empty()) throw LimitReached(undecided);
  }

  TraceStep stepWithin(Bounds within, const ObjectModel& state, const Call& call) const {
    Successor next = nextState(makeProblem(std::move(within), state, {}), call, options);
    if (!next.state) requireDecided(next.undecided);
    // Where no state will do, the unchanged one shows a postcondition that is in the way.
    const Effect effect{next.state.value_or(state), std::move(next.result)};
    TraceStep step = takeStep(state, call, options.control, &effect);
    if (!next.state && step.breach && step.breach->kind == BreachKind::Postcondition) {
      step.breach->detail = "no next state within the bounds meets all postconditions";
    }
    return step;
  }

  /// Each operation on each object, with all arguments open, by the event's name.
  std::vector<std::pair<std::string, OpenCall>> eventsIn(const ObjectModel& state) const {
    std::vector<std::pair<std::string, OpenCall>> events;
    for (const ClassId cls : model.classes.ids()) {
      for (const OperationId operation : stepOperations(model, cls)) {
        for (const ObjectId id : state.objectsOf(cls)) {
          OpenCall open{operation, {Value(state[id].identity)}};
          open.arguments.resize(model.operations[operation].parameters.size() + 1);
          events.emplace_back(eventName(model, operation, *state[id].identity), std::move(open));
        }
      }
    }
    std::ranges::stable_sort(events, {}, [](const auto& event) -> const std::string& { return event.first; });
    return events;
  }
};

Stepper::Stepper(const Model& model, const SearchOptions& options, std::optional<Bounds> bounds,
                 std::optional<std::int64_t> scope)
    : parts_(std::make_unique<Parts>(model, options, std::move(bounds), scope)) {}

Stepper::~Stepper() = default;

Fireable Stepper::fireable(const ObjectModel& state) {
  Evaluator evaluator(state, parts_->options.control);
  Fireable names;
  for (auto& [name, open] : parts_->eventsIn(state)) {
    if (!names.empty() && names.back() == name) continue;
    const CallFinder::Found found = parts_->callsFor(evaluator, open, 1);
    if (found.calls.empty() && !found.mayBeMore) continue;
    // Overloads share their name.
    if (!names.empty() && names.back() == name + undecidedMark) names.pop_back();
    names.push_back(found.calls.empty() ? name + undecidedMark : std::move(name));
  }
  return names;
}

std::vector<Offer> Stepper::offers(const ObjectModel& state, std::size_t most) {
  Evaluator evaluator(state, parts_->options.control);
  std::vector<Offer> offers;
  for (const auto& [name, open] : parts_->eventsIn(state)) {
    Offer offer = parts_->offerFor(evaluator, open, most);
    if (!offer.calls.empty() || !offer.undecided.empty()) offers.push_back(std::move(offer));
  }
  return offers;
}

Offer Stepper::offer(const ObjectModel& state, const OpenCall& open, std::size_t most) {
  Evaluator evaluator(state, parts_->options.control);
  return parts_->offerFor(evaluator, open, most);
}

TraceStep Stepper::fire(const ObjectModel& state, const Call& call, const Effect* proposed) {
  const Model& model = parts_->model;
  const Control& control = parts_->options.control;
  const Operation& operation = model.operations[call.operation];
  if (operation.body || proposed != nullptr) return takeStep(state, call, control, proposed);
  Evaluator before(state, control);
  if (auto refusal = refusalOf(before, call)) return {.call = call, .breach = std::move(refusal)};

  if (parts_->bounds) return parts_->stepWithin(*parts_->bounds, state, call);
  std::vector<Bounds> ladder =
      boundsForStep(state, {call.operation, {call.arguments.begin(), call.arguments.end()}}, parts_->scope);
  TraceStep narrow = parts_->stepWithin(std::move(ladder.front()), state, call);
  if (narrow.effect) return narrow;
  TraceStep wide = parts_->stepWithin(std::move(ladder.back()), state, call);
  return wide.effect || narrow.breach->kind == BreachKind::Postcondition ? std::move(wide) : std::move(narrow);
}

void confirmFireable(Fireable& fireable, const TraceStep& step, const Model& model) {
  if (step.breach && step.breach->isRefusal()) return;
  const std::string event = eventName(model, step.call.operation, step.call.receiver());
  std::ranges::replace(fireable, event + undecidedMark, event);
}

void Stepper::noteFireable(Trace& trace) {
  for (std::size_t count = 0; count <= trace.steps.size(); ++count) {
    std::optional<Fireable>& stated = count < trace.steps.size() ? trace.steps[count].fireable : trace.fireableAtEnd;
    try {
      stated = fireable(trace.stateAfter(count));
      if (count < trace.steps.size()) confirmFireable(*stated, trace.steps[count], parts_->model);
    } catch (const LimitReached&) {
      stated.reset();
    }
  }
}

}  // namespace specimen
