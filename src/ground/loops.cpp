// The grounder's rules for iterators and invariants.

#include <algorithm>
#include <numeric>

#include "base/budgets.hpp"
#include "ground/grounder.hpp"
#include "ground/operations.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/sequences.hpp"
#include "logic/counting.hpp"
#include "normal/normal_form.hpp"

namespace specimen {

Lit Grounder::holds(InvariantId invariant) {
  if (!groundsAsWritten()) return truth(normal_.invariant(invariant)).yes;
  const Invariant& declared = model_.invariants[invariant];
  Quantifier quantifier{declared.body, std::vector<Slot>(declared.variableCount), !declared.existential, true};
  std::iota(quantifier.variables.begin(), quantifier.variables.end(), 0);
  const Sym objects = allInstances(declared.context);
  Hits hits;
  findHits(quantifier, 0, *sourceOf(objects, objects.cases().front()), always, hits);
  const Lit anyHit = circuit_.any(guardsOf(hits.decisive));
  return declared.existential ? anyHit : !anyHit;
}

Sym Grounder::loop(const Expr& expr, const node::Loop& loop, Detail detail) {
  const bool passesDetailOn =
      loop.kind == LoopKind::Collect || loop.kind == LoopKind::Select || loop.kind == LoopKind::Reject;
  const bool ignoresRepeats = loop.kind == LoopKind::ForAll || loop.kind == LoopKind::Exists;
  const Sym source = value(expr.operands[0], ignoresRepeats   ? Detail::ElementsOnly
                                             : passesDetailOn ? detail
                                                              : Detail::Exact);
  return mapCases(circuit_, source, [&](const Case& each) {
    if (each.isNull() || each.isInvalid()) return failure();
    return under(each.guard, [&] { return loopOver(expr, loop, *sourceOf(source, each), detail); });
  });
}

std::shared_ptr<Grounder::Source> Grounder::sourceOf(const Sym& collection, const Case& defined) {
  if (const auto known = sources_.find(&defined); known != sources_.end()) return known->second;
  auto source = std::make_shared<Source>(Source{collection, defined.group()});
  if (source->group->items.size() > budgets::longSource) {
    circuit_.spend(source->group->items.size());
    sources_.emplace(&defined, source);
  }
  return source;
}

Sym Grounder::loopOver(const Expr& expr, const node::Loop& loop, Source& source, Detail detail) {
  if (idleVerdict(loop.kind)) return searchLoop(expr, loop, source);
  if (loop.kind == LoopKind::Closure) return closure(expr, loop.variables.front(), *source.group);
  return mapLoop(expr, loop, *source.group, detail);
}

Sym Grounder::mapLoop(const Expr& expr, const node::Loop& loop, const Group& group, Detail detail) {
  const Expr& body = expr.operands[1];
  const Slot variable = loop.variables.front().slot;
  const bool ordered = isOrdered(group.kind) && detail == Detail::Exact;
  std::vector<Item> sorted = loop.kind == LoopKind::SortedBy ? withOrder(group) : std::vector<Item>();
  std::vector<Item> items = loop.kind == LoopKind::IsUnique
                                ? bodiesOfCombinations(body, loop.variables, group.items)
                                : bodies(body, variable, loop.kind == LoopKind::SortedBy ? sorted : group.items,
                                         loop.kind == LoopKind::Collect ? detail : Detail::Exact);
  if (loop.kind == LoopKind::SortedBy) {
    for (Item& key : items) key.value = failingAs(model_.dialect, circuit_, key.value);
  }
  const Lit spoilt = isOmg() ? takeInvalid(circuit_, items) : never;
  if (loop.kind == LoopKind::IsUnique)
    return invalidWhere(circuit_, spoilt, symOf(circuit_, Truth::of(allDiffer(circuit_, items))));
  Group result{ordered ? CollectionKind::Sequence : CollectionKind::Bag};
  if (loop.kind == LoopKind::SortedBy) {
    for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i].keys.insert(sorted[i].keys.begin(), items[i].value);
    result = {isUnique(group.kind) ? CollectionKind::OrderedSet : CollectionKind::Sequence, std::move(sorted)};
  } else if (loop.kind == LoopKind::Collect && isOmg()) {
    result.items = flattenFully(circuit_, std::move(items), ordered);
  } else if (loop.kind == LoopKind::Collect && body.type.is(TypeKind::Collection)) {
    result.items = flattenOnce(circuit_, items, ordered, true);
  } else {
    result.items = std::move(items);
  }
  return invalidWhere(circuit_, spoilt, symOf(std::move(result)));
}

Sym Grounder::searchLoop(const Expr& expr, const node::Loop& loop, Source& source) {
  const bool quantifies = loop.kind == LoopKind::ForAll || loop.kind == LoopKind::Exists;
  Quantifier quantifier{expr.operands[1], {}, *idleVerdict(loop.kind), quantifies, !isOmg()};
  for (const Binding& binding : loop.variables) quantifier.variables.push_back(binding.slot);
  Hits hits;
  findHits(quantifier, 0, source, always, hits);
  if (quantifies) {
    const Lit isDecided = circuit_.any(guardsOf(hits.decisive));
    const Lit isIdle = isOmg() ? !circuit_.any(std::move(hits.notIdle)) : !isDecided;
    const Lit invalid = circuit_.both(!isDecided, circuit_.any(std::move(hits.invalid)));
    return symOf(circuit_, quantifier.idle ? Truth{isIdle, isDecided, invalid} : Truth{isDecided, isIdle, invalid});
  }
  const Lit spoilt = circuit_.any(std::move(hits.undefined));
  if (loop.kind == LoopKind::One)
    return invalidWhere(circuit_, spoilt, symOf(circuit_, Truth::of(exactly(circuit_, guardsOf(hits.decisive), 1))));
  const Group& group = *source.group;
  Group chosen{group.kind};
  for (const auto& [guard, index] : hits.decisive)
    chosen.items.push_back({guard, group.items[index].value, group.items[index].keys});
  if (loop.kind != LoopKind::Any) return invalidWhere(circuit_, spoilt, symOf(std::move(chosen)));
  if (!isOmg()) return firstOf(circuit_, chosen);
  return invalidWhere(circuit_, spoilt,
                      applySymbolic(circuit_, Op::First, {symOf(Group{CollectionKind::Sequence, withOrder(chosen)})},
                                    expr.type, model_.dialect));
}

/// The items, each with the body's value in place of its own.
std::vector<Item> Grounder::bodies(const Expr& body, Slot variable, std::span<const Item> items, Detail detail) {
  circuit_.spend(items.size());
  std::vector<Item> result;
  result.reserve(items.size());
  for (const Item& item : items) {
    result.push_back(
        {item.guard, under(item.guard, [&] { return with(variable, item.value, [&] { return value(body, detail); }); }),
         item.keys});
  }
  return result;
}

std::vector<Item> Grounder::bodiesOfCombinations(const Expr& body, std::span<const Binding> variables,
                                                 std::span<const Item> items) {
  if (variables.size() == 1) return bodies(body, variables.front().slot, items, Detail::Exact);
  std::vector<Item> result;
  for (const Item& item : items) {
    const auto rest = [&] { return bodiesOfCombinations(body, variables.subspan(1), items); };
    for (const Item& inner : under(item.guard, [&] { return with(variables.front().slot, item.value, rest); })) {
      result.push_back({circuit_.both(item.guard, inner.guard), inner.value});
    }
  }
  return result;
}

/// Adds a literal for each combination whose verdict may not be the idle one. Says whether the rest can be skipped.
bool Grounder::findHits(const Quantifier& quantifier, std::size_t level, Source& source, Lit reached, Hits& hits) {
  const std::vector<Item>& items = source.group->items;
  const Slot variable = quantifier.variables[level];
  const Plan& plan = planOf(quantifier, level);
  if (items.size() > 1 && isSettled(plan.shortcuts)) return false;
  const auto some = items.size() > budgets::longSource ? candidates(plan, variable, source) : std::nullopt;
  for (std::uint32_t step = 0; step < (some ? some->size() : items.size()); ++step) {
    circuit_.spend(1);
    if (++steps_ % 1024 == 0) control_.throwIfStopped();
    const std::uint32_t index = some ? (*some)[step] : step;
    const Lit present = circuit_.both(reached, items[index].guard);
    const bool isDecided = with(variable, items[index].value, [&] {
      if (level + 1 < quantifier.variables.size()) return findHits(quantifier, level + 1, source, present, hits);
      return noteHit(quantifier, present, index, hits);
    });
    if (isDecided) return true;
  }
  return false;
}

bool Grounder::noteHit(const Quantifier& quantifier, Lit present, std::uint32_t index, Hits& hits) {
  Truth verdict = under(present, [&] { return truth(quantifier.condition); });
  if (quantifier.undefinedIsFalse) {
    verdict = Truth::of(verdict.yes);
  } else if (quantifier.stopsAtFirst) {
    hits.notIdle.push_back(circuit_.both(present, quantifier.idle ? !verdict.yes : !verdict.no));
    hits.invalid.push_back(circuit_.both(present, verdict.invalid));
  } else {
    hits.undefined.push_back(circuit_.both(present, circuit_.both(!verdict.yes, !verdict.no)));
  }
  const Lit hit = circuit_.both(present, quantifier.idle ? verdict.no : verdict.yes);
  if (hit != never) hits.decisive.push_back({hit, index});
  return hit == always && quantifier.stopsAtFirst;
}

const Grounder::Plan& Grounder::planOf(const Quantifier& quantifier, std::size_t level) {
  const auto [entry, isNew] = plans_.try_emplace({&quantifier.condition, level});
  if (!isNew) return entry->second;
  // Joins and shortcuts take every part of the condition at its word.
  bool isLoosened = false;
  forEachNode(quantifier.condition, [&](const Expr& part) { isLoosened |= relaxation_.loosened.contains(&part); });
  if (isLoosened) return entry->second;
  const Expr& condition = quantifier.condition;
  const auto unbound = std::span(quantifier.variables).subspan(level);
  Plan plan{findJoin(condition, unbound, quantifier.idle, model_.dialect),
            findShortcuts(condition, unbound, quantifier.idle, model_.dialect)};
  if (condition.freeVariables.size() > 1) {
    plan.filters = findShortcuts(condition, unbound.subspan(1), quantifier.idle, model_.dialect);
    std::erase_if(plan.filters,
                  [&](const Shortcut& filter) { return filter.part->freeVariables != std::vector{unbound.front()}; });
  }
  return entry->second = std::move(plan);
}

/// Whether a part that does not depend on the remaining variables makes every verdict the idle one.
bool Grounder::isSettled(std::span<const Shortcut> shortcuts) {
  return std::ranges::any_of(shortcuts, [&](const Shortcut& shortcut) {
    // Counting the loop's variable as bound lets the loop find this result again.
    ++varying_;
    const auto [part, cutOff] = noting([&] { return truth(*shortcut.part); });
    --varying_;
    const Lit agrees = shortcut.when ? part.yes : part.no;
    const Lit disagrees = shortcut.when ? part.no : part.yes;
    return cutOff == never && (agrees == always || (shortcut.alsoWhenNull && disagrees == never));
  });
}

/// The items that need a visit, ascending; empty if the plan cannot tell.
std::optional<std::vector<std::uint32_t>> Grounder::candidates(const Plan& plan, Slot variable, Source& source) {
  if (auto matching = plan.join ? joined(*plan.join, variable, source) : std::nullopt) return matching;
  if (plan.filters.empty()) return std::nullopt;
  if (const auto known = source.survivors.find(plan.filters.data()); known != source.survivors.end())
    return known->second;
  std::vector<std::uint32_t> survivors;
  const std::vector<Item>& items = source.group->items;
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    if (!with(variable, items[i].value, [&] { return isSettled(plan.filters); })) survivors.push_back(i);
  }
  return source.survivors[plan.filters.data()] = std::move(survivors);
}

/// The items whose key may equal the probe or be invalid, ascending; empty if no index can tell.
std::optional<std::vector<std::uint32_t>> Grounder::joined(const Join& join, Slot variable, Source& source) {
  using Lists = std::vector<const std::vector<std::uint32_t>*>;
  std::optional<Lists> fewest;
  std::size_t fewestCount = 0;
  for (std::size_t i = 0; i < join.keys.size() && (!fewest || fewestCount > 1); ++i) {
    const auto [probe, cutOff] = noting([&] { return value(*join.probes[i]); });
    if (cutOff != never || !probe.isChoice() || (isOmg() && isInvalid(probe) != never)) continue;
    auto index = source.indexes.find(join.keys[i]);
    if (index == source.indexes.end())
      index = source.indexes.emplace(join.keys[i], indexBy(*join.keys[i], variable, *source.group)).first;
    if (!index->second) continue;
    Lists lists;
    std::size_t count = 0;
    const auto addListedUnder = [&](const Value& key) {
      const auto entry = index->second->find(key);
      if (entry == index->second->end()) return;
      lists.push_back(&entry->second);
      count += entry->second.size();
    };
    for (const Case& each : probe.cases()) addListedUnder(*each.value());
    if (isOmg()) addListedUnder(Value::invalid());
    if (fewest && count >= fewestCount) continue;
    fewest = std::move(lists);
    fewestCount = count;
  }
  if (!fewest) return std::nullopt;
  // Only the best key's items are listed: those of a key with few values are a large part of the source.
  std::vector<std::uint32_t> found;
  for (const auto* list : *fewest) found.insert(found.end(), list->begin(), list->end());
  circuit_.spend(found.size() / 16);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::optional<Grounder::ItemIndex> Grounder::indexBy(const Expr& key, Slot variable, const Group& group) {
  const auto [keys, cutOff] = noting([&] { return bodies(key, variable, group.items, Detail::Exact); });
  if (cutOff != never) return std::nullopt;
  ItemIndex index;
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (!keys[i].value.isChoice()) return std::nullopt;
    for (const Case& each : keys[i].value.cases()) index[*each.value()].push_back(i);
  }
  return index;
}

Sym Grounder::iterate(const Expr& expr, const node::Iterate& loop, std::span<const Item> items, std::size_t level,
                      Lit reached, Sym accumulator) {
  for (const Item& item : items) {
    circuit_.spend(1);
    const Lit present = circuit_.both(reached, item.guard);
    const Sym next = with(loop.variables[level].slot, item.value, [&] {
      if (level + 1 < loop.variables.size()) return iterate(expr, loop, items, level + 1, present, accumulator);
      return under(present,
                   [&] { return with(loop.accumulator.slot, accumulator, [&] { return value(expr.operands[2]); }); });
    });
    accumulator = choose(circuit_, item.guard, next, accumulator);
  }
  return accumulator;
}

}  // namespace specimen
