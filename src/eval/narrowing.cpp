#include <algorithm>
#include <array>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "eval/evaluation.hpp"

namespace specimen {
namespace {

/// A source with fewer elements is quicker scanned than planned for.
constexpr std::size_t plannedSize = 8;

std::size_t withKeyPart(std::size_t hash, const Value& part) {
  return std::max(mixHash(hash, ValueHash()(part)), anyKey + 1);
}

bool comparesVariables(const Expr& condition) {
  return (condition.is(Op::Equal) || condition.is(Op::NotEqual)) &&
         std::ranges::all_of(condition.operands, [](const Expr& side) { return side.as<node::Variable>() != nullptr; });
}

}  // namespace

LoopPlan& Evaluation::planFor(const Expr& condition, std::span<const Slot> slots, bool idle) {
  const auto [entry, isNew] = plans_[&condition].try_emplace(slots.front());
  if (isNew) entry->second = makePlan(model_, condition, slots, idle);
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

bool Evaluation::mayNarrowSourceOf(const Expr& loop, Frame& frame) {
  const Expr& source = loop.operands[0];
  const auto isInvalid = [&](Slot slot) { return slotIn(frame, slot).isInvalid(); };
  return loop.as<node::Loop>()->variables.size() == 1 && isVaryingFilter(source) &&
         !(isOmg() && std::ranges::any_of(source.freeVariables, isInvalid));
}

std::optional<JoinMatches> Evaluation::candidates(const Expr& condition, std::span<const Slot> slots, bool idle,
                                                  const ElementList& source, Frame& frame) {
  if (source.items().size() < plannedSize) return std::nullopt;
  return narrow(planFor(condition, slots, idle), slots.front(), source, frame);
}

/// The source without elements that the plan shows to be idle, or nothing if it keeps all.
std::optional<JoinMatches> Evaluation::narrow(LoopPlan& plan, Slot slot, const ElementList& source, Frame& frame) {
  if (plan.isGivenUp) return std::nullopt;
  const std::size_t start = budget_.spent();
  try {
    for (const Shortcut& shortcut : plan.shortcuts) {
      const Value value = evaluate(*shortcut.part, frame);
      if (value.isUndefined() ? shortcut.alsoWhenNull : value.isTrue() == shortcut.when) return JoinMatches();
    }
    if (!plan.join || !memo_.wantsIndex(plan.join->keys.front())) return std::nullopt;
    if (!source.isListed()) return matches(plan, slot, source.whole(), frame);
    // A long list is one that the memo did not want, so it will not come again as the same value.
    if (isLarge(source.listedBytes())) return std::nullopt;
    return matches(plan, slot, Value::collection(source.kind(), {source.items().begin(), source.items().end()}), frame);
  } catch (const LimitReached&) {
    // Within a recursion, only the innermost search tries again.
    if (std::exchange(plan.isGivenUp, true)) throw;
    budget_.rewind(start);
    return std::nullopt;
  }
}

/// The same, but before the filters that `source` ends in, where the collection is the same each time and has an index.
void Evaluation::narrowFiltered(LoopPlan& plan, Slot slot, const Expr& source, Frame& frame, ElementList& result) {
  if (!isVaryingFilter(source)) {
    gather(source, frame, Arrangement::Ordered, result);
    if (!result.isCollection() || result.items().size() < plannedSize) return;
    if (std::optional<JoinMatches> fewer = narrow(plan, slot, result, frame)) {
      result.start(result.kind(), Arrangement::Ordered);
      while (const Value* element = fewer->next()) result.add(*element);
      chargeFor(result);
    }
    return;
  }
  ElementList narrowed;
  narrowFiltered(plan, slot, source.operands[0], frame, narrowed);
  if (source.as<node::Loop>() != nullptr) return loopOver(source, narrowed, frame, Arrangement::Ordered, result);
  result.assign(combine(source, std::array{narrowed.value(), evaluate(source.operands[1], frame)}));
}

/// For `filtered->collect(key)`, of which `sought` is all that is looked for.
bool Evaluation::gatherMatching(const Expr& collect, const Expr& sought, Frame& frame, ElementList& result) {
  if (!collect.is(LoopKind::Collect) || !mayNarrowSourceOf(collect, frame)) return false;
  const Expr& key = collect.operands[1];
  const Slot slot = collect.as<node::Loop>()->variables[0].slot;
  const bool mayBeFlattened = key.type.is(TypeKind::Collection) || key.type.is(TypeKind::Any);
  if (mayBeFlattened || key.freeVariables.size() != 1 || !key.reads(slot)) return false;
  LoopPlan& plan = plans_[&key][slot];
  if (!plan.join) plan.join = Join{{&key}, {&sought}};
  ElementList source;
  narrowFiltered(plan, slot, collect.operands[0], frame, source);
  loopOver(collect, source, frame, Arrangement::Counted, result);
  return true;
}

/// The elements whose keys may equal the probes. The condition still has the last word, so hashes will do.
std::optional<JoinMatches> Evaluation::matches(const LoopPlan& plan, Slot slot, const Value& source, Frame& frame) {
  const auto isObject = [&](Slot argument) { return existing(slotIn(frame, argument)) != nullptr; };
  if (!std::ranges::all_of(plan.arguments, isObject)) return std::nullopt;
  const auto index = memo_.indexFor(plan.join->keys.front(), source);
  if (!index) return std::nullopt;
  if (!*index) {
    JoinIndex built = indexOf(plan, slot, source.asCollection()->elements, frame);
    // A recursion may have built it meanwhile.
    if (!*index) *index = std::move(built);
  }
  const std::size_t probe = hashOf(plan.join->probes, frame);
  if (probe == anyKey) return std::nullopt;
  return JoinMatches(source, index, probe);
}

JoinIndex Evaluation::indexOf(const LoopPlan& plan, Slot slot, std::span<const Value> source, Frame& frame) {
  // To list all members of large collections could take quadratic memory.
  constexpr std::size_t mostMembers = 256;
  const bool hasKeys =
      !plan.unfolded || std::ranges::all_of(source, [&](const Value& element) { return existing(element) != nullptr; });
  JoinIndex index;
  Rebinding variable(frame, slot);
  for (std::uint32_t position = 0; position < source.size(); ++position) {
    advanceTo(position, source, variable);
    if (!hasKeys || !plan.joinsByMember) {
      index.emplace_back(hasKeys ? hashOf(plan.join->keys, frame) : anyKey, position);
      continue;
    }
    ElementList members;
    gather(*plan.join->keys.front(), frame, Arrangement::Members, members);
    if (!members.isCollection() || members.items().size() > mostMembers) {
      index.emplace_back(anyKey, position);
      continue;
    }
    for (const Value& member : members.items()) index.emplace_back(withKeyPart(0, member), position);
  }
  std::ranges::sort(index);
  index.erase(std::unique(index.begin(), index.end()), index.end());
  return index;
}

std::size_t Evaluation::hashOf(std::span<const Expr* const> parts, Frame& frame) {
  std::size_t hash = 0;
  for (const Expr* part : parts) {
    Value made;
    const Value& value = read(*part, frame, made);
    if (value.isInvalid()) return anyKey;
    hash = withKeyPart(hash, value);
  }
  return hash;
}

}  // namespace specimen
