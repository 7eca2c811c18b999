#include "ground/structure.hpp"

#include <algorithm>
#include <map>

#include "base/combinations.hpp"
#include "base/vectors.hpp"
#include "ground/values/collections.hpp"
#include "logic/counting.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

Lit allows(Circuit& circuit, const Multiplicity& multiplicity, std::span<const Lit> counted) {
  std::vector<Lit> ways;
  ways.reserve(multiplicity.ranges.size());
  for (const auto& [lower, upper] : multiplicity.ranges) {
    ways.push_back(circuit.both(atLeast(circuit, counted, lower), upper ? atMost(circuit, counted, *upper) : always));
  }
  return circuit.any(std::move(ways));
}

/// One item for each link from the object, by the link's qualifier values. Some routes may have none and others some.
std::map<std::vector<Value>, std::vector<Item>> partnersByKey(Grounder& grounder, EndId end, const Identity& source) {
  const SymbolicModel& objects = grounder.objects();
  const Model& model = objects.model();
  std::map<std::vector<Value>, std::vector<Item>> byKey;
  for (const Route route : grounder.routes(model.opposite(end), end, source.cls)) {
    if (model.ends[route.from].qualifiers.empty() || model.isComputed(model.ends[route.from].association)) {
      std::ranges::move(grounder.follow(route, source, {}, false), std::back_inserter(byKey[{}]));
      continue;
    }
    for (const SymbolicLink* symbolic : objects.linksAt(route.from, source.id)) {
      const Link& link = *symbolic->link;
      byKey[link.qualifiers.empty() ? std::vector<Value>{} : link.qualifiers[model.ends[route.from].position]]
          .push_back({symbolic->guard, objects.self(link.ends[model.ends[route.to].position])});
    }
  }
  return byKey;
}

Lit holdsFor(Grounder& grounder, EndId end, const Multiplicity& multiplicity, const Identity& source) {
  Circuit& circuit = grounder.circuit();
  const auto byKey = partnersByKey(grounder, end, source);
  std::vector<Lit> conditions;
  std::vector<Lit> keysInUse;
  const End& declared = grounder.objects().model().ends[end];
  const bool countsRepeats = declared.position == 1 && mayRepeatLinks(grounder.objects().model(), declared.association);
  for (const auto& [key, partners] : byKey) {
    const std::vector<Lit> counted = guardsOf(countsRepeats ? partners : distinct(circuit, partners));
    if (countsRepeats && multiplicity.lower() > 1) grounder.cutOffRepeats(declared.association, partners);
    if (byKey.size() == 1) return allows(circuit, multiplicity, counted);
    keysInUse.push_back(circuit.any(counted));
    conditions.push_back(circuit.implies(keysInUse.back(), allows(circuit, multiplicity, counted)));
  }
  if (!multiplicity.allows(0)) conditions.push_back(circuit.any(std::move(keysInUse)));
  return circuit.all(std::move(conditions));
}

Lit naryMultiplicityHolds(Grounder& grounder, EndId end, const Multiplicity& multiplicity) {
  Circuit& circuit = grounder.circuit();
  const Model& model = grounder.objects().model();
  const End& counted = model.ends[end];
  std::map<std::vector<ObjectId>, std::vector<Lit>> byOthers;
  for (auto& [guard, link] : grounder.links(counted.association)) {
    link.ends.erase(link.ends.begin() + counted.position);
    byOthers[link.ends].push_back(guard);
  }
  if (!multiplicity.allows(0)) {
    std::vector<std::vector<ObjectId>> columns;
    for (const EndId other : model.associations[counted.association].ends) {
      if (other == end) continue;
      auto& column = columns.emplace_back();
      for (const Item& object : grounder.objects().allInstances(model.ends[other].cls))
        column.push_back(identityOf(object).id);
    }
    forEachCombination(columns, [&](const std::vector<ObjectId>& others) {
      circuit.spend(4);
      byOthers.try_emplace(others);
    });
  }
  std::vector<Lit> conditions;
  for (const auto& [others, guards] : byOthers) {
    std::vector<Lit> exist = mapped(others, [&](ObjectId other) { return grounder.objects().exists(other); });
    conditions.push_back(circuit.implies(circuit.all(std::move(exist)), allows(circuit, multiplicity, guards)));
  }
  return circuit.all(std::move(conditions));
}

/// Whether `holds` for every existing object at the opposite of a binary end.
template <class Holds>
Lit forAllSources(Grounder& grounder, EndId end, const Holds& holds) {
  const Model& model = grounder.objects().model();
  std::vector<Lit> conditions;
  for (const Item& source : grounder.objects().allInstances(model.ends[model.opposite(end)].cls)) {
    conditions.push_back(grounder.circuit().implies(
        source.guard, grounder.under(source.guard, [&] { return holds(identityOf(source)); })));
  }
  return grounder.circuit().all(std::move(conditions));
}

bool isBinary(const Model& model, EndId end) {
  return model.associations[model.ends[end].association].ends.size() == 2;
}

}  // namespace

Lit multiplicityHolds(Grounder& grounder, EndId end) {
  return multiplicityHolds(grounder, end, grounder.objects().model().ends[end].multiplicity);
}

Lit multiplicityHolds(Grounder& grounder, EndId end, const Multiplicity& multiplicity) {
  if (!isBinary(grounder.objects().model(), end)) return naryMultiplicityHolds(grounder, end, multiplicity);
  return forAllSources(grounder, end,
                       [&](const Identity& source) { return holdsFor(grounder, end, multiplicity, source); });
}

Lit subsettingHolds(Grounder& grounder, EndId end) {
  Circuit& circuit = grounder.circuit();
  const Model& model = grounder.objects().model();
  if (!isBinary(model, end)) return always;
  return forAllSources(grounder, end, [&](const Identity& source) {
    const std::vector<Item> own = grounder.partners(model.opposite(end), end, source);
    std::vector<Lit> conditions;
    for (const EndId superset : model.ends[end].subsets) {
      if (!isBinary(model, superset) || own.empty()) continue;
      const auto included = memberships(circuit, grounder.partners(model.opposite(superset), superset, source), own);
      for (std::size_t i = 0; i < own.size(); ++i) conditions.push_back(circuit.implies(own[i].guard, included[i]));
    }
    return circuit.all(std::move(conditions));
  });
}

Lit noPartIsShared(Circuit& circuit, const SymbolicModel& objects) {
  const Model& model = objects.model();
  Table<ObjectId, std::map<AssociationId, std::vector<Lit>>> owners(objects.space().slots.size());
  for (const AssociationId association : model.associations.ids()) {
    if (!isPartWhole(model, association) || model.associations[association].kind != AssociationKind::Composition)
      continue;
    for (const SymbolicLink& symbolic : objects.links(association))
      owners[symbolic.link->ends.back()][association].push_back(symbolic.guard);
  }
  std::map<std::pair<AssociationId, AssociationId>, bool> mayShare;
  std::vector<Lit> conditions;
  for (const auto& compositions : owners) {
    std::vector<Guarded<AssociationId>> earlier;
    for (const auto& [association, guards] : compositions) {
      conditions.push_back(atMost(circuit, guards, 1));
      const Lit owned = circuit.any(guards);
      for (const auto& [alsoOwned, other] : earlier) {
        const auto [entry, isNew] = mayShare.try_emplace({other, association});
        if (isNew) entry->second = mayShareParts(model, other, association);
        if (!entry->second) conditions.push_back(!circuit.both(owned, alsoOwned));
      }
      earlier.push_back({owned, association});
    }
  }
  return circuit.all(std::move(conditions));
}

GuardedGraph partGraphOf(const SymbolicModel& objects) {
  GuardedGraph parts(objects.space().slots.size());
  for (const AssociationId association : objects.model().associations.ids()) {
    if (!isPartWhole(objects.model(), association)) continue;
    for (const SymbolicLink& symbolic : objects.links(association)) {
      parts[symbolic.link->ends.front().index].push_back({symbolic.guard, symbolic.link->ends.back().index});
    }
  }
  return parts;
}

Lit noPartContainsItself(Circuit& circuit, const SymbolicModel& objects) {
  return canBeAcyclic(circuit, partGraphOf(objects));
}

}  // namespace specimen
