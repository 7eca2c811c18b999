#include "jobs/behaviour/stepper.hpp"

#include <algorithm>
#include <map>

#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "engine/behaviour/choices.hpp"
#include "jobs/behaviour/call_finder.hpp"
#include "jobs/behaviour/revalidation.hpp"
#include "jobs/setup.hpp"

namespace specimen {

struct Stepper::Parts {
  const Model& model;
  const SearchOptions& options;
  std::optional<Bounds> bounds;
  std::optional<std::int64_t> scope;
  CallFinder finder;
  Revalidation revalidation{model};
  std::multimap<std::string, OpenCall> events;
  ObjectModel stateOfEvents{model};

  CallFinder::Found callsFor(Evaluator& state, const OpenCall& open, std::size_t most) {
    return finder.find(state, open, most, [&](const OpenCall& question, std::size_t wanted) {
      const Problem now = makeProblem(deriveBounds(model, state.objects(), {}, 0), state.objects(), {});
      return acceptableCalls(now, question.operation, wanted, options, question.arguments);
    });
  }

  Offer offerFor(Evaluator& state, const OpenCall& open, std::size_t most) {
    Offer offer{eventName(model, open.operation, *open.arguments.front()->asObject())};
    try {
      CallFinder::Found found = callsFor(state, open, most + 1);
      offer.calls = std::move(found.calls);
      offer.hasMore = offer.calls.size() > most || !found.undecided.empty();
      if (offer.calls.size() > most) offer.calls.pop_back();
      if (offer.calls.empty()) offer.undecided = std::move(found.undecided);
    } catch (const LimitReached& limit) {
      offer.undecided = limit.what();
    }
    return offer;
  }

  void requireDecided(const std::string& undecided) const {
    options.control.throwIfStopped();
    if (!undecided.empty()) throw LimitReached(undecided);
  }

  TraceStep solveStep(const ObjectModel& state, const Call& call) const {
    const Problem now = makeProblem(bounds ? *bounds : deriveBounds(model, state, {}, scope), state, {});
    Successor next = nextState(now, call, options);
    if (!next.state) requireDecided(next.undecided);
    // Where no state will do, the unchanged one shows a postcondition that is in the way.
    const Effect effect{next.state.value_or(state), std::move(next.result)};
    TraceStep step = takeStep(state, call, options.control, &effect);
    if (!next.state && step.breach && step.breach->kind == BreachKind::Postcondition) {
      const bool isBounded =
          !now.bounds.isDerived ||
          std::ranges::none_of(now.bounds.classes, [](const ClassBounds& cls) { return cls.count.maxIsGuess; });
      step.breach->detail = isBounded ? "no next state within the bounds meets all postconditions"
                                      : "no next state meets all postconditions";
    }
    return step;
  }

  /// Each operation on each object, with all arguments open, by the event's name.
  const std::multimap<std::string, OpenCall>& eventsIn(const ObjectModel& state) {
    std::vector<ObjectRef> come;
    for (const ObjectId id : state.objectsUnlike(stateOfEvents)) {
      const ObjectRef old = stateOfEvents.contains(id) ? stateOfEvents[id].identity : nullptr;
      const ObjectRef now = state.contains(id) ? state[id].identity : nullptr;
      if (old == now) continue;
      if (now) come.push_back(now);
      if (!old) continue;
      for (const OperationId operation : stepOperations(model, old->cls))
        events.erase(eventName(model, operation, *old));
    }
    for (const ObjectRef& object : come) {
      for (const OperationId operation : stepOperations(model, object->cls)) {
        OpenCall open{operation, {Value(object)}};
        open.arguments.resize(model.operations[operation].parameters.size() + 1);
        events.emplace(eventName(model, operation, *object), std::move(open));
      }
    }
    stateOfEvents = state;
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
  for (const auto& [name, open] : parts_->eventsIn(state)) {
    if (!names.empty() && names.back() == name) continue;
    const CallFinder::Found found = parts_->callsFor(evaluator, open, 1);
    if (found.calls.empty() && found.undecided.empty()) continue;
    // Overloads share their name.
    if (!names.empty() && names.back() == name + undecidedMark) names.pop_back();
    names.push_back(found.calls.empty() ? name + undecidedMark : name);
  }
  return names;
}

std::vector<std::string> Stepper::events(const ObjectModel& state) const {
  return mapped(parts_->eventsIn(state), [](const auto& event) { return event.first; });
}

Offers Stepper::offers(const ObjectModel& state, std::size_t most, std::size_t mostEvents) {
  Evaluator evaluator(state, parts_->options.control);
  const auto& all = parts_->eventsIn(state);
  Offers offers{.untried = all.size()};
  for (const auto& [name, open] : all) {
    if (all.size() - offers.untried == mostEvents) break;
    --offers.untried;
    Offer offer = parts_->offerFor(evaluator, open, most);
    if (!offer.calls.empty() || !offer.undecided.empty()) offers.found.push_back(std::move(offer));
  }
  return offers;
}

std::vector<Breach> Stepper::breachesAfter(const ObjectModel& before, const ObjectModel& after) const {
  const Suspects suspects = parts_->revalidation.suspectsAfter(before, after);
  return breachesOf(after, parts_->options.control, &suspects);
}

Offer Stepper::offer(const ObjectModel& state, const OpenCall& open, std::size_t most) {
  Evaluator evaluator(state, parts_->options.control);
  return parts_->offerFor(evaluator, open, most);
}

TraceStep Stepper::fire(const ObjectModel& state, const Call& call, const Effect* proposed) {
  const Model& model = parts_->model;
  const Control& control = parts_->options.control;
  const Operation& operation = model.operations[call.operation];
  if (operation.body || proposed != nullptr)
    return takeStep(state, call, control, proposed,
                    [&](const ObjectModel& after) { return breachesAfter(state, after); });
  Evaluator before(state, control);
  if (auto refusal = refusalOf(before, call)) return {.call = call, .breach = std::move(refusal)};
  return parts_->solveStep(state, call);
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
