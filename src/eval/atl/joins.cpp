// Indexes for loops. One may stand in for a loop only if that would neither fail nor have an effect for any element, so
// all that goes into it is evaluated on trial.
#include <algorithm>

#include "eval/atl/machine.hpp"

namespace specimen::atl {
namespace {

bool isCallOf(const Expr& expr, std::string_view name) {
  const auto* node = expr.as<node::Dynamic>();
  return node != nullptr && node->kind == node::Dynamic::Kind::Call && node->name == name && expr.operands.size() == 2;
}

void appendConjuncts(const Expr& expr, std::vector<const Expr*>& conjuncts) {
  if (!isCallOf(expr, "and")) return conjuncts.push_back(&expr);
  for (const Expr& operand : expr.operands) appendConjuncts(operand, conjuncts);
}

Value keyOf(std::vector<Value> parts) {
  return parts.size() == 1 ? parts.front() : sequenceOf(std::move(parts));
}

}  // namespace

bool Machine::succeedsOnTrial(const std::function<void()>& work) {
  const std::size_t depth = stack_.size();
  bool hasSucceeded = false;
  ++trials_;
  try {
    work();
    hasSucceeded = true;
  } catch (const NotConstant&) {
    stack_.resize(depth);
  } catch (const Failure&) {
    stack_.resize(depth);
  }
  --trials_;
  return hasSucceeded;
}

void Machine::forgetConstants() {
  plans_.clear();
  constants_.clear();
}

/// A source without variables is evaluated once, so that its loop's index knows it again.
Value Machine::sourceValue(const Expr& source, Frame& frame) {
  if (!source.freeVariables.empty()) return evaluate(source, frame);
  const auto [entry, isNew] = constants_.try_emplace(&source);
  std::optional<Value>& constant = entry->second;
  if (isNew) {
    succeedsOnTrial([&] {
      const Value value = evaluate(source, frame);
      constant = value.asCollection() != nullptr ? inJavaOrder(value) : value;
    });
  }
  return constant ? *constant : evaluate(source, frame);
}

Machine::JoinPlan Machine::planFor(const Expr& condition, Slot slot) {
  const auto readsOnlyIt = [&](const Expr& expr) { return expr.freeVariables.size() == 1 && expr.reads(slot); };
  std::vector<const Expr*> conjuncts;
  appendConjuncts(condition, conjuncts);
  JoinPlan plan;
  for (const Expr* conjunct : conjuncts) {
    const std::vector<Expr>& sides = conjunct->operands;
    const auto joins = [&](std::size_t key) { return readsOnlyIt(sides[key]) && !sides[1 - key].reads(slot); };
    if (!conjunct->reads(slot)) {
      plan.constants.push_back(conjunct);
    } else if (readsOnlyIt(*conjunct)) {
      plan.filters.push_back(conjunct);
    } else if (isCallOf(*conjunct, "=") && (joins(0) || joins(1))) {
      plan.joins.push_back({&sides[joins(0) ? 0 : 1], &sides[joins(0) ? 1 : 0]});
    } else if (isCallOf(*conjunct, "includes") && joins(0) &&
               std::ranges::none_of(plan.joins, &JoinPlan::Join::isMembership)) {
      plan.joins.push_back({&sides.front(), &sides.back(), true});
    } else {
      plan.isUsable = false;
    }
  }
  return plan;
}

void Machine::buildIndex(JoinPlan& plan, Slot slot, Frame& frame) {
  std::unordered_map<Value, std::vector<Value>, ValueHash> buckets;
  Rebinding variable(frame, slot);
  for (const Value& element : plan.elements.asCollection()->elements) {
    budget_.spend(1);
    variable.set(element);
    bool passes = true;
    for (const Expr* filter : plan.filters) passes = truthOf(*filter, evaluate(*filter, frame)) && passes;
    std::vector<Value> parts;
    std::optional<std::size_t> membership;
    for (JoinPlan::Join& join : plan.joins) {
      const Value& key = parts.emplace_back(evaluate(*join.key, frame));
      (key.asNumeric() != nullptr ? join.hasNumbers : join.hasOthers) = true;
      if (join.isMembership) membership = parts.size() - 1;
      if (join.isMembership && key.asCollection() == nullptr) throw NotConstant{};
    }
    if (!passes) continue;
    if (!membership) {
      buckets[keyOf(std::move(parts))].push_back(element);
      continue;
    }
    const Value members = Value::collection(CollectionKind::Set, parts[*membership].asCollection()->elements);
    for (const Value& member : members.asCollection()->elements) {
      parts[*membership] = member;
      buckets[keyOf(parts)].push_back(element);
    }
  }
  plan.index.clear();
  for (auto& [key, bucket] : buckets) plan.index.emplace(key, sequenceOf(std::move(bucket)));
  plan.isIndexed = true;
}

Value Machine::lookUp(const JoinPlan& plan, Frame& frame) {
  bool passes = true;
  for (const Expr* constant : plan.constants) passes = truthOf(*constant, evaluate(*constant, frame)) && passes;
  std::vector<Value> parts;
  for (const JoinPlan::Join& join : plan.joins) {
    const Value& probe = parts.emplace_back(evaluate(*join.probe, frame));
    // To compare a number with anything else may fail.
    if (!join.isMembership && (probe.asNumeric() != nullptr ? join.hasOthers : join.hasNumbers)) return {};
  }
  const auto found = plan.index.find(keyOf(std::move(parts)));
  return passes && found != plan.index.end() ? found->second : sequenceOf({});
}

Value Machine::matching(const Expr& condition, Slot slot, const Value& elements, Frame& frame) {
  constexpr std::size_t longestScan = 16;
  if (elements.asCollection()->elements.size() <= longestScan) return {};
  const auto [entry, isNew] = plans_.try_emplace(&condition);
  JoinPlan& plan = entry->second;
  if (isNew) plan = planFor(condition, slot);
  if (!plan.isUsable) return {};
  // One scan is cheaper than an index.
  if (plan.elements.asCollection() != elements.asCollection()) {
    plan.elements = elements;
    plan.isIndexed = false;
    return {};
  }
  Value found;
  // Meanwhile, a recursion that comes to the same loop must leave the plan alone.
  plan.isUsable = false;
  plan.isUsable = succeedsOnTrial([&] {
    if (!plan.isIndexed) buildIndex(plan, slot, frame);
    found = lookUp(plan, frame);
  });
  return found;
}

}  // namespace specimen::atl
