// The grounder's rules for associations. model/navigation.hpp says what they mean.

#include <algorithm>

#include "base/combinations.hpp"
#include "base/vectors.hpp"
#include "ground/grounder.hpp"
#include "ground/values/collections.hpp"
#include "ground/values/comparison.hpp"
#include "ground/values/sequences.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

const Identity* objectIn(const Item& item) {
  return item.value.constant() != nullptr ? item.value.constant()->asObject() : nullptr;
}

}  // namespace

const std::vector<Route>& Grounder::routes(EndId from, EndId to, ClassId source) {
  const auto [entry, isNew] = routes_.try_emplace({from, to, source});
  if (isNew) entry->second = routesOf(model_, from, to, source);
  return entry->second;
}

Sym Grounder::navigate(const Expr& expr, EndId from, std::optional<EndId> to) {
  const Sym receiver = value(expr.operands[0]);
  if (expr.operands.size() > 1) {
    return strictly(values(std::span(expr.operands).subspan(1)), [&](const std::vector<Sym>& qualifiers) {
      return forEachObject(receiver,
                           [&](const Identity& object) { return navigateFrom(expr, from, to, object, qualifiers); });
    });
  }
  return forEachObject(receiver, [&](const Identity& object) {
    const std::tuple key{from, to, expr.type.collection, object.id};
    if (const auto known = navigations_.find(key); known != navigations_.end()) return known->second;
    auto [result, cutOff] = noting([&] { return navigateFrom(expr, from, to, object, {}); });
    if (cutOff == never) navigations_.emplace(key, result);
    cutOffWhere(cutOff);
    return result;
  });
}

Sym Grounder::navigateFrom(const Expr& expr, EndId from, std::optional<EndId> to, const Identity& object,
                           std::span<const Sym> qualifiers) {
  const Association& association = model_.associations[model_.ends[from].association];
  const EndId far = to.value_or(association.ends[model_.ends[from].position == 0 ? 1 : 0]);
  const std::vector<Route>& ways = routes(from, far, object.cls);
  std::vector<Item> items;
  for (const Route route : ways) items = concatenate(std::move(items), follow(route, object, qualifiers, !to));
  if (expr.type.is(TypeKind::Collection) && !isUnique(expr.type.collection))
    cutOffRepeats(model_.ends[from].association, items);
  if (expr.type.is(TypeKind::Collection)) return collect(circuit_, expr.type.collection, std::move(items));

  items = distinct(circuit_, items);
  const bool multiplicityCounts = to || ways.size() == 1;
  const bool hasKeys =
      std::ranges::any_of(ways, [&](Route route) { return !model_.ends[route.from].qualifiers.empty(); });
  const bool isBounded = association.ends.size() == 2 && multiplicityCounts &&
                         !model_.ends[far].multiplicity.isMany() && !hasKeys && model_.ends[far].qualifiers.empty() &&
                         !model_.isComputed(model_.ends[from].association) &&
                         relaxation_.keeps({Need::Multiplicity, far.index});
  const Lit isSingle = isBounded ? always : atMost(circuit_, guardsOf(items), 1);
  return mergeOrNull(circuit_, mapped(items, [&](const Item& item) {
                       return Guarded<Sym>{circuit_.both(item.guard, isSingle), item.value};
                     }));
}

void Grounder::cutOffRepeats(AssociationId association, const std::vector<Item>& partners) {
  const Lit exceeds = objects_.exceedsRepeats(association);
  if (exceeds != never) cutOffWhere(circuit_.both(exceeds, circuit_.any(guardsOf(partners))));
}

std::vector<Item> Grounder::partners(EndId from, EndId to, const Identity& object) {
  std::vector<Item> items;
  for (const Route route : routes(from, to, object.cls))
    std::ranges::move(follow(route, object, {}, false), std::back_inserter(items));
  return items;
}

std::vector<Item> Grounder::follow(Route route, const Identity& object, std::span<const Sym> qualifiers,
                                   bool toLinkObjects) {
  const End& from = model_.ends[route.from];
  const End& to = model_.ends[route.to];
  std::vector<Item> items;
  if (!qualifiers.empty() && qualifiers.size() != from.qualifiers.size()) return items;
  if (const auto derived = derivedEndOf(model_, from.association)) {
    // Derived links have neither keys nor link objects.
    if (!qualifiers.empty() || toLinkObjects) return items;
    if (*derived == route.to && model_.associations[from.association].ends.size() == 2)
      return derivedObjects(*derived, {objects_.self(object.id)});
    for (const auto& [guard, link] : derivedLinks(*derived)) {
      if (link.ends[from.position] == object.id) items.push_back({guard, objects_.self(link.ends[to.position])});
    }
    return withOrder({CollectionKind::Bag, std::move(items)});
  }
  for (const SymbolicLink* symbolic : objects_.linksAt(route.from, object.id)) {
    circuit_.spend(1);
    const Link& link = *symbolic->link;
    Lit guard = symbolic->guard;
    for (std::size_t i = 0; i < qualifiers.size(); ++i) {
      const bool hasKey = !link.qualifiers.empty();
      guard =
          circuit_.both(guard, hasKey ? equal(circuit_, qualifiers[i], Sym(link.qualifiers[from.position][i])) : never);
    }
    if (guard == never || (toLinkObjects && !link.object)) continue;
    items.push_back(
        {guard, objects_.self(toLinkObjects ? *link.object : link.ends[to.position]), symbolic->keysAt(from.position)});
  }
  return items;
}

/// The objects that a derived end has for these objects at the other ends, each once.
std::vector<Item> Grounder::derivedObjects(EndId end, std::vector<Sym> others) {
  // An end that it subsets or redefines may show the order.
  const End& derived = model_.ends[end];
  const bool ordered = derived.ordered || !derived.subsets.empty() || !derived.redefines.empty();
  Item whole{always, call(*model_.ends[end].derivation, std::move(others))};
  if (isOmg()) whole.guard = !takeInvalid(circuit_, whole.value);
  std::vector<Item> items = flattenOnce(circuit_, std::span(&whole, 1), ordered, false);
  if (!ordered) items = distinct(circuit_, items);
  for (Item& item : items)
    item.guard = item.value.constant() != nullptr && objectIn(item) == nullptr
                     ? never
                     : circuit_.both(item.guard, !isNull(item.value));
  std::erase_if(items, [](const Item& item) { return item.guard == never; });
  return ordered ? firstOccurrences(circuit_, std::move(items)) : items;
}

std::vector<Guarded<Link>> Grounder::derivedLinks(EndId end) {
  if (const auto known = derivedLinks_.find(end); known != derivedLinks_.end()) {
    cutOffWhere(known->second.cutOff);
    return known->second.value;
  }
  const End& derived = model_.ends[end];
  std::vector<std::vector<Item>> columns;
  for (const EndId other : model_.associations[derived.association].ends) {
    if (other != end) columns.push_back(objects_.allInstances(model_.ends[other].cls));
  }
  const auto result = noting([&] {
    std::vector<Guarded<Link>> links;
    forEachCombination(columns, [&](const std::vector<Item>& others) {
      const Lit exist = circuit_.all(guardsOf(others));
      std::vector<Sym> frame;
      std::vector<ObjectId> ends;
      for (const Item& other : others) {
        frame.push_back(other.value);
        ends.push_back(identityOf(other).id);
      }
      for (const Item& item : distinct(circuit_, under(exist, [&] { return derivedObjects(end, frame); }))) {
        if (objectIn(item) == nullptr) continue;
        links.push_back({circuit_.both(exist, item.guard), {.ends = ends}});
        links.back().value.ends.insert(links.back().value.ends.begin() + derived.position, objectIn(item)->id);
      }
    });
    return links;
  });
  if (fuel_ == unrolling_ || result.cutOff == never) derivedLinks_.emplace(end, result);
  cutOffWhere(result.cutOff);
  return result.value;
}

std::vector<Guarded<Link>> Grounder::links(AssociationId association) {
  std::vector<Guarded<Link>> result;
  if (isUnion(model_, association)) {
    std::map<std::vector<ObjectId>, Lit> linked;
    for (const std::vector<EndId>& theirs : contributorsOf(model_, association)) {
      for (const auto& [guard, link] : links(model_.ends[theirs.front()].association)) {
        std::vector<ObjectId> ends;
        ends.reserve(theirs.size());
        for (const EndId end : theirs) ends.push_back(link.ends[model_.ends[end].position]);
        linked[ends] = circuit_.either(linked[ends], guard);
      }
    }
    for (const auto& [ends, guard] : linked) result.push_back({guard, {.ends = ends}});
  } else if (const auto derived = derivedEndOf(model_, association)) {
    result = derivedLinks(*derived);
  } else {
    cutOffWhere(objects_.exceedsRepeats(association));
    for (const SymbolicLink& symbolic : objects_.links(association)) result.push_back({symbolic.guard, *symbolic.link});
  }
  return result;
}

Sym Grounder::linkEnd(const Sym& linkObject, EndId end) {
  return forEachObject(linkObject, [&](const Identity& object) {
    std::vector<Guarded<Sym>> candidates = mapped(objects_.linksOf(object.id), [&](const SymbolicLink* symbolic) {
      return Guarded<Sym>{symbolic->guard, objects_.self(symbolic->link->ends[model_.ends[end].position])};
    });
    return mergeOrNull(circuit_, std::move(candidates));
  });
}

Sym Grounder::allLinks(const Expr& expr, AssociationId association) {
  std::vector<Item> items;
  for (const auto& [guard, link] : links(association)) {
    Record record{{.names = expr.type.element().names, .dataTypeName = model_.associations[association].name}};
    for (const ObjectId end : link.ends) record.parts.push_back(objects_.self(end));
    items.push_back({guard, symOf(std::move(record))});
  }
  return collect(circuit_, CollectionKind::Set, std::move(items));
}

}  // namespace specimen
