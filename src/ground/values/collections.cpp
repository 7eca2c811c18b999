#include "ground/values/collections.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/vectors.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/sequences.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

/// For each value that the items may have, in the order of first mention: the ways in which one has it.
struct Buckets {
  std::vector<Sym> values;
  std::vector<std::vector<Lit>> ways;
  std::unordered_map<Value, std::size_t, ValueHash> places;

  std::span<const Lit> waysOf(const Value& value) const {
    const auto place = places.find(value);
    return place != places.end() ? ways[place->second] : std::span<const Lit>{};
  }
};

bool allChoices(std::span<const Item> items) {
  return std::ranges::all_of(items, [](const Item& item) { return item.value.isChoice(); });
}

/// Sorting by value takes time linear in the choices, where comparing items pairwise takes their square. There are no
/// buckets if an item is not a plain choice, or if 2 and 2.0 would share one.
std::optional<Buckets> bucketsOf(Circuit& circuit, std::span<const Item> items) {
  if (!allChoices(items)) return std::nullopt;
  Buckets buckets;
  for (const Item& item : items) {
    circuit.spend(item.value.cases().size());
    for (const Case& each : item.value.cases()) {
      const auto [place, isNew] = buckets.places.try_emplace(*each.value(), buckets.values.size());
      if (isNew) {
        buckets.values.push_back(item.value.constant() != nullptr ? item.value : symOf(each));
        buckets.ways.emplace_back();
      } else if (!identical(place->first, *each.value())) {
        return std::nullopt;
      }
      buckets.ways[place->second].push_back(circuit.both(item.guard, each.guard));
    }
  }
  return buckets;
}

/// For each item, the earlier ones that may equal it, if all are tuples with a part that is a plain choice. That is the
/// part with which the fewest pairs may agree.
std::optional<std::vector<std::vector<std::size_t>>> rivalTuples(Circuit& circuit, std::span<const Item> items) {
  std::vector<Shared<Record>> tuples;
  for (const Item& item : items) {
    tuples.push_back(item.value.cases().size() == 1 ? item.value.cases().front().record() : nullptr);
    if (!tuples.back() || tuples.back()->form.names != tuples.front()->form.names) return std::nullopt;
  }
  using Holders = std::unordered_map<Value, std::vector<std::size_t>, ValueHash>;
  std::optional<Holders> best;
  std::size_t fewest = items.size() * items.size();
  for (std::size_t part = 0; !tuples.empty() && part < tuples.front()->parts.size(); ++part) {
    if (!std::ranges::all_of(tuples, [&](const auto& tuple) { return tuple->parts[part].isChoice(); })) continue;
    Holders holders;
    std::size_t pairs = 0;
    for (std::size_t i = 0; i < tuples.size(); ++i) {
      for (const Case& each : tuples[i]->parts[part].cases()) {
        std::vector<std::size_t>& earlier = holders[*each.value()];
        pairs += earlier.size();
        if (earlier.empty() || earlier.back() != i) earlier.push_back(i);
      }
    }
    if (pairs >= fewest) continue;
    fewest = pairs;
    best = std::move(holders);
  }
  if (!best) return std::nullopt;
  circuit.spend(fewest);
  std::vector<std::vector<std::size_t>> rivals(items.size());
  for (const auto& [value, holders] : *best) {
    for (auto later = holders.begin(); later != holders.end(); ++later)
      rivals[*later].insert(rivals[*later].end(), holders.begin(), later);
  }
  for (std::vector<std::size_t>& earlier : rivals) {
    std::ranges::sort(earlier);
    earlier.erase(std::unique(earlier.begin(), earlier.end()), earlier.end());
  }
  return rivals;
}

Lit countsAgree(Circuit& circuit, std::span<const Lit> left, std::span<const Lit> right) {
  return equal(circuit, symOf(Tally{{left.begin(), left.end()}}), symOf(Tally{{right.begin(), right.end()}}));
}

}  // namespace

std::vector<Lit> matches(Circuit& circuit, std::span<const Item> items, const Sym& element) {
  circuit.spend(items.size());
  return mapped(items, [&](const Item& item) { return circuit.both(item.guard, equal(circuit, item.value, element)); });
}

std::vector<Lit> memberships(Circuit& circuit, std::span<const Item> items, std::span<const Item> wanted) {
  const bool single = wanted.size() == 1 && wanted.front().value.constant() != nullptr;
  const auto buckets = !single && allChoices(wanted) ? bucketsOf(circuit, items) : std::nullopt;
  std::vector<Lit> result;
  for (const Item& item : wanted) {
    if (!buckets) {
      result.push_back(circuit.any(matches(circuit, items, item.value)));
      continue;
    }
    std::vector<Lit> found;
    for (const Case& each : item.value.cases()) {
      const auto ways = buckets->waysOf(*each.value());
      found.push_back(circuit.both(each.guard, circuit.any({ways.begin(), ways.end()})));
    }
    result.push_back(circuit.any(std::move(found)));
  }
  return result;
}

std::vector<Item> distinct(Circuit& circuit, std::span<const Item> items) {
  std::vector<Item> result;
  if (auto buckets = bucketsOf(circuit, items)) {
    for (std::size_t i = 0; i < buckets->values.size(); ++i) {
      result.push_back({circuit.any(std::move(buckets->ways[i])), buckets->values[i]});
    }
    return result;
  }
  // Chains of navigation list one unknown many times, and comparing pairs takes the square of the list.
  std::vector<Item> listed;
  std::unordered_map<Sym, std::size_t, decltype(&hashOf), decltype(&sameSym)> places(items.size(), hashOf, sameSym);
  for (const Item& item : items) {
    const auto [place, isNew] = places.try_emplace(item.value, listed.size());
    if (isNew) listed.push_back({never, item.value});
    listed[place->second].guard = circuit.either(listed[place->second].guard, item.guard);
  }
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const Lit repeated = circuit.any(matches(circuit, std::span(listed).first(i), listed[i].value));
    result.push_back({circuit.both(listed[i].guard, !repeated), listed[i].value});
  }
  return result;
}

Lit allDiffer(Circuit& circuit, std::span<const Item> items) {
  std::vector<Lit> apart;
  if (const auto buckets = bucketsOf(circuit, items)) {
    for (const std::vector<Lit>& ways : buckets->ways) apart.push_back(atMost(circuit, ways, 1));
    return circuit.all(std::move(apart));
  }
  const auto rivals = rivalTuples(circuit, items);
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::vector<Item> few;
    for (std::size_t k = 0; rivals && k < (*rivals)[i].size(); ++k) few.push_back(items[(*rivals)[i][k]]);
    for (const Lit clash : matches(circuit, rivals ? few : items.first(i), items[i].value)) {
      apart.push_back(!circuit.both(items[i].guard, clash));
    }
  }
  return circuit.all(std::move(apart));
}

Sym collect(Circuit& circuit, CollectionKind kind, std::vector<Item> items) {
  if (kind == CollectionKind::Set) items = distinct(circuit, items);
  if (kind == CollectionKind::OrderedSet) items = firstOccurrences(circuit, std::move(items));
  return symOf(Group{kind, std::move(items)});
}

std::vector<Item> flattenOnce(Circuit& circuit, std::span<const Item> items, bool ordered, bool keepNull) {
  std::vector<Item> result;
  bool innerKeys = false;
  for (std::size_t place = 0; place < items.size(); ++place) {
    const Item& outer = items[place];
    const auto take = [&](Lit guard, const Sym& value, std::span<const Sym> keys) {
      result.push_back({circuit.both(outer.guard, guard), value});
      if (!ordered) return;
      // The outer place comes between the two levels' keys, so that the elements of one item stay together.
      result.back().keys = outer.keys;
      result.back().keys.emplace_back(Value::integer(static_cast<std::int64_t>(place)));
      result.back().keys.insert(result.back().keys.end(), keys.begin(), keys.end());
      innerKeys = innerKeys || !keys.empty();
    };
    std::vector<Case> plain;
    std::vector<Lit> dropped;
    for (const Case& each : outer.value.cases()) {
      const auto inner = each.group();
      if (inner || (each.isNull() && !keepNull)) {
        dropped.push_back(each.guard);
      } else {
        plain.push_back(each);
      }
      if (!inner) continue;
      circuit.spend(inner->items.size());
      for (const Item& item : ordered ? withOrder(*inner) : inner->items) {
        take(circuit.both(each.guard, item.guard), item.value, item.keys);
      }
    }
    if (plain.empty()) continue;
    const Sym rest = dropped.empty() ? outer.value : merge(circuit, std::move(plain));
    take(!circuit.any(std::move(dropped)), rest, {});
  }
  if (ordered && !innerKeys) {
    for (Item& item : result) item.keys.pop_back();
  }
  return result;
}

std::vector<Item> flattenFully(Circuit& circuit, std::vector<Item> items, bool ordered) {
  const auto mayBeCollection = [](const Item& item) {
    return std::ranges::any_of(item.value.cases(), [](const Case& each) {
      return each.value() != nullptr ? each.value()->asCollection() != nullptr : each.as<Group>() != nullptr;
    });
  };
  while (std::ranges::any_of(items, mayBeCollection)) items = flattenOnce(circuit, items, ordered, true);
  return items;
}

Lit sameElements(Circuit& circuit, const Group& left, const Group& right) {
  std::vector<Lit> agreements;
  const auto leftBuckets = bucketsOf(circuit, left.items);
  const auto rightBuckets = leftBuckets ? bucketsOf(circuit, right.items) : std::nullopt;
  if (rightBuckets) {
    for (const auto* side : {&*leftBuckets, &*rightBuckets}) {
      for (const Sym& value : side->values) {
        agreements.push_back(
            countsAgree(circuit, leftBuckets->waysOf(*value.constant()), rightBuckets->waysOf(*value.constant())));
      }
    }
    return circuit.all(std::move(agreements));
  }
  for (const Group* side : {&left, &right}) {
    for (const Item& item : side->items) {
      const Lit agree =
          countsAgree(circuit, matches(circuit, left.items, item.value), matches(circuit, right.items, item.value));
      agreements.push_back(circuit.implies(item.guard, agree));
    }
  }
  return circuit.all(std::move(agreements));
}

std::vector<Item> commonOccurrences(Circuit& circuit, const Group& left, const Group& right) {
  std::vector<Item> result;
  for (std::size_t i = 0; i < left.items.size(); ++i) {
    const Item& item = left.items[i];
    const Sym earlier = symOf(Tally{matches(circuit, std::span(left.items).first(i), item.value)});
    const Sym available = symOf(Tally{matches(circuit, right.items, item.value)});
    result.push_back({circuit.both(item.guard, precedes(circuit, earlier, available)), item.value});
  }
  return result;
}

}  // namespace specimen
