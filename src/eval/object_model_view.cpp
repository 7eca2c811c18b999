#include "eval/object_model_view.hpp"

namespace specimen {

const Value& ObjectModelView::instances(ClassId cls) const {
  if (const auto known = instances_.find(cls); known != instances_.end()) return known->second;
  std::vector<Value> found;
  for (const ClassId descendant : model().classes[cls].descendants) {
    for (const ObjectId id : objects_.objectsOf(descendant)) found.emplace_back(objects_[id].identity);
  }
  Value all = Value::collection(CollectionKind::Set, std::move(found));
  return instances_.emplace(cls, std::move(all)).first->second;
}

// In a large state, most of the time goes into waiting for memory. Short loops let the processor wait for many places
// at once.
void ObjectModelView::prefetch(std::span<const Value> values) const {
  for (const Value& value : values) __builtin_prefetch(value.asObject());
  for (const Value& value : values) {
    if (const Identity* object = value.asObject(); object != nullptr && contains(object->id)) fetch(object->id);
  }
}

const Object& ObjectModelView::fetch(ObjectId id) const {
  const Object& object = objects_[id];
  if (const std::size_t count = object.fields.size(); count > 0) {
    for (const std::size_t index : {std::size_t{0}, count / 2, count - 1})
      __builtin_prefetch(&object.fields[index].value);
  }
  return object;
}

const Value& ObjectModelView::valueOf(const Identity& object, AttributeId attribute) const {
  return objects_.field(object.id, attribute).value;
}

void ObjectModelView::appendPartners(EndId from, EndId to, ObjectId source, Partners& found) const {
  const std::uint32_t near = model().ends[from].position;
  const std::uint32_t far = model().ends[to].position;
  objects_.forEachLinkAt(from, source, [&](const Link& link) {
    const auto qualifiers = link.qualifiers.empty() ? std::span<const Value>() : link.qualifiers[near];
    found.push_back({link.ends[far], qualifiers, link.object});
  });
}

std::vector<Link> ObjectModelView::storedLinks(AssociationId association) const {
  std::vector<Link> found;
  found.reserve(objects_.countOf(association));
  objects_.forEachLink(association, [&](const Link& link) { found.push_back(link); });
  return found;
}

std::optional<ObjectId> ObjectModelView::linkEnd(ObjectId linkObject, EndId end) const {
  const Link* link = objects_.linkOf(linkObject);
  return link != nullptr ? std::optional(link->ends[model().ends[end].position]) : std::nullopt;
}

}  // namespace specimen
