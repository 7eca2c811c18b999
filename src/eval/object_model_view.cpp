#include "eval/object_model_view.hpp"

namespace specimen {

const Value& ObjectModelView::instances(ClassId cls) const {
  if (const auto known = instances_.find(cls); known != instances_.end()) return known->second;
  std::vector<Value> found;
  for (const ClassId descendant : model().classes[cls].descendants) {
    for (const ObjectId id : objects_.objectsOf(descendant)) found.push_back(objectAt(id));
  }
  Value all = Value::collection(CollectionKind::Set, std::move(found));
  return instances_.emplace(cls, std::move(all)).first->second;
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
