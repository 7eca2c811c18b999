#include "ground/behaviour/arguments.hpp"

#include <algorithm>

#include "ground/behaviour/hints.hpp"
#include "ground/lift.hpp"
#include "ground/unknowns.hpp"

namespace specimen {
namespace {

/// A number in bits with up to so many values has each of them tried, and is listed if few are left.
constexpr std::int64_t valuesWorthTrying = 2'000;
constexpr std::size_t valuesWorthListing = 32;

Domain receiversOf(const Model& model, OperationId operation) {
  Domain receivers;
  for (const ClassId cls : model.classes[model.operations[operation].owner].descendants) {
    if (model.classes[cls].hasObjects() && model.dispatch(operation, cls) == operation)
      receivers.objectsOf.push_back(cls);
  }
  return receivers;
}

void addCompared(const RunContext& context, Snapshot& state, OperationId operation,
                 std::span<const std::optional<Value>> fixed, OpenArguments& arguments) {
  const Model& model = context.model();
  const auto isWanted = [&](const Expr& target, const Expr& /*source*/) {
    const auto* variable = target.as<node::Variable>();
    return variable != nullptr && !holdsObjects(model, target.type) && !target.type.is(TypeKind::Enum) &&
           !target.type.is(TypeKind::Boolean) && (variable->slot >= fixed.size() || !fixed[variable->slot]);
  };
  std::vector<Lit> unused;
  const auto offer = [&](const Hint& hint) {
    const Slot slot = hint.target->as<node::Variable>()->slot;
    const Type& type = model.operations[operation].parameters[slot - 1].type;
    if (hint.value.constant() != nullptr && context.universe.domainOf(type).contains(*hint.value.constant())) return;
    Circuit& circuit = context.circuit;
    Sym value = hint.value;
    const Lit isUndefined = circuit.either(takeInvalid(circuit, value), takeNull(circuit, value));
    const Lit isUsed = circuit.both(circuit.input(), !isUndefined);
    arguments.frame[slot] = choose(circuit, isUsed, value, arguments.frame[slot]);
    unused.push_back(!isUsed);
  };
  const auto present = [&]() -> Grounder& { return state.grounder(); };
  for (const Condition& condition : model.operations[operation].preconditions)
    forEachHint(model, condition.body, arguments.frame, present, isWanted, offer);
  for (const auto& [isReceiver, object] : objectsIn(arguments.frame.front())) {
    const ClassId cls = context.universe.identity(object).cls;
    std::vector<Sym> frame = arguments.frame;
    frame.front() = state.objects().self(object);
    for (const StateMachine* machine : model.stateMachinesOf(cls)) {
      for (const StateMachine::Transition& transition : machine->transitions) {
        if (transition.guard && transition.trigger && model.dispatch(*transition.trigger, cls) == operation)
          forEachHint(model, *transition.guard, frame, present, isWanted, offer);
      }
    }
  }
  arguments.wishes.insert(arguments.wishes.begin(), unused.begin(), unused.end());
}

bool isWorthTrying(const Sym& value) {
  return std::ranges::all_of(value.cases(), [](const Case& each) {
    const auto* number = each.as<Quantity>();
    if (number == nullptr) return each.value() != nullptr;
    return number->denominator.isConstant() && number->numerator.high - number->numerator.low < valuesWorthTrying;
  });
}

}  // namespace

OpenArguments anyArguments(const RunContext& context, Snapshot& state, OperationId operation, ArgumentValues values,
                           std::span<const std::optional<Value>> fixed) {
  const std::vector<Parameter>& parameters = context.model().operations[operation].parameters;
  OpenArguments arguments{.areValid = always};
  for (Slot slot = 0; slot <= parameters.size(); ++slot) {
    if (slot < fixed.size() && fixed[slot]) {
      arguments.frame.emplace_back(*fixed[slot]);
      continue;
    }
    const Domain domain =
        slot == 0 ? receiversOf(context.model(), operation) : context.universe.domainOf(parameters[slot - 1].type);
    const auto [isValid, value] = anyValueIn(context.circuit, state.objects(), domain);
    arguments.areValid = context.circuit.both(arguments.areValid, isValid);
    arguments.frame.push_back(value);
    addPlainness(context.circuit, value, arguments.wishes);
  }
  if (values == ArgumentValues::AlsoCompared && arguments.areValid != never)
    addCompared(context, state, operation, fixed, arguments);
  return arguments;
}

std::vector<Sym> narrowed(Snapshot& state, OperationId operation, std::vector<Sym> frame) {
  Circuit& circuit = state.grounder().circuit();
  std::vector<std::vector<const Expr*>> rules(frame.size());
  for (const Condition& condition : state.objects().model().operations[operation].preconditions) {
    for (const Expr* conjunct : chainOf(condition.body, Op::And)) {
      if (conjunct->freeVariables.size() == 1) rules[conjunct->freeVariables.front()].push_back(conjunct);
    }
  }
  for (Slot slot = 0; slot < frame.size(); ++slot) {
    if (rules[slot].empty() || !isWorthTrying(frame[slot])) continue;
    std::vector<Case> kept;
    std::vector<Sym> tried(frame.size());
    for (const auto& [guard, value] : choicesOf(circuit, frame[slot])) {
      tried[slot] = Sym(value);
      const bool isRefused = std::ranges::any_of(rules[slot], [&](const Expr* rule) {
        const auto [holds, cutOff] = isTrueIn(state.grounder(), *rule, tried);
        return holds == never && cutOff == never;
      });
      if (!isRefused) kept.push_back({guard, value});
    }
    if (!kept.empty() && (frame[slot].isChoice() || kept.size() <= valuesWorthListing))
      frame[slot] = merge(circuit, std::move(kept));
  }
  return frame;
}

}  // namespace specimen
