#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "eval/collection_builder.hpp"
#include "eval/evaluation.hpp"

namespace specimen {
namespace {

/// A source with fewer elements is quicker scanned than planned for.
constexpr std::size_t plannedSize = 8;

std::vector<Slot> slotsOf(const node::Loop& loop) {
  std::vector<Slot> slots;
  slots.reserve(loop.variables.size());
  for (const Binding& variable : loop.variables) slots.push_back(variable.slot);
  return slots;
}

Value sortedByKeys(const std::vector<Value>& elements, const std::vector<Value>& keys, CollectionKind kind) {
  std::vector<std::size_t> order(elements.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) { return keys[left] < keys[right]; });
  std::vector<Value> sorted;
  sorted.reserve(order.size());
  for (const std::size_t position : order) sorted.push_back(elements[position]);
  return Value::collection(kind, std::move(sorted));
}

}  // namespace

Value Evaluation::loop(const Expr& expr, Frame& frame) {
  const node::Loop& node = *expr.as<node::Loop>();
  const Expr& source = expr.operands[0];
  const auto idle = idleVerdict(node.kind);
  if (!idle || node.variables.size() != 1 || !isVaryingFilter(source)) {
    return loopOver(expr, evaluate(source, frame), frame);
  }
  const Slot slot = node.variables[0].slot;
  return loopOver(expr, narrowFiltered(planFor(expr.operands[1], {&slot, 1}, *idle), slot, source, frame), frame);
}

Value Evaluation::loopOver(const Expr& expr, const Value& source, Frame& frame) {
  if (source.isNull()) return {};
  const node::Loop& node = *expr.as<node::Loop>();
  Values inputs{source};
  for (const Slot slot : expr.freeVariables) {
    if (expr.operands[1].reads(slot)) inputs.push_back(slotIn(frame, slot));
  }
  return remember(&expr, view(inputs), [&] {
    if (idleVerdict(node.kind)) return searchLoop(expr, source, frame);
    return node.kind == LoopKind::Closure ? closure(expr, source, frame) : mapLoop(expr, source, frame);
  });
}

Value Evaluation::searchLoop(const Expr& expr, const Value& source, Frame& frame) {
  const node::Loop& node = *expr.as<node::Loop>();
  const bool filters = node.kind == LoopKind::Select || node.kind == LoopKind::Reject;
  const std::size_t enough = node.kind == LoopKind::One ? 2 : 1;
  std::vector<Value> found;
  search(expr.operands[1], slotsOf(node), source, *idleVerdict(node.kind), frame, [&] {
    found.push_back(frame[node.variables[0].slot]);
    return filters || found.size() < enough;
  });
  if (filters) return Value::collection(source.asCollection()->kind, std::move(found));
  if (node.kind == LoopKind::Any) return found.empty() ? Value() : found.front();
  return Value::boolean(found.size() == (node.kind == LoopKind::ForAll ? 0 : 1));
}

Value Evaluation::mapLoop(const Expr& expr, const Value& source, Frame& frame) {
  const node::Loop& node = *expr.as<node::Loop>();
  const Collection& elements = *source.asCollection();
  CollectionBuilder values;
  forEach(node.variables, elements, frame, [&] {
    Value value = evaluate(expr.operands[1], frame);
    if (node.kind == LoopKind::Collect) {
      values.addFlattened(value);
    } else {
      values.add(std::move(value));
    }
  });
  if (node.kind == LoopKind::SortedBy) return sortedByKeys(elements.elements, values.elements(), expr.type.collection);
  if (node.kind == LoopKind::IsUnique) {
    const std::size_t count = values.elements().size();
    return Value::boolean(std::move(values).finish(CollectionKind::Set).asCollection()->elements.size() == count);
  }
  return std::move(values).finish(isOrdered(elements.kind) ? CollectionKind::Sequence : CollectionKind::Bag);
}

Value Evaluation::closure(const Expr& expr, const Value& source, Frame& frame) {
  const Expr& body = expr.operands[1];
  const bool flattens = !conforms(model_, body.type, expr.type.element());
  std::unordered_set<Value, ValueHash> seen;
  CollectionBuilder reached;
  const auto reach = [&](const Value& value) {
    if (seen.insert(value).second) reached.add(value);
  };
  std::ranges::for_each(source.asCollection()->elements, reach);
  const auto own = static_cast<std::ptrdiff_t>(seen.size());

  Rebinding variable(frame, expr.as<node::Loop>()->variables[0].slot);
  // NOLINTNEXTLINE(modernize-loop-convert): the elements grow meanwhile.
  for (std::size_t next = 0; next < reached.elements().size(); ++next) {
    budget_.spend(1);
    variable.set(reached.elements()[next]);
    const Value successors = evaluate(body, frame);
    if (flattens && successors.asCollection() != nullptr) {
      chargeFor(successors);
      std::ranges::for_each(successors.asCollection()->elements, reach);
    } else {
      reach(successors);
    }
  }
  if (!isOrdered(expr.type.collection)) return std::move(reached).finish(CollectionKind::Set);
  std::vector<Value> elements = reached.elements();
  std::sort(elements.begin() + own, elements.end());
  return Value::collection(CollectionKind::OrderedSet, std::move(elements));
}

Value Evaluation::iterate(const Expr& expr, Frame& frame) {
  const Value source = evaluate(expr.operands[0], frame);
  if (source.isNull()) return {};
  const node::Iterate& node = *expr.as<node::Iterate>();
  Values inputs{source, evaluate(expr.operands[1], frame)};
  for (const Slot slot : expr.freeVariables) {
    if (expr.operands[2].reads(slot)) inputs.push_back(slotIn(frame, slot));
  }
  return remember(&expr, view(inputs), [&] {
    Rebinding accumulator(frame, node.accumulator.slot);
    accumulator.set(inputs[1]);
    forEach(node.variables, *source.asCollection(), frame, [&] { accumulator.set(evaluate(expr.operands[2], frame)); });
    return frame[node.accumulator.slot];
  });
}

void Evaluation::forEach(std::span<const Binding> variables, const Collection& source, Frame& frame,
                         const std::function<void()>& visit) {
  if (variables.empty()) return visit();
  Rebinding variable(frame, variables.front().slot);
  for (const Value& element : source.elements) {
    budget_.spend(1);
    variable.set(element);
    forEach(variables.subspan(1), source, frame, visit);
  }
}

bool Evaluation::search(const Expr& condition, std::span<const Slot> slots, const Value& source, bool idle,
                        Frame& frame, const Visit& visit) {
  if (slots.empty()) return evaluate(condition, frame).isTrue() == idle || visit();
  const bool isSmall = source.asCollection()->elements.size() < plannedSize;
  const Value candidates = isSmall ? source : narrow(planFor(condition, slots, idle), slots.front(), source, frame);
  Rebinding variable(frame, slots.front());
  return std::ranges::all_of(candidates.asCollection()->elements, [&](const Value& element) {
    budget_.spend(1);
    variable.set(element);
    return search(condition, slots.subspan(1), source, idle, frame, visit);
  });
}

Evaluation::Plan& Evaluation::planFor(const Expr& condition, std::span<const Slot> slots, bool idle) {
  const auto [entry, isNew] = plans_[&condition].try_emplace(slots.front());
  if (isNew) entry->second = {findShortcuts(condition, slots, idle), findJoin(condition, slots, idle)};
  return entry->second;
}

/// Whether it takes elements from its first operand, each on its own merits and with no index of its own, and is likely
/// to be evaluated anew for each value of some variable, as `C.allInstances->excluding(self)` is.
bool Evaluation::isVaryingFilter(const Expr& expr) {
  if (expr.freeVariables.empty()) return false;
  if (!expr.is(LoopKind::Select) && !expr.is(LoopKind::Reject))
    return expr.is(Op::Excluding) || expr.is(Op::Difference);
  const Slot slot = expr.as<node::Loop>()->variables[0].slot;
  return !planFor(expr.operands[1], {&slot, 1}, expr.is(LoopKind::Reject)).join;
}

/// The source without elements that the plan shows to be idle.
Value Evaluation::narrow(Plan& plan, Slot slot, const Value& source, Frame& frame) {
  if (plan.isGivenUp) return source;
  const std::size_t start = budget_.spent();
  try {
    for (const Shortcut& shortcut : plan.shortcuts) {
      const Value value = evaluate(*shortcut.part, frame);
      if (value.isNull() ? shortcut.alsoWhenNull : value.isTrue() == shortcut.when) {
        return Value::collection(source.asCollection()->kind, {});
      }
    }
    return plan.join ? matches(*plan.join, slot, source, frame) : source;
  } catch (const LimitReached&) {
    // Within a recursion, only the innermost search tries again.
    if (std::exchange(plan.isGivenUp, true)) throw;
    budget_.rewind(start);
    return source;
  }
}

/// The same, but before the filters that `source` ends in, where the collection is the same each time and has an index.
Value Evaluation::narrowFiltered(Plan& plan, Slot slot, const Expr& source, Frame& frame) {
  if (!isVaryingFilter(source)) {
    const Value all = evaluate(source, frame);
    return all.isNull() || all.asCollection()->elements.size() < plannedSize ? all : narrow(plan, slot, all, frame);
  }
  const Value narrowed = narrowFiltered(plan, slot, source.operands[0], frame);
  if (source.as<node::Loop>() != nullptr) return loopOver(source, narrowed, frame);
  return combine(source, std::array{narrowed, evaluate(source.operands[1], frame)});
}

/// The elements whose keys may equal the probes. The condition still has the last word, so hashes will do.
Value Evaluation::matches(const Join& join, Slot slot, const Value& source, Frame& frame) {
  const auto index = memo_.indexFor(join.keys.front(), source);
  if (!index) return source;
  const Collection& all = *source.asCollection();
  if (index->empty()) {
    JoinIndex built;
    Rebinding variable(frame, slot);
    for (const Value& element : all.elements) {
      budget_.spend(1);
      variable.set(element);
      built.emplace_back(hashOf(join.keys, frame), static_cast<std::uint32_t>(built.size()));
    }
    std::ranges::sort(built);
    *index = std::move(built);
  }
  std::vector<Value> found;
  const std::size_t probe = hashOf(join.probes, frame);
  for (const auto& [hash, position] : std::ranges::equal_range(*index, probe, {}, &JoinIndex::value_type::first)) {
    found.push_back(all.elements[position]);
  }
  return Value::collection(all.kind, std::move(found));
}

std::size_t Evaluation::hashOf(std::span<const Expr* const> parts, Frame& frame) {
  std::size_t hash = 0;
  for (const Expr* part : parts) hash = mixHash(hash, ValueHash()(evaluate(*part, frame)));
  return hash;
}

}  // namespace specimen
