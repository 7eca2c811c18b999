#include "ground/values/sequences.hpp"

#include <algorithm>
#include <unordered_set>

#include "ground/values/collections.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/merge.hpp"

#include "logic/counting.hpp"

namespace specimen {
namespace {

bool hasKeys(std::span<const Item> items) {
  return std::ranges::any_of(items, [](const Item& item) { return !item.keys.empty(); });
}

/// Where all keys are constants, the list itself can hold the order.
std::vector<Item> sortedIfConstant(std::vector<Item> items) {
  const auto isConstant = [](const Sym& key) { return key.constant() != nullptr; };
  if (!hasKeys(items)) return items;
  if (!std::ranges::all_of(items, [&](const Item& item) { return std::ranges::all_of(item.keys, isConstant); }))
    return items;
  std::ranges::stable_sort(items, [](const Item& left, const Item& right) {
    return std::ranges::lexicographical_compare(
        left.keys, right.keys, [](const Sym& one, const Sym& other) { return *one.constant() < *other.constant(); });
  });
  for (Item& item : items) item.keys.clear();
  return items;
}

/// Digit k holds where the index, a tally or a constant, exceeds k.
std::vector<Lit> inUnary(Circuit& circuit, const Sym& index, std::size_t digits) {
  std::vector<Lit> unary = index.constant() != nullptr
                               ? std::vector<Lit>(*index.constant()->asNumeric()->number.toInt(), always)
                               : unaryCount(circuit, index.cases().front().as<Tally>()->counted, digits);
  unary.resize(digits, never);
  return unary;
}

/// Item k of the result is the element at index k + 1.
std::vector<Item> packed(Circuit& circuit, std::vector<Item> items) {
  const auto leavesGap = [&](const Item& item, const Item& next) {
    return item.guard != always && item.guard != next.guard && !circuit.plainlyImplies(next.guard, item.guard);
  };
  if (!hasKeys(items) && std::ranges::adjacent_find(items, leavesGap) == items.end()) return items;
  std::vector<std::vector<Lit>> indices;
  for (const Sym& index : indicesOf(circuit, items)) indices.push_back(inUnary(circuit, index, items.size() + 1));
  std::vector<Item> result;
  for (std::size_t place = 0; place < items.size(); ++place) {
    std::vector<Guarded<Sym>> occupants;
    std::vector<Lit> occupied;
    for (std::size_t i = 0; i < items.size(); ++i) {
      occupied.push_back(circuit.all({items[i].guard, indices[i][place], !indices[i][place + 1]}));
      occupants.push_back({occupied.back(), items[i].value});
    }
    const Lit previous = result.empty() ? always : result.back().guard;
    result.push_back({circuit.both(previous, circuit.any(std::move(occupied))), merge(circuit, occupants)});
  }
  return result;
}

Sym outermost(Circuit& circuit, std::span<const Item> items, bool last) {
  const bool orderIsOpen = hasKeys(items);
  std::vector<Guarded<Sym>> candidates;
  Lit beaten = never;
  for (std::size_t step = 0; step < items.size(); ++step) {
    const std::size_t i = last ? items.size() - 1 - step : step;
    if (orderIsOpen) {
      std::vector<Lit> rivals;
      rivals.reserve(items.size());
      for (std::size_t other = 0; other < items.size(); ++other) {
        rivals.push_back(
            circuit.both(items[other].guard, comesBefore(circuit, items, last ? i : other, last ? other : i)));
      }
      beaten = circuit.any(std::move(rivals));
    }
    candidates.push_back({circuit.both(items[i].guard, !beaten), items[i].value});
    if (!orderIsOpen) beaten = circuit.either(beaten, items[i].guard);
  }
  candidates.push_back({!circuit.any(guardsOf(items)), Sym()});
  return merge(circuit, candidates);
}

bool areDistinctConstants(std::span<const Item> items) {
  std::unordered_set<Value, ValueHash> seen;
  return std::ranges::all_of(items, [&](const Item& item) {
    return item.value.constant() != nullptr && seen.insert(*item.value.constant()).second;
  });
}

}  // namespace

std::vector<Item> withOrder(const Group& group) {
  std::vector<Item> items = group.items;
  if (!isOrdered(group.kind) && items.size() > 1) {
    for (Item& item : items) item.keys = {item.value};
  }
  return sortedIfConstant(std::move(items));
}

std::vector<Item> inOrder(Circuit& circuit, const Group& group) {
  std::vector<Item> items = withOrder(group);
  return hasKeys(items) ? packed(circuit, std::move(items)) : items;
}

Lit comesBefore(Circuit& circuit, std::span<const Item> items, std::size_t one, std::size_t other) {
  circuit.spend(1);
  if (one == other) return never;
  // Asking only one way round makes the two answers each other's negation.
  if (one > other) return !comesBefore(circuit, items, other, one);
  const std::vector<Sym>& left = items[one].keys;
  const std::vector<Sym>& right = items[other].keys;
  std::vector<Lit> overtaken;
  Lit tied = always;
  for (std::size_t i = 0; i < std::min(left.size(), right.size()) && tied != never; ++i) {
    overtaken.push_back(circuit.both(tied, precedes(circuit, right[i], left[i])));
    if (i + 1 < left.size()) tied = circuit.both(tied, equal(circuit, left[i], right[i]));
  }
  if (right.size() < left.size()) overtaken.push_back(tied);
  return !circuit.any(std::move(overtaken));
}

std::vector<Sym> indicesOf(Circuit& circuit, std::span<const Item> items) {
  std::vector<Sym> indices;
  for (std::size_t i = 0; i < items.size(); ++i) {
    Tally index{{always}};
    for (std::size_t other = 0; other < items.size(); ++other) {
      index.counted.push_back(circuit.both(items[other].guard, comesBefore(circuit, items, other, i)));
    }
    indices.push_back(symOf(std::move(index)));
  }
  return indices;
}

Sym firstOf(Circuit& circuit, const Group& group) {
  return outermost(circuit, withOrder(group), false);
}

Sym lastOf(Circuit& circuit, const Group& group) {
  return outermost(circuit, withOrder(group), true);
}

std::vector<Item> reversed(Circuit& circuit, const Group& group) {
  std::vector<Item> items = inOrder(circuit, group);
  std::ranges::reverse(items);
  return items;
}

std::vector<Item> concatenate(std::vector<Item> front, const std::vector<Item>& back) {
  const std::size_t boundary = front.size();
  front.insert(front.end(), back.begin(), back.end());
  if (hasKeys(front)) {
    for (std::size_t i = 0; i < front.size(); ++i) {
      front[i].keys.insert(front[i].keys.begin(), Sym(Value::boolean(i >= boundary)));
    }
  }
  return front;
}

std::vector<Item> firstOccurrences(Circuit& circuit, std::vector<Item> items) {
  if (areDistinctConstants(items)) return items;
  std::vector<Item> result = items;
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::vector<Lit> repeats = matches(circuit, items, items[i].value);
    for (std::size_t other = 0; other < items.size(); ++other) {
      if (repeats[other] != never) repeats[other] = circuit.both(repeats[other], comesBefore(circuit, items, other, i));
    }
    result[i].guard = circuit.both(items[i].guard, !circuit.any(std::move(repeats)));
  }
  return result;
}

Lit sameOrder(Circuit& circuit, const Group& left, const Group& right) {
  std::vector<Item> leftItems = packed(circuit, withOrder(left));
  std::vector<Item> rightItems = packed(circuit, withOrder(right));
  const std::size_t length = std::max(leftItems.size(), rightItems.size());
  leftItems.resize(length, Item{never, Sym()});
  rightItems.resize(length, Item{never, Sym()});
  std::vector<Lit> agreements;
  for (std::size_t i = 0; i < length; ++i) {
    agreements.push_back(circuit.same(leftItems[i].guard, rightItems[i].guard));
    agreements.push_back(circuit.implies(leftItems[i].guard, equal(circuit, leftItems[i].value, rightItems[i].value)));
  }
  return circuit.all(std::move(agreements));
}

}  // namespace specimen
