#include "engine/values/stored_values.hpp"

#include <set>

namespace specimen {

void forEachBasicValue(const Value& value, const std::function<void(const Value&)>& visit) {
  if (const Collection* collection = value.asCollection()) {
    for (const Value& element : collection->elements) forEachBasicValue(element, visit);
  } else if (const Tuple* tuple = value.asTuple()) {
    for (const Value& part : tuple->parts) forEachBasicValue(part, visit);
  } else {
    visit(value);
  }
}

Value mapLeaves(const Value& value, const std::function<Value(const Value&)>& map) {
  const auto all = [&](std::vector<Value> values) {
    for (Value& each : values) each = mapLeaves(each, map);
    return values;
  };
  if (const Collection* collection = value.asCollection())
    return Value::collection(collection->kind, all(collection->elements));
  if (value.asTuple() == nullptr) return map(value);
  const Tuple& tuple = *value.asTuple();
  return Value::tuple({tuple.names, all(tuple.parts), tuple.dataType, tuple.dataTypeName});
}

std::vector<Value> basicValuesOf(const ObjectModel& objects) {
  std::set<Value> values;
  const auto collect = [&](const Value& stored) {
    forEachBasicValue(stored, [&](const Value& value) { values.insert(value); });
  };
  for (const ObjectId id : objects.objects()) {
    for (const Field& field : objects[id].fields) collect(field.value);
  }
  for (const AssociationId association : objects.model().associations.ids()) {
    for (const Link* link : objects.links(association)) {
      for (const std::vector<Value>& keys : link->qualifiers) {
        for (const Value& key : keys) collect(key);
      }
    }
  }
  return {values.begin(), values.end()};
}

}  // namespace specimen
