#include "engine/optimise/unite.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/budgets.hpp"
#include "base/vectors.hpp"
#include "model/metamodel.hpp"
#include "model/navigation.hpp"
#include "model/objects/instances.hpp"
#include "model/objects/object_names.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {
namespace {

using Copies = std::map<ObjectId, ObjectRef>;

Value withCopies(const Value& value, const Copies& copies) {
  const auto ofEach = [&](const std::vector<Value>& values) {
    return mapped(values, [&](const Value& each) { return withCopies(each, copies); });
  };
  if (const Identity* object = value.asObject()) return Value(copies.at(object->id));
  if (const Collection* collection = value.asCollection())
    return Value::collection(collection->kind, ofEach(collection->elements));
  if (const Tuple* tuple = value.asTuple())
    return Value::tuple({tuple->names, ofEach(tuple->parts), tuple->dataType, tuple->dataTypeName});
  return value;
}

/// The value itself if it is not taken, and otherwise one that counts on from it.
Value freeValue(const Value& value, const std::set<Value>& taken) {
  Value free = value;
  for (std::int64_t step = 1; taken.contains(free); ++step) {
    if (const std::string* text = value.asString()) {
      free = Value::string(*text + std::to_string(step));
    } else if (const Numeric* numeric = value.asNumeric()) {
      free = Value(Numeric{numeric->number + step, numeric->isReal});
    } else {
      break;
    }
  }
  return free;
}

std::set<Value> valuesOf(const ObjectModel& objects, const std::set<AttributeId>& attributes) {
  std::set<Value> values;
  for (const AttributeId attribute : attributes) {
    for (const ObjectId holder : instancesOf(objects, objects.model().attributes[attribute].owner))
      values.insert(objects.field(holder, attribute).value);
  }
  return values;
}

std::map<Value, Value> freeKeys(const ObjectModel& whole, const ObjectModel& part, const std::set<AttributeId>& keys) {
  const std::set<Value> own = valuesOf(part, keys);
  std::set<Value> taken = valuesOf(whole, keys);
  const std::vector<Value> clashing = filtered(own, [&](const Value& value) { return taken.contains(value); });
  taken.insert(own.begin(), own.end());
  std::map<Value, Value> replacements;
  for (const Value& value : clashing) {
    if (Value free = freeValue(value, taken); taken.insert(free).second) replacements.emplace(value, std::move(free));
  }
  return replacements;
}

std::optional<ObjectId> wholeOf(const ObjectModel& objects, ObjectId part) {
  const Model& model = objects.model();
  for (const Association& association : model.associations) {
    if (association.kind != AssociationKind::Composition) continue;
    if (const auto links = objects.linksAt(association.ends.back(), part); !links.empty())
      return links.front()->ends[0];
  }
  return std::nullopt;
}

bool isWithin(const ObjectModel& objects, ObjectId part, ObjectId whole) {
  std::set<ObjectId> seen;
  for (std::optional<ObjectId> each = part; each && seen.insert(*each).second; each = wholeOf(objects, *each)) {
    if (each == whole) return true;
  }
  return false;
}

/// Links two different objects, such that no part is shared or contains itself.
void addFirstLink(ObjectModel& objects, AssociationId id) {
  const Model& model = objects.model();
  const Association& association = model.associations[id];
  const auto candidatesAt = [&](EndId end) {
    return filtered(instancesOf(objects, model.ends[end].cls), [&](ObjectId object) {
      const ClassId cls = objects[object].identity->cls;
      return isWorthPopulating(model, cls) && admits(model, end, cls);
    });
  };
  const bool isComposition = association.kind == AssociationKind::Composition;
  const std::vector<ObjectId> sources = candidatesAt(association.ends[0]);
  for (const ObjectId target : candidatesAt(association.ends[1])) {
    if (isComposition && wholeOf(objects, target)) continue;
    const auto source = std::ranges::find_if(
        sources, [&](ObjectId each) { return each != target && !(isComposition && isWithin(objects, each, target)); });
    if (source != sources.end()) return objects.insert(id, {.ends = {*source, target}});
  }
}

}  // namespace

ObjectModel united(ObjectModel whole, const ObjectModel& part, const std::set<AttributeId>& keys) {
  const Model& model = whole.model();
  const std::map<Value, Value> replacements = freeKeys(whole, part, keys);
  Copies copies;
  for (const ObjectId object : part.objects()) {
    const ClassId cls = part[object].identity->cls;
    const std::string stem = objectStem(model.classes[cls].name);
    std::size_t number = whole.objectsOf(cls).size() + 1;
    while (whole.find(stem + std::to_string(number))) ++number;
    copies[object] = whole.create(cls, stem + std::to_string(number));
  }
  for (const auto& [object, copy] : copies) {
    for (const AttributeId attribute : model.classes[copy->cls].attributes) {
      const Field& field = part.field(object, attribute);
      const auto replaced = keys.contains(attribute) ? replacements.find(field.value) : replacements.end();
      if (field.isSet)
        whole.set(copy->id, attribute,
                  replaced != replacements.end() ? replaced->second : withCopies(field.value, copies));
    }
  }
  for (const AssociationId association : model.associations.ids()) {
    for (const Link* original : part.links(association)) {
      Link link = *original;
      for (ObjectId& end : link.ends) end = copies.at(end)->id;
      if (link.object) link.object = copies.at(*link.object)->id;
      for (std::vector<Value>& values : link.qualifiers) {
        for (Value& value : values) value = withCopies(value, copies);
      }
      whole.insert(association, std::move(link));
    }
  }
  return whole;
}

void addOptionalLinks(ObjectModel& objects, const std::function<bool(const ObjectModel&)>& isValid) {
  const Model& model = objects.model();
  const std::vector<AssociationId> unlinked = filtered(model.associations.ids(), [&](AssociationId id) {
    return isUnqualifiedBinary(model, id) && !model.isComputed(id) && !model.associations[id].linkClass &&
           objects.links(id).empty();
  });
  // Most links harm nothing, so many are tried at once, and then each half of those that did.
  std::deque<std::span<const AssociationId>> runs{unlinked};
  for (int tries = 0; tries < budgets::linkingTries && !runs.empty(); ++tries, runs.pop_front()) {
    const std::span<const AssociationId> run = runs.front();
    ObjectModel linked = objects;
    for (const AssociationId association : run) addFirstLink(linked, association);
    if (isValid(linked)) {
      objects = std::move(linked);
    } else if (run.size() > 1) {
      runs.push_back(run.first(run.size() / 2));
      runs.push_back(run.subspan(run.size() / 2));
    }
  }
}

}  // namespace specimen
