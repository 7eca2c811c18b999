#include "ground/values/merge.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "ground/values/numbers.hpp"
#include "ground/values/theory_values.hpp"

namespace specimen {
namespace {

struct SymHash {
  std::size_t operator()(const Sym& sym) const { return hashOf(sym); }
};
struct SameSym {
  bool operator()(const Sym& left, const Sym& right) const { return sameSym(left, right); }
};
struct Identical {
  bool operator()(const Value& left, const Value& right) const { return identical(left, right); }
};

void mergeValues(Circuit& circuit, std::vector<Case>& values, std::vector<Case>& merged) {
  std::unordered_map<Value, std::size_t, ValueHash, Identical> places;
  std::vector<std::vector<Lit>> guards;
  const std::size_t first = merged.size();
  for (Case& each : values) {
    const auto [place, isNew] = places.try_emplace(*each.value(), guards.size());
    if (isNew) guards.emplace_back();
    guards[place->second].push_back(each.guard);
    if (isNew) merged.push_back(std::move(each));
  }
  for (std::size_t i = 0; i < guards.size(); ++i) merged[first + i].guard = circuit.any(std::move(guards[i]));
}

/// The k-th occurrence of a value in one branch shares an item with its k-th occurrence in the others.
Group mergeUnordered(Circuit& circuit, std::span<const Case> branches, CollectionKind kind) {
  Group merged{kind};
  std::vector<std::vector<Lit>> guards;
  std::unordered_map<Sym, std::vector<std::size_t>, SymHash, SameSym> places;
  for (const Case& branch : branches) {
    std::unordered_map<Sym, std::size_t, SymHash, SameSym> occurrences;
    const Shared<Group> group = branch.group();
    circuit.spend(group->items.size());
    for (const Item& item : group->items) {
      std::vector<std::size_t>& own = places[item.value];
      const std::size_t occurrence = occurrences[item.value]++;
      if (occurrence == own.size()) {
        own.push_back(merged.items.size());
        merged.items.push_back({never, item.value});
        guards.emplace_back();
      }
      guards[own[occurrence]].push_back(circuit.both(branch.guard, item.guard));
    }
  }
  for (std::size_t i = 0; i < guards.size(); ++i) merged.items[i].guard = circuit.any(std::move(guards[i]));
  return merged;
}

/// Branches share the items with which they begin or end, so that appending under a condition adds one item rather
/// than doubling the list.
Group mergeOrdered(Circuit& circuit, std::span<const Case> branches, CollectionKind kind) {
  const auto alike = [](const Item& left, const Item& right) {
    return sameSym(left.value, right.value) && std::ranges::equal(left.keys, right.keys, sameSym);
  };
  std::vector<Item> merged = branches.front().group()->items;
  Lit covered = branches.front().guard;
  for (const Case& branch : branches.subspan(1)) {
    const Shared<Group> group = branch.group();
    const std::vector<Item>& own = group->items;
    circuit.spend(merged.size() + own.size());
    const std::size_t shorter = std::min(merged.size(), own.size());
    std::size_t head = 0;
    while (head < shorter && alike(merged[head], own[head])) ++head;
    std::size_t tail = 0;
    while (head + tail < shorter && alike(merged[merged.size() - 1 - tail], own[own.size() - 1 - tail])) ++tail;

    std::vector<Item> next;
    const auto take = [&](const Item& item, Lit guard) { next.push_back({guard, item.value, item.keys}); };
    const auto share = [&](const Item& mine, const Item& earlier) {
      take(mine, circuit.choose(branch.guard, mine.guard, earlier.guard));
    };
    for (std::size_t i = 0; i < head; ++i) share(own[i], merged[i]);
    for (std::size_t i = head; i < merged.size() - tail; ++i) take(merged[i], circuit.both(covered, merged[i].guard));
    for (std::size_t i = head; i < own.size() - tail; ++i) take(own[i], circuit.both(branch.guard, own[i].guard));
    for (std::size_t i = tail; i > 0; --i) share(own[own.size() - i], merged[merged.size() - i]);
    merged = std::move(next);
    covered = circuit.either(covered, branch.guard);
  }
  return {kind, std::move(merged)};
}

Record mergeRecords(Circuit& circuit, std::span<const Case> branches) {
  Record merged = *branches.front().record();
  std::vector<std::vector<Guarded<Sym>>> parts(merged.parts.size());
  for (const Case& branch : branches) {
    const Shared<Record> record = branch.record();
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].push_back({branch.guard, record->parts[i]});
  }
  for (std::size_t i = 0; i < parts.size(); ++i) merged.parts[i] = merge(circuit, parts[i]);
  return merged;
}

std::optional<CollectionKind> collectionKindOf(const Case& each) {
  if (const auto* group = each.as<Group>()) return group->kind;
  const Collection* collection = each.value() != nullptr ? each.value()->asCollection() : nullptr;
  return collection != nullptr ? std::optional(collection->kind) : std::nullopt;
}

const Tuple* formOf(const Case& each) {
  if (const auto* record = each.as<Record>()) return &record->form;
  return each.value() != nullptr ? each.value()->asTuple() : nullptr;
}

}  // namespace

Sym merge(Circuit& circuit, std::vector<Case> cases) {
  circuit.spend(cases.size());
  std::erase_if(cases, [](const Case& each) { return each.guard == never; });
  if (cases.size() <= 1) return cases.empty() ? Sym() : symOf(cases.front());

  std::vector<Case> values;
  std::map<bool, std::vector<Case>> numbers;  // By whether they are Reals.
  std::map<CollectionKind, std::vector<Case>> groups;
  std::map<std::pair<std::string, std::vector<std::string>>, std::vector<Case>> records;
  std::map<Sort, std::vector<Case>> terms;  // A term takes in all that is of its sort.
  for (const Case& each : cases) {
    if (const auto* own = each.as<TheoryValue>()) terms[own->sort];
  }
  for (Case& each : cases) {
    if (each.guard == always) return symOf(each);
    if (!terms.empty() && each.sort() && terms.contains(*each.sort())) {
      terms[*each.sort()].push_back(std::move(each));
    } else if (const auto kind = collectionKindOf(each)) {
      groups[*kind].push_back(std::move(each));
    } else if (const Tuple* form = formOf(each)) {
      records[{form->dataTypeName, form->names}].push_back(std::move(each));
    } else if (each.value() != nullptr) {
      values.push_back(std::move(each));
    } else {
      numbers[each.as<Quantity>() != nullptr && each.as<Quantity>()->isReal].push_back(std::move(each));
    }
  }

  std::vector<Case> merged;
  mergeValues(circuit, values, merged);
  const auto join = [&](const std::vector<Case>& branches, const auto& joined) {
    merged.push_back({circuit.any(guardsOf(branches)),
                      branches.size() == 1 ? branches.front().shape : symOf(joined()).cases().front().shape});
  };
  for (const auto& entry : numbers) join(entry.second, [&] { return selectQuantity(circuit, entry.second); });
  for (const auto& [sort, branches] : terms) {
    const Sym selected = symOf(circuit.terms(), selectTerm(circuit, branches));
    merged.push_back({circuit.any(guardsOf(branches)), selected.cases().front().shape});
  }
  for (const auto& entry : groups) {
    join(entry.second,
         [&] { return (isOrdered(entry.first) ? mergeOrdered : mergeUnordered)(circuit, entry.second, entry.first); });
  }
  for (const auto& entry : records) join(entry.second, [&] { return mergeRecords(circuit, entry.second); });

  if (merged.size() == 1) return symOf(merged.front());
  if (merged.size() == 2) merged.back().guard = !merged.front().guard;
  if (const auto sure = std::ranges::find(merged, always, &Case::guard); sure != merged.end()) return symOf(*sure);
  return Sym(std::move(merged));
}

Sym merge(Circuit& circuit, const std::vector<Guarded<Sym>>& branches) {
  const Sym* only = nullptr;
  bool allSame = true;
  for (const auto& [guard, sym] : branches) {
    if (guard == always) return sym;
    if (guard == never) continue;
    allSame = allSame && (only == nullptr || sameSym(*only, sym));
    only = &sym;
  }
  if (allSame) return only != nullptr ? *only : Sym();
  std::vector<Case> cases;
  for (const auto& [guard, sym] : branches) {
    for (const Case& each : sym.cases()) cases.push_back({circuit.both(guard, each.guard), each.shape});
  }
  return merge(circuit, std::move(cases));
}

Sym mergeOr(Circuit& circuit, std::vector<Guarded<Sym>> branches, Sym otherwise) {
  branches.push_back({!circuit.any(guardsOf(branches)), std::move(otherwise)});
  return merge(circuit, branches);
}

Sym choose(Circuit& circuit, Lit condition, const Sym& then, const Sym& otherwise) {
  return merge(circuit, std::vector<Guarded<Sym>>{{condition, then}, {!condition, otherwise}});
}

}  // namespace specimen
