#include "behaviour_search.hpp"

#include <algorithm>
#include <set>

#include "base/combinations.hpp"
#include "eval/statements/step.hpp"
#include "ground/space/domain.hpp"

namespace specimen {
namespace {

std::vector<Value> argumentValues(const Problem& problem, const ObjectModel& state, const Type& type) {
  if (type.is(TypeKind::String)) return problem.bounds.strings->value;
  std::vector<Value> values = literalValues(state.model(), type);
  if (type.is(TypeKind::Integer)) {
    const NumberBounds::Range& range = problem.bounds.integers.range.value();
    for (Number number = range.min.value().value; number <= range.max.value().value; number = number + 1)
      values.push_back(Value::integer(number));
  }
  for (const ObjectId id : state.objects()) {
    if (hasType(state.model(), Value(state[id].identity), type, false)) values.emplace_back(state[id].identity);
  }
  return values;
}

std::vector<Call> allCalls(const Problem& problem, const ObjectModel& state) {
  std::vector<Call> calls;
  for (const ObjectId id : state.objects()) {
    for (const OperationId operation : stepOperations(state.model(), state[id].identity->cls)) {
      std::vector<std::vector<Value>> columns{{Value(state[id].identity)}};
      for (const Parameter& parameter : state.model().operations[operation].parameters)
        columns.push_back(argumentValues(problem, state, parameter.type));
      forEachCombination(columns, [&](const std::vector<Value>& row) { calls.push_back({operation, row}); });
    }
  }
  return calls;
}

/// The same for states that differ only in ids.
std::string keyOfState(const ObjectModel& state) {
  const Model& model = state.model();
  std::set<std::string> objects;
  for (const ObjectId id : state.objects()) {
    std::string text = state[id].identity->name;
    for (const Field& field : state[id].fields) text += " " + toString(field.value);
    for (const StateMachine* machine : model.stateMachinesOf(state[id].identity->cls))
      text += " " + std::to_string(state.stateOf(id, *machine));
    objects.insert(text);
  }
  std::string key;
  for (const std::string& text : objects) key += text + "\n";
  for (const AssociationId association : model.associations.ids()) {
    for (const Link* link : state.links(association)) {
      key += model.associations[association].name + (link->object ? state[*link->object].identity->name : "");
      for (const ObjectId end : link->ends) key += " " + state[end].identity->name;
      for (const std::vector<Value>& keys : link->qualifiers) {
        for (const Value& value : keys) key += " " + toString(value);
      }
    }
  }
  return key;
}

bool fitsBounds(const Problem& problem, const ObjectModel& state) {
  for (const ClassId cls : state.model().classes.ids()) {
    const std::int64_t most =
        std::max<std::int64_t>(problem.bounds.classes[cls].count.max.value, std::ssize(problem.given.objectsOf(cls)));
    if (std::ssize(state.objectsOf(cls)) > most) return false;
  }
  return true;
}

}  // namespace

BreadthFirst searchBreadthFirst(const Problem& problem, std::span<const Expr> probes, std::size_t steps) {
  const Control control;
  BreadthFirst found;
  found.stepsToValue.resize(probes.size());
  std::set<std::string> seen{keyOfState(problem.given)};
  std::vector<ObjectModel> frontier{problem.given};
  for (std::size_t depth = 0; depth <= steps; ++depth) {
    for (const ObjectModel& state : std::exchange(frontier, {})) {
      ++found.states;
      Evaluator evaluator(state, control);
      for (std::size_t probe = 0; probe < probes.size(); ++probe)
        found.stepsToValue[probe].emplace(evaluator.evaluate(probes[probe]), depth);
      std::vector<Call> calls = allCalls(problem, state);
      std::erase_if(calls, [&](const Call& call) { return refusalOf(evaluator, call).has_value(); });
      if (calls.empty() && !found.stepsToDeadlock) found.stepsToDeadlock = depth;
      if (depth == steps) continue;
      for (const Call& call : calls) {
        TraceStep step = takeStep(state, call, control);
        if (step.breach && !found.stepsToViolation) found.stepsToViolation = depth + 1;
        if (step.effect && fitsBounds(problem, step.effect->state) &&
            seen.insert(keyOfState(step.effect->state)).second)
          frontier.push_back(std::move(step.effect->state));
      }
    }
  }
  return found;
}

}  // namespace specimen
