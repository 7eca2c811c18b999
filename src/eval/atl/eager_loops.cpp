// Loops in ATL's dialect. They visit every element, since a later one may fail or call a rule.
#include <algorithm>
#include <numeric>

#include "eval/evaluation.hpp"

namespace specimen {

/// The Sequence of what `select` or `reject` keeps.
Value Evaluation::eagerFilter(const Expr& expr, const Value& source, Frame& frame) {
  const std::vector<Binding>& variables = expr.as<node::Loop>()->variables;
  const Expr& condition = expr.operands[1];
  const bool rejects = expr.is(LoopKind::Reject);
  if (!rejects && variables.size() == 1) {
    if (Value found = late_->matching(condition, variables[0].slot, source, frame); !found.isNull()) return found;
  }
  std::vector<Value> kept;
  forEach(variables, source.asCollection()->elements, frame, [&] {
    const Value verdict = evaluate(condition, frame);
    // Once `exists` is true, ATL does not look at what the body gives.
    if (expr.is(LoopKind::Exists) && !kept.empty()) return;
    if (rejects ? !verdict.isTrue() : late_->truthOf(condition, verdict)) kept.push_back(frame[variables[0].slot]);
  });
  return Value::collection(CollectionKind::Sequence, std::move(kept));
}

Value Evaluation::eagerLoop(const Expr& expr, Frame& frame) {
  const node::Loop& node = *expr.as<node::Loop>();
  const Expr& body = expr.operands[1];
  const Value source = late_->elementsOf(expr.operands[0], frame);
  const std::vector<Value>& elements = source.asCollection()->elements;
  if (node.kind == LoopKind::ForAll) {
    bool holds = true;
    forEach(node.variables, elements, frame, [&] {
      const Value verdict = evaluate(body, frame);
      holds = holds && late_->truthOf(body, verdict);
    });
    return Value::boolean(holds);
  }
  if (node.kind != LoopKind::CollectNested && node.kind != LoopKind::IsUnique && node.kind != LoopKind::SortedBy) {
    Value found = eagerFilter(expr, source, frame);
    const std::vector<Value>& kept = found.asCollection()->elements;
    if (node.kind == LoopKind::Any) return kept.empty() ? Value() : kept.front();
    if (node.kind == LoopKind::Exists) return Value::boolean(!kept.empty());
    return node.kind == LoopKind::One ? Value::boolean(kept.size() == 1) : found;
  }
  std::vector<Value> values;
  values.reserve(elements.size());
  forEach(node.variables, elements, frame, [&] { values.push_back(evaluate(body, frame)); });
  if (node.kind == LoopKind::IsUnique) {
    const Value distinct = Value::collection(CollectionKind::Set, std::move(values));
    return Value::boolean(distinct.asCollection()->elements.size() == elements.size());
  }
  if (node.kind == LoopKind::SortedBy) {
    std::vector<std::size_t> order(elements.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, [&](std::size_t left, std::size_t right) { return late_->isBefore(body, values[left], values[right]); });
    for (std::size_t i = 0; i < order.size(); ++i) values[i] = elements[order[i]];
  }
  return Value::collection(CollectionKind::Sequence, std::move(values));
}

}  // namespace specimen
