#include "engine/behaviour/rebase.hpp"

#include "engine/values/stored_values.hpp"

namespace specimen {

Value rebased(const Value& value, const ObjectModel& state) {
  return mapLeaves(value, [&](const Value& leaf) {
    if (leaf.asObject() == nullptr) return leaf;
    ObjectRef namesake = state.find(leaf.asObject()->name);
    return namesake ? Value(std::move(namesake)) : Value();
  });
}

Effect rebased(const Effect& effect, const ObjectModel& before) {
  const Model& model = before.model();
  const ObjectModel& slots = effect.state;
  ObjectModel state(model);
  for (const ObjectId id : before.objects()) {
    const ObjectRef& identity = before[id].identity;
    if (!slots.find(identity->name)) continue;
    state.adopt(identity);
    for (const StateMachine* machine : model.stateMachinesOf(identity->cls))
      state.setState(id, *machine, before.stateOf(id, *machine));
  }
  ObjectId next{before.idLimit()};
  for (const ObjectId slot : slots.objects()) {
    const Identity& identity = *slots[slot].identity;
    if (state.find(identity.name)) continue;
    state.adopt(std::make_shared<const Identity>(Identity{next, identity.cls, identity.name}));
    ++next.index;
  }
  const auto idOf = [&](ObjectId slot) { return state.find(slots[slot].identity->name)->id; };
  for (const ObjectId slot : slots.objects()) {
    const ObjectId id = idOf(slot);
    for (const AttributeId attribute : model.classes[slots[slot].identity->cls].attributes) {
      const Value value = rebased(slots.field(slot, attribute).value, state);
      const bool wasSet = before.contains(id) && before.field(id, attribute).isSet;
      if (wasSet || !identical(value, state.field(id, attribute).value)) state.set(id, attribute, value);
    }
  }
  for (const AssociationId association : model.associations.ids()) {
    for (const Link* stored : slots.links(association)) {
      Link link = *stored;
      for (ObjectId& end : link.ends) end = idOf(end);
      if (link.object) link.object = idOf(*link.object);
      for (std::vector<Value>& keys : link.qualifiers) {
        for (Value& key : keys) key = rebased(key, state);
      }
      state.insert(association, std::move(link));
    }
  }
  Value result = rebased(effect.result, state);
  return {std::move(state), std::move(result)};
}

}  // namespace specimen
