#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "eval/evaluation.hpp"

namespace specimen {
namespace {

void addSortedByKeys(std::span<const Value> elements, std::span<const Value> keys, ElementList& result) {
  std::vector<std::size_t> order(elements.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) { return keys[left] < keys[right]; });
  for (const std::size_t position : order) result.add(elements[position]);
}

bool areDistinct(std::span<const Value> values) {
  Novelty novelty;
  for (std::size_t position = 0; position < values.size(); ++position) {
    if (!novelty.isNew(values[position], values.first(position))) return false;
  }
  return true;
}

/// The elements of a collection, `depth` levels down; any other value, null included, itself.
void addFlattened(Value value, std::size_t depth, ElementList& result) {
  if (depth == 0 || value.asCollection() == nullptr) return result.add(std::move(value));
  for (const Value& element : value.asCollection()->elements) addFlattened(element, depth - 1, result);
}

/// A loop that visits every element, whatever it finds, needs their order only for that of its result.
Arrangement neededOfSource(LoopKind kind, Arrangement neededOfResult, Dialect dialect) {
  const bool filters = kind == LoopKind::Select || kind == LoopKind::Reject;
  if (kind == LoopKind::IsUnique) return Arrangement::Counted;
  if (kind == LoopKind::Collect || (filters && dialect == Dialect::Use))
    return std::max(neededOfResult, Arrangement::Counted);
  return Arrangement::Ordered;
}

}  // namespace

void Evaluation::loop(const Expr& expr, Frame& frame, Arrangement needed, ElementList& result) {
  const node::Loop& node = *expr.as<node::Loop>();
  ElementList source;
  if (const auto idle = idleVerdict(node.kind); idle && mayNarrowSourceOf(expr, frame)) {
    const Slot slot = node.variables[0].slot;
    narrowFiltered(planFor(expr.operands[1], {&slot, 1}, *idle), slot, expr.operands[0], frame, source);
  } else {
    gather(expr.operands[0], frame, neededOfSource(node.kind, needed, model_.dialect), source);
  }
  loopOver(expr, source, frame, needed, result);
}

void Evaluation::loopOver(const Expr& expr, const ElementList& source, Frame& frame, Arrangement needed,
                          ElementList& result) {
  if (!source.isCollection()) return result.assign(failure());
  const LoopKind kind = expr.as<node::Loop>()->kind;
  const auto inputs = [&] {
    Values values;
    if (source.isListed()) {
      values.assign(source.items().begin(), source.items().end());
      values.push_back(Value::integer(static_cast<std::int64_t>(source.kind())));
    } else {
      values.push_back(source.whole());
    }
    // What was collected in any order may have 2.0 before 2.
    values.push_back(Value::boolean(needed == Arrangement::Ordered));
    for (const Slot slot : expr.freeVariables) {
      if (expr.operands[1].reads(slot)) values.push_back(slotIn(frame, slot));
    }
    return values;
  };
  remember(&expr, inputs, result, [&] {
    if (idleVerdict(kind)) return searchLoop(expr, source, frame, result);
    if (kind == LoopKind::Collect) return collect(expr, source, frame, needed, result);
    return kind == LoopKind::Closure ? closure(expr, source, frame, result) : mapLoop(expr, source, frame, result);
  });
  result.arrange(needed);
}

template <class VisitVerdict>
bool Evaluation::searchVerdicts(const Expr& condition, std::span<const Slot> slots, const ElementList& source,
                                bool idle, Frame& frame, const VisitVerdict& visit) {
  const auto judge = [&] {
    const Value verdict = evaluate(condition, frame);
    return (idle ? verdict.isTrue() : verdict.isFalse()) || visit(verdict);
  };
  if (slots.empty()) return judge();
  const auto goesOn = [&] {
    return slots.size() == 1 ? judge() : searchVerdicts(condition, slots.subspan(1), source, idle, frame, visit);
  };
  std::optional<JoinMatches> fewer = candidates(condition, slots, idle, source, frame);
  Rebinding variable(frame, slots.front());
  if (fewer) {
    while (const Value* element = fewer->next()) {
      budget_.spend(1);
      variable.set(*element);
      if (!goesOn()) return false;
    }
    return true;
  }
  for (std::size_t position = 0; position < source.items().size(); ++position) {
    advanceTo(position, source.items(), variable);
    if (!goesOn()) return false;
  }
  return true;
}

bool Evaluation::search(const Expr& condition, std::span<const Slot> slots, const Value& source, bool idle,
                        Frame& frame, const Visit& visit) {
  return searchVerdicts(condition, slots, ElementList(source), idle, frame,
                        [&](const Value& verdict) { return verdict.isTrue() == idle || visit(); });
}

void Evaluation::searchLoop(const Expr& expr, const ElementList& source, Frame& frame, ElementList& result) {
  const node::Loop& node = *expr.as<node::Loop>();
  const bool filters = node.kind == LoopKind::Select || node.kind == LoopKind::Reject;
  const std::size_t enough = node.kind == LoopKind::One ? 2 : 1;
  const bool quantifies = node.kind == LoopKind::ForAll || node.kind == LoopKind::Exists;
  const bool idle = *idleVerdict(node.kind);
  boost::container::small_vector<Slot, 4> slots;
  for (const Binding& variable : node.variables) slots.push_back(variable.slot);
  if (filters) result.start(source.kind(), source.arrangement());
  std::size_t found = 0;
  std::optional<Value> undefined;
  searchVerdicts(expr.operands[1], {slots.data(), slots.size()}, source, idle, frame, [&](const Value& verdict) {
    if (isOmg() && verdict.isUndefined()) {
      // A later element may still decide a quantifier.
      if (!undefined || verdict.isInvalid()) undefined = quantifies ? verdict : Value::invalid();
      return quantifies;
    }
    if (verdict.isTrue() == idle) return true;
    if (filters) result.add(frame[slots.front()]);
    if (++found == 1 && node.kind == LoopKind::Any) result.assign(frame[slots.front()]);
    return filters || found < enough || (isOmg() && !quantifies);
  });
  if (undefined && (!quantifies || found == 0)) {
    result.assign(*undefined);
  } else if (node.kind == LoopKind::Any) {
    if (found == 0) result.assign(failure());
  } else if (!filters) {
    result.assign(Value::boolean(found == (node.kind == LoopKind::ForAll ? 0 : 1)));
  }
}

void Evaluation::collect(const Expr& expr, const ElementList& source, Frame& frame, Arrangement needed,
                         ElementList& result) {
  const Expr& body = expr.operands[1];
  const bool keepsOrder = isOrdered(source.kind());
  const std::size_t depth = isOmg() ? limits::nesting : 1;
  result.start(keepsOrder ? CollectionKind::Sequence : CollectionKind::Bag,
               keepsOrder ? Arrangement::Ordered : Arrangement::Counted);
  bool hasFailed = false;
  const auto add = [&](Value value) {
    hasFailed = hasFailed || value.isInvalid();
    addFlattened(std::move(value), depth, result);
  };
  forEach(expr.as<node::Loop>()->variables, source.items(), frame, [&] {
    if (!body.type.is(TypeKind::Collection)) return add(evaluate(body, frame));
    ElementList inner;
    gather(body, frame, keepsOrder ? Arrangement::Ordered : std::max(needed, Arrangement::Counted), inner);
    if (!inner.isListed()) return add(inner.whole());
    for (const Value& element : inner.items()) addFlattened(element, depth - 1, result);
  });
  if (hasFailed) result.assign(Value::invalid());
}

void Evaluation::mapLoop(const Expr& expr, const ElementList& source, Frame& frame, ElementList& result) {
  const node::Loop& node = *expr.as<node::Loop>();
  const bool keepsOrder = isOrdered(source.kind());
  ElementList own;
  ElementList& values = node.kind == LoopKind::CollectNested ? result : own;
  values.start(keepsOrder ? CollectionKind::Sequence : CollectionKind::Bag,
               keepsOrder ? Arrangement::Ordered : Arrangement::Counted);
  bool hasFailed = false;
  forEach(node.variables, source.items(), frame, [&] {
    Value value = evaluate(expr.operands[1], frame);
    hasFailed = hasFailed || (isOmg() && (node.kind == LoopKind::SortedBy ? value.isUndefined() : value.isInvalid()));
    values.add(std::move(value));
  });
  if (hasFailed) {
    result.assign(Value::invalid());
  } else if (node.kind == LoopKind::IsUnique) {
    result.assign(Value::boolean(areDistinct(values.items())));
  } else if (node.kind == LoopKind::SortedBy) {
    const bool mayLoseRepeats = isUnique(expr.type.collection) && !isUnique(source.kind());
    result.start(expr.type.collection, mayLoseRepeats ? Arrangement::Members : Arrangement::Ordered);
    addSortedByKeys(source.items(), values.items(), result);
  }
}

}  // namespace specimen
