#include "jobs/behaviour/coverage.hpp"

#include "engine/behaviour/footprint.hpp"
#include "model/net.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

void addPreconditionParts(const Expr& expr, PreconditionPart whole, std::vector<PreconditionPart>& parts) {
  if (isConnective(expr)) {
    for (const Expr& operand : expr.operands) addPreconditionParts(operand, whole, parts);
  } else if (expr.as<node::Literal>() == nullptr) {
    whole.expr = &expr;
    parts.push_back(whole);
  }
}

}  // namespace

Coverage::Coverage(const Model& model) : operations(callableOperations(model)) {
  for (const OperationId id : operations) {
    const std::size_t arcs = model.net ? model.net->transitionOf(id)->inputs.size() : 0;
    for (const Condition& condition : std::span(model.operations[id].preconditions).subspan(arcs)) {
      addPreconditionParts(condition.body, {id, &condition}, parts);
    }
  }
}

void Coverage::note(Evaluator& before, const TraceStep& step, std::optional<OperationId>& previous) {
  const OperationId called = step.call.operation;
  for (PreconditionPart& part : parts) {
    if (part.operation != called || (part.wasTrue && part.wasNotTrue)) continue;
    (before.evaluateLasting(*part.expr, step.call.arguments).isTrue() ? part.wasTrue : part.wasNotTrue) = true;
  }
  if (!step.effect) return;
  fired.insert(called);
  if (previous) pairs.emplace(*previous, called);
  previous = called;
}

void Coverage::note(const Trace& trace, const Control& control) {
  std::optional<OperationId> previous;
  for (std::size_t index = 0; index < trace.steps.size(); ++index) {
    Evaluator before(trace.stateAfter(index), control);
    note(before, trace.steps[index], previous);
  }
}

}  // namespace specimen
