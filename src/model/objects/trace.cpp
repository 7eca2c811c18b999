#include "model/objects/trace.hpp"

#include <array>

namespace specimen {
namespace {

/// The value with each object replaced by the one of its name.
Value withObjectsOf(const ObjectModel& state, const Value& value) {
  const auto each = [&](std::vector<Value> parts) {
    for (Value& part : parts) part = withObjectsOf(state, part);
    return parts;
  };
  if (const Identity* object = value.asObject()) {
    const ObjectRef found = state.find(object->name);
    return found ? Value(found) : Value();
  }
  if (const Collection* collection = value.asCollection())
    return Value::collection(collection->kind, each(collection->elements));
  if (value.asTuple() == nullptr) return value;
  const Tuple& tuple = *value.asTuple();
  return Value::tuple({tuple.names, each(tuple.parts), tuple.dataType, tuple.dataTypeName});
}

/// The same objects and links, in the same order, without the gaps that removed ones leave.
ObjectModel withoutGaps(const ObjectModel& state) {
  const Model& model = state.model();
  ObjectModel copy(model);
  const std::vector<ObjectId> ids = state.objects();
  const auto newId = [&](ObjectId id) { return copy.find(state[id].identity->name)->id; };
  for (const ObjectId id : ids) {
    Identity identity = *state[id].identity;
    identity.id = {copy.idLimit()};
    copy.adopt(std::make_shared<const Identity>(std::move(identity)), state[id].origin);
  }
  for (const ObjectId id : ids) {
    const ClassId cls = state[id].identity->cls;
    for (const AttributeId attribute : model.classes[cls].attributes) {
      const Field& field = state.field(id, attribute);
      if (field.isSet) copy.set(newId(id), attribute, withObjectsOf(copy, field.value), field.origin);
    }
    for (const StateMachine* machine : model.stateMachinesOf(cls))
      copy.setState(newId(id), *machine, state.stateOf(id, *machine));
  }
  for (const AssociationId association : model.associations.ids()) {
    for (const Link* old : state.links(association)) {
      Link link = *old;
      for (ObjectId& end : link.ends) end = newId(end);
      for (std::vector<Value>& keys : link.qualifiers) {
        for (Value& key : keys) key = withObjectsOf(copy, key);
      }
      if (link.object) link.object = newId(*link.object);
      copy.insert(association, std::move(link));
    }
  }
  return copy;
}

}  // namespace

std::string_view nameOf(BreachKind kind) {
  static constexpr std::array<std::string_view, 10> names{"arc",       "argument type", "precondition", "protocol",
                                                          "action",    "postcondition", "state",        "type",
                                                          "invariant", "structure"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string nameOf(const Model& model, OperationId operation) {
  const Operation& declared = model.operations[operation];
  return model.net ? declared.name : model.classes[declared.owner].name + "::" + declared.name;
}

std::string eventName(const Model& model, OperationId operation, const Identity& receiver) {
  const std::string& name = model.operations[operation].name;
  return model.net ? name : receiver.name + "." + name;
}

const ObjectModel& Trace::stateAfter(std::size_t count) const {
  while (count-- > 0) {
    if (steps[count].renumbered) return *steps[count].renumbered;
    if (steps[count].effect) return steps[count].effect->state;
  }
  return start;
}

void Trace::add(TraceStep step) {
  constexpr std::size_t harmlessGaps = 32;
  if (step.effect && step.effect->state.idLimit() > 2 * step.effect->state.size() + harmlessGaps)
    step.renumbered = withoutGaps(step.effect->state);
  steps.push_back(std::move(step));
}

}  // namespace specimen
