#include "jobs/validate/pairing.hpp"

#include <algorithm>
#include "base/diagnostic.hpp"
#include "engine/values/stored_values.hpp"

namespace specimen {
namespace {

/// Each object must be among the `twins`.
Value withTwins(const Value& value, const std::map<ObjectId, ObjectRef>& twins) {
  return mapLeaves(value, [&](const Value& leaf) {
    return leaf.asObject() != nullptr ? Value(twins.at(leaf.asObject()->id)) : leaf;
  });
}

void copyValuesAndLinks(const ObjectModel& from, const std::map<ObjectId, ObjectRef>& twins, ObjectModel& into,
                        const std::function<bool(const Attribute&)>& isCopied) {
  const Model& model = from.model();
  for (const auto& [id, twin] : twins) {
    for (const AttributeId attribute : model.classes[twin->cls].attributes) {
      if (!model.attributes[attribute].derivation && isCopied(model.attributes[attribute]))
        into.set(twin->id, attribute, withTwins(from.field(id, attribute).value, twins));
    }
  }
  for (const AssociationId association : model.associations.ids()) {
    for (const Link* original : from.links(association)) {
      Link link = *original;
      for (ObjectId& end : link.ends) end = twins.at(end)->id;
      for (std::vector<Value>& keys : link.qualifiers) {
        for (Value& key : keys) key = withTwins(from.withoutDestroyed(key), twins);
      }
      if (original->object) link.object = twins.at(*original->object)->id;
      into.insert(association, std::move(link));
    }
  }
}

/// The objects of the transformation that have this object as their only partner at some end.
void addItsTraces(const Sides& sides, const ObjectModel& objects, ObjectId object, std::vector<ObjectId>& traces) {
  const Model& model = objects.model();
  for (const EndId end : model.ends.ids()) {
    if (model.ends[end].multiplicity.isMany()) continue;
    for (const Link* link : objects.linksAt(end, object)) {
      std::ranges::copy_if(link->ends, std::back_inserter(traces), [&](ObjectId each) {
        return sides.classes[objects[each].identity->cls] == Side::Transformation;
      });
    }
  }
}

}  // namespace

ObjectModel pairedWith(const Sides& sides, const ObjectModel& source, const ObjectModel& output) {
  const Model& model = source.model();
  const ObjectModel target = projection(sides, output, Side::Target);
  ObjectModel pair = source;
  std::map<ObjectId, ObjectRef> twins;
  for (const ObjectId id : target.objects()) {
    const Identity& object = *target[id].identity;
    std::string name = object.name;
    while (pair.find(name) || (name != object.name && target.find(name))) name += '_';
    twins[id] = pair.create(object.cls, std::move(name));
  }
  copyValuesAndLinks(target, twins, pair, [&](const Attribute& attribute) {
    return sideOfType(model, sides, attribute.type) != Side::Source;
  });
  return pair;
}

ObjectModel inSpace(const Space& space, const ObjectModel& objects) {
  ObjectModel moved(objects.model());
  std::map<ObjectId, ObjectRef> twins;
  for (const ObjectSlot& slot : space.slots) {
    const ObjectRef namesake = slot.identity ? objects.find(slot.identity->name) : nullptr;
    if (namesake && namesake->cls == slot.identity->cls) moved.adopt(twins[namesake->id] = slot.identity);
  }
  if (moved.size() != objects.size()) throw InternalError("a space lacks the objects that it was made to hold");
  copyValuesAndLinks(objects, twins, moved, [](const Attribute&) { return true; });
  return moved;
}

ObjectModel withCorrespondenceOf(const Sides& sides, ObjectModel pair, const ObjectModel& other) {
  const Model& model = pair.model();
  std::vector<ObjectId> lacking;
  for (const ObjectId id : other.objects()) {
    if (pair.contains(id)) continue;
    pair.adopt(other[id].identity);
    if (sides.classes[other[id].identity->cls] != Side::Target) continue;
    lacking.push_back(id);
    addItsTraces(sides, other, id, lacking);
  }
  for (const ObjectId id : other.objects()) {
    for (const AttributeId attribute : model.classes[other[id].identity->cls].attributes) {
      if (!model.attributes[attribute].derivation && !pair.field(id, attribute).isSet)
        pair.set(id, attribute, other.field(id, attribute).value);
    }
  }
  for (const AssociationId association : model.associations.ids()) {
    if (sides.associations[association] != Side::Transformation) continue;
    for (const Link* link : other.links(association)) pair.insert(association, *link);
  }
  pair.destroyAll(std::move(lacking));
  return pair;
}

}  // namespace specimen
