#include "ground/space/symbolic_model.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "base/vectors.hpp"
#include "ground/space/unknowns.hpp"
#include "ground/values/paths.hpp"
#include "ground/values/sequences.hpp"
#include "logic/counting.hpp"
#include "model/navigation.hpp"
#include "model/objects/link_order.hpp"

namespace specimen {
namespace {

template <class Index>
std::span<const SymbolicLink* const> lookUp(const Index& index, ObjectId object) {
  const auto found = index.find(object.index);
  return found != index.end() ? found->second : std::span<const SymbolicLink* const>{};
}

Sym freshRank(Circuit& circuit, std::size_t linkCount) {
  // All patterns of the bits are allowed, so the range needs no constraint.
  Lit inRange;
  const auto ranks = static_cast<std::int64_t>(std::bit_ceil(linkCount));
  return symOf(Quantity{freshWord(circuit, 0, ranks - 1, inRange)});
}

Lit holdsOnlyExisting(Circuit& circuit, const Sym& value, const Table<ObjectId, Lit>& exists) {
  std::vector<Lit> conditions;
  for (const Case& each : value.cases()) {
    std::vector<ObjectId> held;
    if (each.value() != nullptr) appendObjects(*each.value(), held);
    std::vector<Lit> needs = mapped(held, [&](ObjectId object) { return exists[object]; });
    if (const auto* group = each.as<Group>()) {
      for (const Item& item : group->items)
        needs.push_back(circuit.implies(item.guard, holdsOnlyExisting(circuit, item.value, exists)));
    } else if (const auto* record = each.as<Record>()) {
      for (const Sym& part : record->parts) needs.push_back(holdsOnlyExisting(circuit, part, exists));
    }
    conditions.push_back(circuit.implies(each.guard, circuit.all(std::move(needs))));
  }
  return circuit.all(std::move(conditions));
}

/// In the order of insertion.
std::vector<Link> decodeLinks(std::span<const SymbolicLink> all, const Assignment& assignment) {
  std::multimap<Value, const SymbolicLink*> byRank;
  std::int64_t places = 1;
  for (const SymbolicLink& symbolic : all) {
    if (!assignment[symbolic.guard]) continue;
    byRank.emplace(symbolic.keys.empty() ? Value() : decode(symbolic.keys.front(), assignment), &symbolic);
    places = std::max(places, symbolic.link->place + 1);
  }
  std::vector<Link> links;
  links.reserve(byRank.size());
  for (const auto& [rank, symbolic] : byRank) {
    Link& link = links.emplace_back(*symbolic->link);
    if (symbolic->placeShift)
      link.place += places * *decode(*symbolic->placeShift, assignment).asNumeric()->number.toInt();
  }
  renumberPlaces(links);
  return links;
}

}  // namespace

std::vector<Sym> SymbolicLink::keysAt(std::uint32_t position) const {
  if (position == 0 || !placeShift) return keys;
  std::vector<Sym> all{*placeShift, Sym(Value::integer(link->place))};
  all.insert(all.end(), keys.begin(), keys.end());
  return all;
}

SymbolicModel::SymbolicModel(const Demands& demands, Space space)
    : demands_(demands),
      space_(std::move(space)),
      exists_(space_.slots.size()),
      selves_(space_.slots.size()),
      instances_(model().classes.size()),
      fields_(space_.slots.size()),
      links_(model().associations.size()),
      byEnd_(model().ends.size()),
      exceedsRepeats_(model().associations.size()) {}

SymbolicModel::SymbolicModel(Circuit& circuit, const Demands& demands, Space space, std::int64_t growth)
    : SymbolicModel(demands, std::move(space)) {
  std::vector<Lit> constraints;
  addObjects(circuit);
  addFields(circuit, growth, constraints);
  for (const AssociationId association : model().associations.ids()) {
    addRepeats(circuit, association, growth);
    addLinks(circuit, association);
  }
  finish(circuit, std::move(constraints));
}

SymbolicModel::SymbolicModel(Circuit& circuit, const Demands& demands, Space space, const Content& content)
    : SymbolicModel(demands, std::move(space)) {
  for (const ObjectSlot& slot : space_.slots) {
    if (slot.identity) addObject(slot.identity, content.exists[slot.identity->id]);
  }
  fields_ = content.fields;
  machineStates_ = content.machineStates;
  std::vector<Lit> constraints;
  for (const ObjectId object : space_.slots.ids()) {
    for (std::size_t i = 0; i < fields_[object].size() && exists_[object] != never; ++i) {
      const Shared<Domain>& domain = space_.slots[object].fields[i];
      if (!domain) continue;
      constraints.push_back(circuit.implies(exists_[object], isWithin(circuit, fields_[object][i], *domain)));
      constraints.push_back(circuit.implies(exists_[object], holdsOnlyExisting(circuit, fields_[object][i], exists_)));
    }
  }
  links_ = content.links;
  for (const AssociationId association : model().associations.ids()) {
    for (std::size_t i = 0; i < links_[association].size(); ++i) {
      SymbolicLink& symbolic = links_[association][i];
      symbolic.link = &space_.links[association].candidates[i].link;
      if (!symbolic.placeShift && hasTwoOrders(model(), association)) symbolic.placeShift = Sym(Value::integer(0));
    }
    addRepeats(circuit, association, 1);
  }
  finish(circuit, std::move(constraints));
}

void SymbolicModel::finish(Circuit& circuit, std::vector<Lit> constraints) {
  for (const AssociationId association : model().associations.ids()) indexLinks(circuit, association, constraints);
  constrainLinkObjects(circuit, constraints);
  wellFormed_ = circuit.all(std::move(constraints));
}

void SymbolicModel::addObjects(Circuit& circuit) {
  Table<ClassId, Lit> previousNewSlot(model().classes.size(), always);
  for (const auto& [identity, mustExist, fields] : space_.slots) {
    if (!identity) continue;
    Lit exists = mustExist ? always : circuit.input();
    if (!demands_.facts().contains(identity->id) && !space_.newSlots[identity->cls].empty()) {
      exists = previousNewSlot[identity->cls] = circuit.both(previousNewSlot[identity->cls], exists);
    }
    addObject(identity, exists);
  }
}

void SymbolicModel::addObject(const ObjectRef& identity, Lit exists) {
  exists_[identity->id] = exists;
  selves_[identity->id] = Sym(Value(identity));
  if (exists != never) instances_[identity->cls].push_back({exists, selves_[identity->id]});
}

void SymbolicModel::addFields(Circuit& circuit, std::int64_t growth, std::vector<Lit>& constraints) {
  Unknowns unknowns(circuit, exists_, instances_, growth);
  const Sym derived;
  for (const ObjectId object : space_.slots.ids()) {
    for (const Shared<Domain>& domain : space_.slots[object].fields) {
      auto [isValid, value] = domain ? unknowns.anyOf(*domain) : Guarded<Sym>{always, derived};
      constraints.push_back(circuit.implies(exists_[object], isValid));
      fields_[object].push_back(std::move(value));
      if (domain && domain->isPartial && exceedsDomains_ == never) exceedsDomains_ = circuit.input();
    }
  }
  constraints.push_back(circuit.all(unknowns.constraints()));
}

void SymbolicModel::addRepeats(Circuit& circuit, AssociationId association, std::int64_t growth) {
  if (!mayRepeatLinks(model(), association)) return;
  std::vector<CandidateLink>& candidates = space_.links[association].candidates;
  if (candidates.empty()) return;
  exceedsRepeats_[association] = circuit.input();
  std::map<std::vector<ObjectId>, std::uint32_t> counts;
  for (const CandidateLink& candidate : candidates) ++counts[candidate.link.ends];
  for (const auto& [ends, count] : counts) {
    for (std::uint32_t repeat = count; repeat < growth; ++repeat) {
      circuit.spend(1);
      candidates.push_back({Link{.ends = ends, .repeat = repeat}});
    }
  }
}

void SymbolicModel::addLinks(Circuit& circuit, AssociationId association) {
  const LinkSpace& own = space_.links[association];
  for (const auto& [link, mustExist] : own.candidates) {
    SymbolicLink& symbolic =
        links_[association].emplace_back(SymbolicLink{&link, mustExist ? always : circuit.input()});
    if (own.orderIsOpen) symbolic.keys = {freshRank(circuit, own.candidates.size())};
    if (hasTwoOrders(model(), association))
      symbolic.placeShift = own.orderIsOpen ? freshRank(circuit, own.candidates.size()) : Sym(Value::integer(0));
  }
}

void SymbolicModel::indexLinks(Circuit& circuit, AssociationId association, std::vector<Lit>& constraints) {
  const bool mayRepeat = mayRepeatLinks(model(), association);
  std::map<std::vector<ObjectId>, Lit> previousRepeat;
  for (const SymbolicLink& symbolic : links_[association]) {
    const Link& link = *symbolic.link;
    const bool isGiven = &symbolic < links_[association].data() + demands_.givenLinks(association).size();
    const Lit previous = mayRepeat ? std::exchange(previousRepeat[link.ends], symbolic.guard) : never;
    if (link.repeat > 0 && !isGiven) constraints.push_back(circuit.implies(symbolic.guard, previous));
    if (symbolic.guard == never) continue;
    std::vector<ObjectId> needed = link.ends;
    if (link.object) needed.push_back(*link.object);
    for (const auto& values : link.qualifiers) {
      for (const Value& value : values) appendObjects(value, needed);
    }
    for (const ObjectId object : needed) {
      if (exists_[object] != always) constraints.push_back(circuit.implies(symbolic.guard, exists_[object]));
    }
    for (const EndId end : model().associations[association].ends) {
      byEnd_[end][symbolic.link->ends[model().ends[end].position].index].push_back(&symbolic);
    }
    if (symbolic.link->object) byLinkObject_[symbolic.link->object->index].push_back(&symbolic);
  }
}

/// A link object has exactly one link, no two link the same objects, and each can be created after those it links.
void SymbolicModel::constrainLinkObjects(Circuit& circuit, std::vector<Lit>& constraints) const {
  GuardedGraph createdAfter(space_.slots.size());
  for (const ObjectSlot& slot : space_.slots) {
    if (!slot.identity || !model().classes[slot.identity->cls].association) continue;
    std::vector<Lit> guards;
    for (const SymbolicLink* symbolic : linksOf(slot.identity->id)) {
      guards.push_back(symbolic->guard);
      for (const ObjectId end : symbolic->link->ends) {
        if (!linksOf(end).empty()) createdAfter[slot.identity->id.index].push_back({symbolic->guard, end.index});
      }
    }
    constraints.push_back(circuit.implies(exists_[slot.identity->id], circuit.any(guards)));
    constraints.push_back(atMost(circuit, guards, 1));
  }
  if (byLinkObject_.empty()) return;
  constraints.push_back(canBeAcyclic(circuit, createdAfter));

  for (const AssociationId association : model().associations.ids()) {
    if (!model().associations[association].linkClass) continue;
    std::vector<AssociationId> rivals = rivalsOf(model(), association);
    rivals.push_back(association);
    for (const AssociationId rival : rivals) {
      if (rival < association) continue;
      std::map<std::pair<std::vector<ObjectId>, std::vector<std::vector<Value>>>, std::vector<Lit>> byEnds;
      for (const AssociationId each : std::set{association, rival}) {
        for (const SymbolicLink& symbolic : links_[each])
          byEnds[{symbolic.link->ends, symbolic.link->qualifiers}].push_back(symbolic.guard);
      }
      for (const auto& [ends, guards] : byEnds) constraints.push_back(atMost(circuit, guards, 1));
    }
  }
}

std::vector<Item> SymbolicModel::allInstances(ClassId cls) const {
  std::vector<Item> items;
  for (const ClassId exact : model().classes[cls].descendants)
    items.insert(items.end(), instances_[exact].begin(), instances_[exact].end());
  return items;
}

const Sym& SymbolicModel::field(ObjectId object, AttributeId attribute) const {
  const auto& attributes = model().classes[space_.slots[object].identity->cls].attributes;
  return fields_[object][std::ranges::lower_bound(attributes, attribute) - attributes.begin()];
}

Lit SymbolicModel::exceedsDomain(ObjectId object, AttributeId attribute) const {
  if (exceedsDomains_ == never) return never;
  const auto& attributes = model().classes[space_.slots[object].identity->cls].attributes;
  const auto place = std::ranges::lower_bound(attributes, attribute) - attributes.begin();
  return space_.slots[object].fields[place]->isPartial ? exceedsDomains_ : never;
}

/// A script cannot put a new object into any state but the first.
Sym SymbolicModel::machineState(ObjectId object, std::size_t machine) const {
  if (!machineStates_.empty()) return machineStates_[object][machine];
  const ObjectModel& facts = demands_.facts();
  const StateMachine& declared = *model().stateMachinesOf(space_.slots[object].identity->cls)[machine];
  return Sym(Value::integer(facts.contains(object) ? facts.stateOf(object, declared) : declared.startState()));
}

std::span<const SymbolicLink* const> SymbolicModel::linksAt(EndId end, ObjectId object) const {
  return lookUp(byEnd_[end], object);
}

std::span<const SymbolicLink* const> SymbolicModel::linksOf(ObjectId object) const {
  return lookUp(byLinkObject_, object);
}

Lit SymbolicModel::isEarlier(Circuit& circuit, const SymbolicLink& one, const SymbolicLink& other,
                             std::uint32_t position) {
  if (&other < &one) return !isEarlier(circuit, other, one, position);
  const std::array items{Item{always, Sym(), one.keysAt(position)}, Item{always, Sym(), other.keysAt(position)}};
  return comesBefore(circuit, items, 0, 1);
}

std::vector<Lit> SymbolicModel::placesAsGiven(Circuit& circuit, AssociationId association,
                                              const std::function<bool(const Link&)>& counts) const {
  if (!hasTwoOrders(model(), association)) return {};
  std::vector<const SymbolicLink*> given;
  for (const SymbolicLink& each : std::span(links_[association]).first(demands_.givenLinks(association).size())) {
    if (counts(*each.link)) given.push_back(&each);
  }
  std::ranges::stable_sort(given, {},
                           [](const SymbolicLink* each) { return std::pair(each->link->ends[1], each->link->place); });
  std::vector<Lit> conditions;
  for (std::size_t i = 1; i < given.size(); ++i) {
    if (given[i - 1]->link->ends[1] == given[i]->link->ends[1])
      conditions.push_back(isEarlier(circuit, *given[i - 1], *given[i], 1));
  }
  return conditions;
}

ObjectModel SymbolicModel::decode(const Assignment& assignment) const {
  const ObjectModel& facts = demands_.facts();
  ObjectModel objects(model());
  for (const ObjectSlot& slot : space_.slots) {
    if (!slot.identity || !assignment[exists_[slot.identity->id]]) continue;
    objects.adopt(slot.identity, facts.contains(slot.identity->id) ? facts[slot.identity->id].origin : Span());
  }
  for (const ObjectId object : objects.objects()) {
    const ClassId cls = objects[object].identity->cls;
    for (const AttributeId attribute : model().classes[cls].attributes) {
      if (model().attributes[attribute].derivation) continue;
      Value value = specimen::decode(field(object, attribute), assignment);
      const bool isAsGiven = facts.contains(object) && facts.field(object, attribute).value == value;
      const Span origin = isAsGiven ? facts.field(object, attribute).origin : Span();
      objects.set(object, attribute, std::move(value), origin);
    }
    if (!facts.contains(object)) continue;
    for (const StateMachine* machine : model().stateMachinesOf(cls))
      objects.setState(object, *machine, facts.stateOf(object, *machine));
  }
  for (const AssociationId association : model().associations.ids()) {
    for (Link& link : decodeLinks(links_[association], assignment)) objects.insert(association, std::move(link));
  }
  return objects;
}

}  // namespace specimen
