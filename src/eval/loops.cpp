#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>
#include <unordered_set>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/vectors.hpp"
#include "eval/evaluation.hpp"
#include "eval/library/collection_builder.hpp"

namespace specimen {
namespace {

/// A source with fewer elements is quicker scanned than planned for.
constexpr std::size_t plannedSize = 8;

Value sortedByKeys(const std::vector<Value>& elements, const std::vector<Value>& keys, CollectionKind kind) {
  std::vector<std::size_t> order(elements.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) { return keys[left] < keys[right]; });
  return Value::collection(kind, mapped(order, [&](std::size_t position) { return elements[position]; }));
}

/// The hash under which an index lists the elements that have an invalid key.
constexpr std::size_t invalidKey = 0;

bool comparesVariables(const Expr& condition) {
  return (condition.is(Op::Equal) || condition.is(Op::NotEqual)) &&
         std::ranges::all_of(condition.operands, [](const Expr& side) { return side.as<node::Variable>() != nullptr; });
}

}  // namespace

Value Evaluation::loop(const Expr& expr, Frame& frame) {
  const node::Loop& node = *expr.as<node::Loop>();
  const Expr& source = expr.operands[0];
  const auto idle = idleVerdict(node.kind);
  const auto isInvalid = [&](Slot slot) { return slotIn(frame, slot).isInvalid(); };
  if (!idle || node.variables.size() != 1 || !isVaryingFilter(source) ||
      (isOmg() && std::ranges::any_of(source.freeVariables, isInvalid))) {
    return loopOver(expr, evaluate(source, frame), frame);
  }
  const Slot slot = node.variables[0].slot;
  return loopOver(expr, narrowFiltered(planFor(expr.operands[1], {&slot, 1}, *idle), slot, source, frame), frame);
}

Value Evaluation::loopOver(const Expr& expr, const Value& source, Frame& frame) {
  if (source.isUndefined()) return failure();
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
  const bool quantifies = node.kind == LoopKind::ForAll || node.kind == LoopKind::Exists;
  const bool idle = *idleVerdict(node.kind);
  std::vector<Value> found;
  std::optional<Value> undefined;
  const std::vector<Slot> slots = mapped(node.variables, &Binding::slot);
  searchVerdicts(expr.operands[1], slots, source, idle, frame, [&](const Value& verdict) {
    if (isOmg() && verdict.isUndefined()) {
      // A later element may still decide a quantifier.
      if (!undefined || verdict.isInvalid()) undefined = quantifies ? verdict : Value::invalid();
      return quantifies;
    }
    if (verdict.isTrue() == idle) return true;
    found.push_back(frame[node.variables[0].slot]);
    return filters || found.size() < enough || (isOmg() && !quantifies);
  });
  if (undefined && (!quantifies || found.empty())) return *undefined;
  if (filters) return Value::collection(source.asCollection()->kind, std::move(found));
  if (node.kind == LoopKind::Any) return found.empty() ? failure() : found.front();
  return Value::boolean(found.size() == (node.kind == LoopKind::ForAll ? 0 : 1));
}

Value Evaluation::mapLoop(const Expr& expr, const Value& source, Frame& frame) {
  const node::Loop& node = *expr.as<node::Loop>();
  const Collection& elements = *source.asCollection();
  CollectionBuilder values;
  bool hasFailed = false;
  forEach(node.variables, elements, frame, [&] {
    Value value = evaluate(expr.operands[1], frame);
    hasFailed = hasFailed || (isOmg() && (node.kind == LoopKind::SortedBy ? value.isUndefined() : value.isInvalid()));
    if (node.kind != LoopKind::Collect) return values.add(std::move(value));
    isOmg() ? values.addLeaves(value) : values.addFlattened(value);
  });
  if (hasFailed) return Value::invalid();
  if (node.kind == LoopKind::SortedBy) return sortedByKeys(elements.elements, values.elements(), expr.type.collection);
  if (node.kind == LoopKind::IsUnique) {
    const std::size_t count = values.elements().size();
    return Value::boolean(std::move(values).finish(CollectionKind::Set).asCollection()->elements.size() == count);
  }
  return std::move(values).finish(isOrdered(elements.kind) ? CollectionKind::Sequence : CollectionKind::Bag);
}

Value Evaluation::closure(const Expr& expr, const Value& source, Frame& frame) {
  const Expr& body = expr.operands[1];
  const bool flattens = isManyOf(model_, body.type, expr.type.element());
  std::unordered_set<Value, ValueHash> seen;
  CollectionBuilder reached;
  const auto reach = [&](const Value& value) {
    if (seen.insert(value).second) reached.add(value);
  };
  std::ranges::for_each(source.asCollection()->elements, reach);
  const auto own = static_cast<std::ptrdiff_t>(seen.size());
  const auto follow = [&](const Value& successor) {
    if (!isOmg() || !successor.isNull()) reach(successor);
  };

  Rebinding variable(frame, expr.as<node::Loop>()->variables[0].slot);
  // NOLINTNEXTLINE(modernize-loop-convert): the elements grow meanwhile.
  for (std::size_t next = 0; next < reached.elements().size(); ++next) {
    budget_.spend(1);
    variable.set(reached.elements()[next]);
    const Value successors = evaluate(body, frame);
    if (successors.isInvalid()) return Value::invalid();
    if (flattens && successors.asCollection() != nullptr) {
      chargeFor(successors);
      std::ranges::for_each(successors.asCollection()->elements, follow);
    } else {
      follow(successors);
    }
  }
  if (!isOrdered(expr.type.collection)) return std::move(reached).finish(CollectionKind::Set);
  std::vector<Value> elements = reached.elements();
  std::sort(elements.begin() + own, elements.end());
  return Value::collection(CollectionKind::OrderedSet, std::move(elements));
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
  return searchVerdicts(condition, slots, source, idle, frame,
                        [&](const Value& verdict) { return verdict.isTrue() == idle || visit(); });
}

bool Evaluation::searchVerdicts(const Expr& condition, std::span<const Slot> slots, const Value& source, bool idle,
                                Frame& frame, const VisitVerdict& visit) {
  if (slots.empty()) {
    const Value verdict = evaluate(condition, frame);
    return (idle ? verdict.isTrue() : verdict.isFalse()) || visit(verdict);
  }
  const bool isSmall = source.asCollection()->elements.size() < plannedSize;
  const Value candidates = isSmall ? source : narrow(planFor(condition, slots, idle), slots.front(), source, frame);
  Rebinding variable(frame, slots.front());
  return std::ranges::all_of(candidates.asCollection()->elements, [&](const Value& element) {
    budget_.spend(1);
    variable.set(element);
    return searchVerdicts(condition, slots.subspan(1), source, idle, frame, visit);
  });
}

Evaluation::Plan& Evaluation::planFor(const Expr& condition, std::span<const Slot> slots, bool idle) {
  const auto [entry, isNew] = plans_[&condition].try_emplace(slots.front());
  if (isNew)
    entry->second = {findShortcuts(condition, slots, idle, model_.dialect),
                     findJoin(condition, slots, idle, model_.dialect)};
  return entry->second;
}

/// Whether it takes elements from its first operand, each on its own merits and with no index of its own, and is likely
/// to be evaluated anew for each value of some variable, as `C.allInstances->excluding(self)` is.
bool Evaluation::isVaryingFilter(const Expr& expr) {
  if (expr.freeVariables.empty()) return false;
  if (!expr.is(LoopKind::Select) && !expr.is(LoopKind::Reject))
    return expr.is(Op::Excluding) || expr.is(Op::Difference);
  // An element that is skipped must not be one that would make the filter invalid.
  if (isOmg() && !comparesVariables(expr.operands[1])) return false;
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
      if (value.isUndefined() ? shortcut.alsoWhenNull : value.isTrue() == shortcut.when) {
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
    return all.isUndefined() || all.asCollection()->elements.size() < plannedSize ? all
                                                                                  : narrow(plan, slot, all, frame);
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
  const std::size_t probe = hashOf(join.probes, frame);
  if (probe == invalidKey) return source;
  const auto listedUnder = [&](std::size_t hash) {
    return std::ranges::equal_range(*index, hash, {}, &JoinIndex::value_type::first) | std::views::values;
  };
  std::vector<std::uint32_t> positions;
  std::ranges::merge(listedUnder(probe), listedUnder(invalidKey), std::back_inserter(positions));
  return Value::collection(all.kind, mapped(positions, [&](std::uint32_t position) { return all.elements[position]; }));
}

std::size_t Evaluation::hashOf(std::span<const Expr* const> parts, Frame& frame) {
  std::size_t hash = 0;
  for (const Expr* part : parts) {
    const Value value = evaluate(*part, frame);
    if (value.isInvalid()) return invalidKey;
    hash = mixHash(hash, ValueHash()(value));
  }
  return std::max(hash, invalidKey + 1);
}

}  // namespace specimen
