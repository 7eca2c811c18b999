#include "jobs/behaviour/step_bounds.hpp"

#include "jobs/mutation/sites.hpp"
#include "jobs/setup.hpp"
#include "jobs/stored_values.hpp"

namespace specimen {
namespace {

std::vector<Term> termsOfContract(const Model& model, OperationId id) {
  const Operation& operation = model.operations[id];
  std::vector<Type> frame{Type::of(operation.owner)};
  for (const Parameter& parameter : operation.parameters) frame.push_back(parameter.type);
  if (operation.result) frame.push_back(*operation.result);
  std::vector<Site> sites;
  sites.reserve(operation.preconditions.size() + operation.postconditions.size());
  for (const Condition& condition : operation.preconditions)
    sites.push_back({.frame = frame, .original = {condition.body}});
  if (!operation.body) {
    for (const Condition& condition : operation.postconditions)
      sites.push_back({.frame = frame, .original = {condition.body}});
  }
  return termsFor(sites);
}

}  // namespace

std::vector<Bounds> boundsForStep(const ObjectModel& state, const OpenCall& call, std::optional<std::int64_t> scope) {
  const Model& model = state.model();
  std::vector<Term> terms = termsOfContract(model, call.operation);
  std::vector<Value> values = basicValuesOf(state);
  for (const std::optional<Value>& argument : call.arguments) values.push_back(argument.value_or(Value()));
  for (const Value& value : values) {
    const TypeKind kind = value.asString() != nullptr ? TypeKind::String : TypeKind::Real;
    if (value.asString() != nullptr || value.asNumeric() != nullptr)
      terms.push_back({"", makeExpr(node::Literal{value}, Type::of(kind), {})});
  }
  return {deriveBounds(model, state, terms, scope)};
}

}  // namespace specimen
