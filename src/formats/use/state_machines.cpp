#include <fmt/format.h>

#include <set>

#include "formats/ocl/check_expr.hpp"
#include "formats/soil/check_statement.hpp"
#include "formats/soil/state_command.hpp"
#include "formats/use/model_draft.hpp"

namespace specimen {
namespace {

StateMachine declareMachine(ModelDraft& draft, const Syntax& syntax) {
  StateMachine machine{syntax.name().string()};
  std::set<std::string_view> seen;
  for (const Syntax* state : syntax.all(SyntaxKind::State)) {
    const Syntax& name = state->name();
    if (!seen.insert(name.text()).second)
      draft.errors.add(name.span, fmt::format("'{}' is declared twice", name.text()));
    const Syntax* kind = state->find(SyntaxKind::Words);
    const std::string_view word = kind != nullptr ? kind->text() : "";
    machine.states.push_back({name.string(), word == "initial", word == "final"});
    if (kind != nullptr && word != "initial" && word != "final")
      draft.errors.add(kind->span, "expected 'initial' or 'final'");
  }
  return machine;
}

std::optional<OperationId> checkTrigger(const Scope& scope, ClassId cls, const Syntax* trigger) {
  if (trigger == nullptr || trigger->text() == "create") return std::nullopt;
  const Syntax& name = trigger->name();
  const auto id = scope.names.operation(cls, name.text());
  if (!id) scope.failUnknown("operation", name, scope.names.memberNames(cls));
  if (scope.model.operations[*id].query) {
    scope.errors.fail(name.span, fmt::format("'{}' is a query, so it cannot trigger a transition", name.text()));
  }
  return id;
}

/// The child of this kind, if any, as a condition in the frame of the trigger.
std::optional<Expr> checkPart(ModelDraft& draft, ClassId cls, std::optional<OperationId> trigger, const Syntax& parent,
                              SyntaxKind kind) {
  const Syntax* part = parent.find(kind);
  if (part == nullptr) return std::nullopt;
  Scope scope = draft.scope();
  scope.isPostcondition = kind == SyntaxKind::Postcondition;
  if (trigger) {
    declareFrame(scope, draft.model.operations[*trigger], scope.isPostcondition);
    scope.variables.retype(0, Type::of(cls));
  } else {
    scope.variables.declare("self", Type::of(cls), true);
  }
  return attempt([&] { return checkCondition(scope, part->last(), "a condition"); });
}

void checkMachine(ModelDraft& draft, ClassId cls, StateMachine& machine, const Syntax& syntax) {
  const Scope scope = draft.scope();
  const std::vector<const Syntax*> states = syntax.all(SyntaxKind::State);
  for (std::size_t i = 0; i < states.size(); ++i) {
    machine.states[i].invariant = checkPart(draft, cls, std::nullopt, *states[i], SyntaxKind::Invariant);
  }
  for (const Syntax* transition : syntax.all(SyntaxKind::Transition)) {
    attempt([&] {
      const auto trigger = checkTrigger(scope, cls, transition->find(SyntaxKind::Trigger));
      machine.transitions.push_back({stateNamed(scope, machine, (*transition)[0]),
                                     stateNamed(scope, machine, (*transition)[1]), trigger,
                                     checkPart(draft, cls, trigger, *transition, SyntaxKind::Precondition),
                                     checkPart(draft, cls, trigger, *transition, SyntaxKind::Postcondition)});
    });
  }
}

}  // namespace

std::uint32_t stateNamed(const Scope& scope, const StateMachine& machine, const Syntax& name) {
  return scope.indexOf("state", name, machine.states, &StateMachine::State::name);
}

void declareStates(ModelDraft& draft) {
  for (const ClassId id : draft.model.classes.ids()) {
    for (const Syntax* syntax : draft.classSyntax[id]->all(SyntaxKind::StateMachine)) {
      draft.model.classes[id].stateMachines.push_back(declareMachine(draft, *syntax));
    }
  }
}

void checkStateMachines(ModelDraft& draft) {
  for (const ClassId id : draft.model.classes.ids()) {
    const std::vector<const Syntax*> machines = draft.classSyntax[id]->all(SyntaxKind::StateMachine);
    for (std::size_t i = 0; i < machines.size(); ++i) {
      checkMachine(draft, id, draft.model.classes[id].stateMachines[i], *machines[i]);
    }
  }
}

}  // namespace specimen
