#include "formats/trace/step_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "eval/statements/step.hpp"
#include "formats/net/marking.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/soil/check_statement.hpp"
#include "formats/soil/script_lines.hpp"
#include "formats/soil/state_command.hpp"

namespace specimen {
namespace {

/// Runs `work` with a scope in which the state's objects go by their names, and throws its errors.
template <class Work>
auto withNamesOf(const ObjectModel& state, const Names& names, const Work& work) {
  Errors errors;
  Scope scope{.model = state.model(), .names = names, .errors = errors, .objects = &state};
  auto result = attempt([&] { return work(scope); });
  errors.throwIfAny();
  return result;
}

Value valueInState(const Scope& scope, const Expr& expr, const Control& control) {
  if (const auto* literal = expr.as<node::Literal>()) return literal->value;
  return Evaluator(*scope.objects, control).evaluate(expr);
}

/// Those that a call's text may mean: the object that it names, or else all.
std::vector<ObjectId> receiversFor(const Scope& scope, const Syntax* name) {
  const ObjectModel& state = *scope.objects;
  if (name == nullptr) return scope.model.net ? state.objectsOf(scope.model.net->cls) : state.objects();
  if (const ObjectRef object = state.find(name->text())) return {object->id};
  const auto known = mapped(state.objects(), [&](ObjectId id) { return state[id].identity->name; });
  scope.failUnknown(scope.model.net ? "token" : "object", *name, known);
}

/// More than one where the name is overloaded.
std::vector<OpenCall> calleesOf(const Scope& scope, const Syntax* receiver, const Syntax& name) {
  const ObjectModel& state = *scope.objects;
  std::vector<OpenCall> found;
  std::vector<std::string> known;
  for (const ObjectId id : receiversFor(scope, receiver)) {
    const ObjectRef& object = state[id].identity;
    for (const OperationId operation : stepOperations(scope.model, object->cls)) {
      const Operation& declared = scope.model.operations[operation];
      known.push_back(declared.name);
      if (declared.name != name.text()) continue;
      if (!found.empty() && found.front().arguments.front() != Value(object)) {
        scope.errors.fail(name.span, fmt::format("more than one object has the operation '{}'", name.text()),
                          fmt::format("name one, as in {}.{}", object->name, name.text()));
      }
      found.push_back({operation, {Value(object)}});
      found.back().arguments.resize(declared.parameters.size() + 1);
    }
  }
  if (!found.empty()) return found;
  if (scope.model.net) scope.failUnknown("transition", name, known);
  const auto isThatQuery = [&](const Operation& other) { return other.query && other.name == name.text(); };
  if (std::ranges::any_of(scope.model.operations, isThatQuery)) {
    scope.errors.fail(name.span, fmt::format("'{}' is a query, which changes nothing", name.text()), "ask it with '?'");
  }
  scope.failUnknown("operation", name, known, receiver != nullptr ? " for " + receiver->string() : " for any object");
}

void readCallArguments(Scope& scope, const Syntax& list, OpenCall& call, const Control& control) {
  const Operation& operation = scope.model.operations[call.operation];
  for (std::size_t position = 0; position < list.children.size(); ++position) {
    const Syntax& argument = list[position];
    const bool isNamed = argument.is(SyntaxKind::Definition);
    const std::size_t index = isNamed ? scope.indexOf("argument", argument[0], operation.parameters, &Parameter::name,
                                                      " for " + operation.name)
                                      : position;
    if (index >= operation.parameters.size()) {
      scope.errors.fail(argument.span,
                        fmt::format("'{}' takes {} argument{}, not {}", operation.name, operation.parameters.size(),
                                    operation.parameters.size() == 1 ? "" : "s", list.children.size()));
    }
    const Parameter& parameter = operation.parameters[index];
    if (call.arguments[index + 1]) scope.errors.fail(argument.span, fmt::format("'{}' is given twice", parameter.name));
    const Expr value = checkExpr(scope, isNamed ? argument[1] : argument, parameter.type, parameter.name);
    call.arguments[index + 1] = valueInState(scope, value, control);
  }
}

}  // namespace

OpenCall StepReader::openCall(Span text, const ObjectModel& state) const {
  const Syntax syntax = parse(Language::Call, text, model_.dialect);
  const std::vector<const Syntax*> names = syntax.all(SyntaxKind::Name);
  return *withNamesOf(state, names_, [&](Scope& scope) {
    std::vector<OpenCall> callees = calleesOf(scope, names.size() > 1 ? names.front() : nullptr, *names.back());
    const Syntax none;
    const Syntax& list = syntax.has(SyntaxKind::Arguments) ? *syntax.find(SyntaxKind::Arguments) : none;
    if (callees.size() > 1) {
      std::ranges::stable_partition(
          callees, [&](const OpenCall& callee) { return callee.arguments.size() == list.children.size() + 1; });
      std::ranges::stable_partition(callees, [&](OpenCall callee) {
        Errors ignored;
        Scope trial{.model = model_, .names = names_, .errors = ignored, .objects = &state};
        return attempt([&] { readCallArguments(trial, list, callee, control_); });
      });
    }
    readCallArguments(scope, list, callees.front(), control_);
    return std::move(callees.front());
  });
}

Call StepReader::call(Span text, const ObjectModel& state) const {
  OpenCall open = openCall(text, state);
  Call whole{open.operation};
  for (std::optional<Value>& argument : open.arguments) {
    if (!argument) {
      const Parameter& parameter = model_.operations[open.operation].parameters[whole.arguments.size() - 1];
      throw InputError(text, fmt::format("the argument '{}' is missing", parameter.name));
    }
    whole.arguments.push_back(std::move(*argument));
  }
  return whole;
}

Value StepReader::value(Span text, const ObjectModel& state) const {
  const Syntax syntax = parse(Language::Expression, text, model_.dialect);
  return *withNamesOf(state, names_,
                      [&](Scope& scope) { return valueInState(scope, checkExpr(scope, syntax[0]), control_); });
}

void StepReader::apply(Span changes, ObjectModel& state) const {
  if (model_.net) return applyMarking(changes, names_, state, control_);
  std::vector<Diagnostic> warnings;
  Interpreter interpreter(state, control_, warnings);
  withNamesOf(state, names_, [&](Scope& scope) {
    while (changes.begin < changes.end) {
      const Syntax line = parse(Language::Command, takeCommand(changes), model_.dialect);
      for (const Syntax& command : line.children) {
        if (command.is(SyntaxKind::State)) {
          runStateCommand(scope, command, interpreter);
        } else if (command.is(SyntaxKind::Block)) {
          interpreter.run(checkCommand(scope, command));
        } else {
          scope.errors.fail(command.span,
                            "a state in a trace holds only statements, which begin with '!', and 'state'");
        }
      }
    }
  });
}

}  // namespace specimen
