#include "eval/statements/step.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "eval/statements/interpreter.hpp"
#include "eval/statements/protocol.hpp"
#include "eval/violations.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

std::string conditionName(const Model& model, OperationId operation, const Condition& condition) {
  return nameOf(model, operation) + "::" + condition.name;
}

std::string machineName(const Model& model, ClassId cls, const StateMachine& machine) {
  return model.classes[cls].name + "::" + machine.name;
}

std::string whyNotOnArc(const ObjectModel& state, const Value& token, const Net::Arc& arc) {
  if (token.asObject() == nullptr) return "null is no token";
  const std::optional<PlaceId> place = placeOf(state, token.asObject()->id);
  if (place == arc.place) return fmt::format("another arc takes {} already", toString(token));
  return fmt::format("{} is in {}", toString(token), place ? state.model().net->places[*place].name : "no place");
}

Breach brokenPrecondition(const ObjectModel& state, const Call& call, std::size_t index) {
  const Model& model = state.model();
  const Condition& condition = model.operations[call.operation].preconditions[index];
  Breach breach{BreachKind::Precondition, conditionName(model, call.operation, condition), condition.span};
  const Net::Transition* transition = model.net ? model.net->transitionOf(call.operation) : nullptr;
  if (transition == nullptr) return breach;
  if (index < transition->inputs.size()) {
    const Net::Arc& arc = transition->inputs[index];
    breach.kind = BreachKind::Arc;
    breach.detail = whyNotOnArc(state, call.arguments[arc.token.slot], arc);
  } else if (index < transition->inputs.size() + transition->typeConstraints) {
    breach.kind = BreachKind::ArgumentType;
  }
  return breach;
}

Breach breachFor(const ObjectModel& state, const Violation& violation) {
  const Model& model = state.model();
  Breach breach{violation.kind == ViolationKind::Invariant ? BreachKind::Invariant : BreachKind::Structure,
                violation.name, violation.span, violation.detail};
  const auto isViolated = [&](InvariantId id) { return model.nameOf(id) == violation.name; };
  if (model.net && std::ranges::any_of(model.net->typeConstraints, isViolated)) breach.kind = BreachKind::Type;
  if (violation.objects.empty()) return breach;
  if (breach.kind == BreachKind::Invariant) {
    for (const std::string& name : violation.objects) breach.violators.push_back(state.find(name)->id);
  }
  constexpr std::size_t shownObjects = 5;
  const std::size_t shown = std::min(violation.objects.size(), shownObjects);
  breach.detail = fmt::format("for {}{}{}{}", fmt::join(std::span(violation.objects).first(shown), ", "),
                              shown < violation.objects.size() ? " and others" : "",
                              violation.detail.empty() ? "" : ": ", violation.detail);
  return breach;
}

void addStateBreaches(Evaluator& evaluator, ClassId cls, const Among& among, std::vector<Breach>& breaches) {
  const ObjectModel& state = evaluator.objects();
  for (const StateMachine& machine : state.model().classes[cls].stateMachines) {
    if (machine.states.empty()) continue;
    for (const ObjectId id : instancesAmong(evaluator, cls, among)) {
      const StateMachine::State& present = machine.states[state.stateOf(id, machine)];
      const Value self(state[id].identity);
      if (!present.invariant || evaluator.evaluateLasting(*present.invariant, {&self, 1}).isTrue()) continue;
      breaches.push_back({BreachKind::State, machineName(state.model(), cls, machine) + "::" + present.name,
                          present.invariant->span, "for " + toString(self)});
    }
  }
}

Expr constantExpr(const Value& value) {
  return makeExpr(node::Literal{value}, Type::of(TypeKind::Any), {});
}

/// Runs an accepted call on a copy of the state before it.
class Performance {
 public:
  Performance(const ObjectModel& before, const Call& call, Effect& effect, const Control& control)
      : before_(before),
        model_(before.model()),
        call_(call),
        effect_(effect),
        interpreter_(effect.state, control, warnings_, [this](const ContractCheck& check) { observe(check); }) {
    interpreter_.avoidNamesOf(before);
  }

  std::optional<Breach> run(const Effect* proposed) {
    const Operation& operation = model_.operations[call_.operation];
    std::vector<Expr> arguments = mapped(call_.arguments, constantExpr);
    try {
      if (operation.body) {
        interpreter_.run({soil::Call{call_.operation, std::move(arguments), 0}, operation.span});
        effect_.result = interpreter_.variable(0);
      } else {
        if (proposed == nullptr) throw InternalError("no effect is proposed for an operation without a body");
        interpreter_.run({soil::Enter{call_.operation, std::move(arguments)}, operation.span});
        adopt(*proposed);
        interpreter_.run({soil::Exit{constantExpr(effect_.result)}, operation.span});
      }
    } catch (const UnfitOutcome& unfit) {
      return Breach{BreachKind::State, machineName(model_, unfit.receiver(), unfit.machine()), operation.span,
                    unfit.diagnostics().front().message};
    } catch (const InputError& error) {
      const Diagnostic& fault = error.diagnostics().front();
      if (!broken_) return Breach{BreachKind::Action, nameOf(model_, call_.operation), fault.span, fault.message};
    }
    return broken_;
  }

 private:
  void observe(const ContractCheck& check) {
    if (check.holds || broken_ || check.operation != call_.operation || check.receiver.id != call_.receiver().id)
      return;
    const auto isChecked = [&](const Condition& condition) { return &condition == check.condition; };
    if (std::ranges::none_of(model_.operations[call_.operation].postconditions, isChecked)) return;
    broken_ = {BreachKind::Postcondition, conditionName(model_, call_.operation, *check.condition),
               check.condition->span};
  }

  /// Only the call itself moves a machine, whatever is proposed.
  void adopt(const Effect& proposed) {
    effect_ = proposed;
    for (const ObjectId id : proposed.state.objectsUnlike(before_)) {
      if (!proposed.state.contains(id)) continue;
      for (const StateMachine* machine : model_.stateMachinesOf(proposed.state[id].identity->cls))
        effect_.state.setState(id, *machine, before_.stateOf(id, *machine));
    }
  }

  const ObjectModel& before_;
  const Model& model_;
  const Call& call_;
  Effect& effect_;
  std::vector<Diagnostic> warnings_;
  Interpreter interpreter_;
  std::optional<Breach> broken_;  ///< The call's own first postcondition that does not hold.
};

}  // namespace

std::vector<OperationId> stepOperations(const Model& model, ClassId cls) {
  std::vector<OperationId> found;
  if (!model.classes[cls].hasObjects()) return found;
  for (const ClassId ancestor : model.classes[cls].ancestors) {
    for (const OperationId id : model.classes[ancestor].operations) {
      const bool isStep = model.net ? model.net->transitionOf(id) != nullptr : !model.operations[id].query;
      if (isStep && model.dispatch(id, cls) == id) found.push_back(id);
    }
  }
  return found;
}

std::optional<Breach> refusalOf(Evaluator& state, const Call& call) {
  const ObjectModel& objects = state.objects();
  const Model& model = objects.model();
  const Operation& operation = model.operations[call.operation];
  const auto holds = [&](const Expr& condition) { return state.evaluateLasting(condition, call.arguments).isTrue(); };
  for (std::size_t index = 0; index < operation.preconditions.size(); ++index) {
    if (!holds(operation.preconditions[index].body)) return brokenPrecondition(objects, call, index);
  }
  const Identity& receiver = call.receiver();
  const auto isOpen = [&](const StateMachine::Transition* option) { return !option->guard || holds(*option->guard); };
  for (const StateMachine* machine : model.stateMachinesOf(receiver.cls)) {
    const auto options = transitionsFor(objects, *machine, receiver, call.operation);
    if (!options || std::ranges::any_of(*options, isOpen)) continue;
    return Breach{BreachKind::Protocol, machineName(model, receiver.cls, *machine),
                  options->empty() ? Span() : options->front()->guard->span,
                  fmt::format("{} is in the state {}, {}", receiver.name,
                              machine->states[objects.stateOf(receiver.id, *machine)].name,
                              options->empty() ? "which has no transition for " + operation.name
                                               : "where no guard for " + operation.name + " holds")};
  }
  return std::nullopt;
}

std::vector<Breach> breachesOf(const ObjectModel& state, const Control& control, const Suspects* suspects) {
  Evaluator evaluator(state, control);
  std::vector<Breach> breaches;
  for (const Violation& violation :
       suspects != nullptr ? findViolations(evaluator, *suspects) : findViolations(evaluator))
    breaches.push_back(breachFor(state, violation));
  if (suspects != nullptr) {
    for (const auto& [cls, among] : suspects->machines) addStateBreaches(evaluator, cls, among, breaches);
  } else {
    for (const ClassId cls : state.model().classes.ids()) addStateBreaches(evaluator, cls, {}, breaches);
  }
  // A value of the wrong type is likely to be why the invariants fail.
  std::ranges::stable_partition(breaches, [](const Breach& breach) { return breach.kind == BreachKind::Type; });
  return breaches;
}

TraceStep takeStep(const ObjectModel& state, const Call& call, const Control& control, const Effect* proposed,
                   const StateCheck& check) {
  Evaluator before(state, control);
  TraceStep step{.call = call, .breach = refusalOf(before, call)};
  if (step.breach) return step;
  Effect effect{state};
  step.breach = Performance(state, call, effect, control).run(proposed);
  if (!step.breach) {
    std::vector<Breach> breaches = check ? check(effect.state) : breachesOf(effect.state, control);
    if (!breaches.empty()) step.breach = std::move(breaches.front());
  }
  (step.breach ? step.rejected : step.effect) = std::move(effect);
  return step;
}

}  // namespace specimen
