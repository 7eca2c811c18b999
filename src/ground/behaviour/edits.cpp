#include "ground/behaviour/edits.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "ground/values/collections.hpp"

namespace specimen {
namespace {

bool mayHoldOneOf(const Sym& value, const SlotSet& objects) {
  const auto inPart = [&](const Sym& part) { return mayHoldOneOf(part, objects); };
  return std::ranges::any_of(value.cases(), [&](const Case& each) {
    if (const auto* group = each.as<Group>()) return std::ranges::any_of(group->items, inPart, &Item::value);
    if (const auto* record = each.as<Record>()) return std::ranges::any_of(record->parts, inPart);
    std::vector<ObjectId> held;
    if (each.value() != nullptr) appendObjects(*each.value(), held);
    return std::ranges::any_of(held, [&](ObjectId object) { return objects[object] != never; });
  });
}

/// Looks only at the branches that changed the part, which are mostly few.
class Blender {
 public:
  Blender(Circuit& circuit, std::span<const Guarded<const Content*>> branches)
      : circuit_(circuit), branches_(branches) {}

  template <class PartOf>
  void blend(Lit& part, const PartOf& partOf) {
    const Lit old = part;
    for (const auto& [guard, state] : branches_) {
      if (partOf(*state) != old) part = circuit_.choose(guard, partOf(*state), part);
    }
  }

  template <class PartOf>
  void blend(Sym& part, const PartOf& partOf) {
    std::vector<Guarded<Sym>> changed;
    for (const auto& [guard, state] : branches_) {
      if (const Sym own = partOf(*state); !sameSym(own, part)) changed.push_back({guard, own});
    }
    if (changed.empty()) return;
    changed.insert(changed.begin(), {!circuit_.any(guardsOf(changed)), part});
    part = merge(circuit_, changed);
  }

 private:
  Circuit& circuit_;
  std::span<const Guarded<const Content*>> branches_;
};

/// Returns whether it doomed a further object.
bool removeLinksOf(Circuit& circuit, Content& state, SlotSet& doomed) {
  bool hasSpread = false;
  for (auto& links : state.links) {
    for (SymbolicLink& symbolic : links) {
      if (symbolic.guard == never) continue;
      const Link& link = *symbolic.link;
      Lit losesEnd = never;
      for (const ObjectId end : link.ends) losesEnd = circuit.either(losesEnd, doomed[end]);
      if (link.object && losesEnd != never) {
        doomed[*link.object] = circuit.either(doomed[*link.object], circuit.both(symbolic.guard, losesEnd));
        hasSpread = true;
      }
      symbolic.guard = circuit.both(symbolic.guard, !(link.object ? doomed[*link.object] : losesEnd));
    }
  }
  return hasSpread;
}

}  // namespace

Content blend(Circuit& circuit, std::span<const Guarded<const Content*>> branches, Content otherwise) {
  Blender blender(circuit, branches);
  for (const ObjectId slot : otherwise.exists.ids()) {
    blender.blend(otherwise.exists[slot], [&](const Content& state) { return state.exists[slot]; });
    for (const auto table : {&Content::fields, &Content::machineStates}) {
      for (std::size_t i = 0; i < (otherwise.*table)[slot].size(); ++i)
        blender.blend((otherwise.*table)[slot][i], [&](const Content& state) { return (state.*table)[slot][i]; });
    }
  }
  for (const AssociationId association : otherwise.links.ids()) {
    for (std::size_t i = 0; i < otherwise.links[association].size(); ++i) {
      SymbolicLink& link = otherwise.links[association][i];
      blender.blend(link.guard, [&](const Content& state) { return state.links[association][i].guard; });
      if (!link.keys.empty())
        blender.blend(link.keys[0], [&](const Content& state) { return state.links[association][i].keys[0]; });
    }
  }
  return otherwise;
}

Sym& fieldIn(const Universe& universe, Content& state, ObjectId object, AttributeId attribute) {
  const auto& attributes = universe.model().classes[universe.identity(object).cls].attributes;
  return state.fields[object][std::ranges::lower_bound(attributes, attribute) - attributes.begin()];
}

void setField(const RunContext& context, Content& state, const Sym& object, AttributeId attribute, const Sym& value) {
  for (const auto& [guard, slot] : objectsIn(object)) {
    Sym& field = fieldIn(context.universe, state, slot, attribute);
    field = choose(context.circuit, guard, value, field);
  }
}

NewSlot takeSlot(const RunContext& context, SlotSet& isTaken, ClassId cls, Lit wanted) {
  std::vector<Guarded<ObjectId>> taken;
  for (const ObjectId slot : context.universe.numbered(cls)) {
    const Lit isThis = context.circuit.both(wanted, !isTaken[slot]);
    wanted = context.circuit.both(wanted, isTaken[slot]);
    if (isThis == never) continue;
    taken.push_back({isThis, slot});
    isTaken[slot] = context.circuit.either(isTaken[slot], isThis);
  }
  return {std::move(taken), wanted};
}

void bringIn(const RunContext& context, Content& state, Guarded<ObjectId> slot) {
  const auto [guard, object] = slot;
  // What an empty slot holds is never read.
  const Lit overwrites = state.exists[object] == never ? always : guard;
  state.exists[object] = context.circuit.either(state.exists[object], guard);
  const ClassId cls = context.universe.identity(object).cls;
  for (const AttributeId attribute : context.model().classes[cls].attributes) {
    Sym& field = fieldIn(context.universe, state, object, attribute);
    field = choose(context.circuit, overwrites, Sym(context.model().attributes[attribute].unsetValue), field);
  }
  std::size_t index = 0;
  for (const StateMachine* machine : context.model().stateMachinesOf(cls)) {
    Sym& number = state.machineStates[object][index++];
    number = choose(context.circuit, overwrites, Sym(Value::integer(machine->startState())), number);
  }
}

void insertLink(RunContext& context, SymbolicLink& link, Lit inserted) {
  if (inserted == never) return;
  if (!link.keys.empty()) {
    const Sym rank(Value::integer(context.nextRank++));
    link.keys[0] = link.guard == never ? rank : choose(context.circuit, inserted, rank, link.keys[0]);
  }
  link.guard = context.circuit.either(link.guard, inserted);
}

void destroyObjects(const RunContext& context, Content& state, SlotSet& doomed) {
  Circuit& circuit = context.circuit;
  // A link object may itself be at an end, and each round follows one more such link.
  const auto linkClasses = std::ranges::count_if(context.model().associations,
                                                 [](const Association& one) { return one.linkClass.has_value(); });
  for (std::ptrdiff_t round = 0; removeLinksOf(circuit, state, doomed) && round < linkClasses;) ++round;
  for (const ObjectId slot : context.universe.slots()) {
    state.exists[slot] = circuit.both(state.exists[slot], !doomed[slot]);
    for (Sym& field : state.fields[slot]) field = withoutObjects(circuit, field, doomed);
  }
}

void addObjectsOf(Circuit& circuit, const Sym& value, Lit guard, SlotSet& objects) {
  for (const Case& each : value.cases()) {
    const Lit holds = circuit.both(guard, each.guard);
    std::vector<ObjectId> held;
    if (each.value() != nullptr) appendObjects(*each.value(), held);
    for (const ObjectId object : held) objects[object] = circuit.either(objects[object], holds);
    if (const auto* group = each.as<Group>()) {
      for (const Item& item : group->items) addObjectsOf(circuit, item.value, circuit.both(holds, item.guard), objects);
    } else if (const auto* record = each.as<Record>()) {
      for (const Sym& part : record->parts) addObjectsOf(circuit, part, holds, objects);
    }
  }
}

Lit isOneOf(Circuit& circuit, const Sym& value, const SlotSet& objects) {
  return circuit.any(
      mapped(objectsIn(value), [&](auto each) { return circuit.both(each.guard, objects[each.value]); }));
}

Sym withoutObjects(Circuit& circuit, const Sym& value, const SlotSet& gone) {
  if (!mayHoldOneOf(value, gone)) return value;
  return mapCases(circuit, value, [&](const Case& each) {
    if (const auto group = each.group()) {
      std::vector<Item> items = group->items;
      for (Item& item : items) {
        item.guard = circuit.both(item.guard, !isOneOf(circuit, item.value, gone));
        if (objectsIn(item.value).empty()) item.value = withoutObjects(circuit, item.value, gone);
      }
      return collect(circuit, group->kind, std::move(items));
    }
    if (const auto record = each.record()) {
      Record kept = *record;
      for (Sym& part : kept.parts) part = withoutObjects(circuit, part, gone);
      return symOf(std::move(kept));
    }
    const Sym own = symOf(each);
    return choose(circuit, isOneOf(circuit, own, gone), Sym(), own);
  });
}

}  // namespace specimen
