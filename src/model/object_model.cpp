#include "model/object_model.hpp"

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"

namespace specimen {
namespace {

std::size_t hashOf(AssociationId association, const Link& link) {
  std::size_t hash = mixHash(association.index, link.repeat);
  for (const ObjectId end : link.ends) hash = mixHash(hash, end.index);
  for (const auto& values : link.qualifiers) {
    for (const Value& value : values) hash = mixHash(hash, ValueHash()(value));
  }
  return hash;
}

}  // namespace

ObjectModel::ObjectModel(const Model& model)
    : model_(&model), byClass_(model.classes.size()), byAssociation_(model.associations.size()) {}

ObjectRef ObjectModel::create(ClassId cls, std::string name, Span origin) {
  auto identity = std::make_shared<const Identity>(Identity{objects_.nextId(), cls, std::move(name)});
  adopt(identity, origin);
  return identity;
}

void ObjectModel::adopt(ObjectRef identity, Span origin) {
  if (identity->id < objects_.nextId() || !byName_.emplace(identity->name, identity->id).second) {
    throw InternalError("the id or the name of the new object " + identity->name + " is taken");
  }
  while (objects_.nextId() < identity->id) objects_.add({});
  byClass_[identity->cls].ids.push_back(identity->id);
  const std::vector<AttributeId>& attributes = model_->classes[identity->cls].attributes;
  std::vector<Field> fields;
  fields.reserve(attributes.size());
  for (const AttributeId attribute : attributes) fields.push_back({model_->attributes[attribute].unsetValue});
  objects_.add({.object = {std::move(identity), std::move(fields), origin}});
}

void ObjectModel::set(ObjectId id, AttributeId attribute, Value value, Span origin) {
  const std::size_t index = fieldIndex(id, attribute);
  std::vector<ObjectId> held;
  appendObjects(value, held);
  for (const ObjectId object : held) holders_[object].emplace(id, attribute);
  objects_[id].object.fields[index] = {std::move(value), true, origin};
}

void ObjectModel::insert(AssociationId association, Link link) {
  const LinkId id = links_.nextId();
  const auto& ends = model_->associations[association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) rollAt(ends[i], link.ends[i]).ids.push_back(id);
  if (link.object) objects_[*link.object].ownLink = id;
  byAssociation_[association].ids.push_back(id);
  byHash_.emplace(hashOf(association, link), id);
  links_.add({association, std::move(link)});
}

void ObjectModel::erase(AssociationId association, const Link& link) {
  std::vector<ObjectId> doomed;
  Link last = link;
  last.repeat = std::max(countLinks(association, link), 1U) - 1;
  if (const auto id = findLinkId(association, last)) remove(*id, doomed);
  destroyAll(std::move(doomed));
}

void ObjectModel::setState(ObjectId id, const StateMachine& machine, std::uint32_t state) {
  states_[{id, &machine}] = state;
}

bool ObjectModel::contains(ObjectId id) const {
  return id < objects_.nextId() && objects_[id].object.identity != nullptr;
}

std::size_t ObjectModel::size() const {
  return byName_.size();
}

std::uint32_t ObjectModel::idLimit() const {
  return objects_.nextId().index;
}

const Object& ObjectModel::operator[](ObjectId id) const {
  if (!contains(id)) throw InternalError("an object that does not exist was read");
  return objects_[id].object;
}

const Field& ObjectModel::field(ObjectId id, AttributeId attribute) const {
  const std::size_t index = fieldIndex(id, attribute);
  return objects_[id].object.fields[index];
}

std::uint32_t ObjectModel::stateOf(ObjectId id, const StateMachine& machine) const {
  const auto found = states_.find({id, &machine});
  return found == states_.end() ? machine.startState() : found->second;
}

Value ObjectModel::withoutDestroyed(const Value& value) const {
  std::vector<ObjectId> held;
  appendObjects(value, held);
  if (std::ranges::all_of(held, [&](ObjectId id) { return contains(id); })) return value;
  if (const auto* collection = value.asCollection()) {
    std::vector<Value> kept;
    for (const Value& element : collection->elements) {
      if (element.asObject() == nullptr || contains(element.asObject()->id)) kept.push_back(withoutDestroyed(element));
    }
    return Value::collection(collection->kind, std::move(kept));
  }
  if (value.asTuple() == nullptr) return {};
  Tuple tuple = *value.asTuple();
  for (Value& part : tuple.parts) part = withoutDestroyed(part);
  return Value::tuple(std::move(tuple));
}

ObjectRef ObjectModel::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : objects_[found->second].object.identity;
}

std::vector<ObjectId> ObjectModel::objects() const {
  std::vector<ObjectId> ids;
  for (const ObjectId id : objects_.ids()) {
    if (contains(id)) ids.push_back(id);
  }
  return ids;
}

std::vector<ObjectId> ObjectModel::objectsOf(ClassId cls) const {
  std::vector<ObjectId> ids = byClass_[cls].ids;
  std::erase_if(ids, [&](ObjectId id) { return !contains(id); });
  return ids;
}

std::vector<const Link*> ObjectModel::links(AssociationId association) const {
  return linksIn(byAssociation_[association]);
}

std::vector<const Link*> ObjectModel::linksAt(EndId end, ObjectId id) const {
  if (!contains(id)) return {};
  for (const auto& [at, roll] : objects_[id].links) {
    if (at != end) continue;
    std::vector<const Link*> found = linksIn(roll);
    if (model_->ends[end].position == 1 && !std::ranges::is_sorted(found, {}, &Link::place))
      std::ranges::stable_sort(found, {}, &Link::place);
    return found;
  }
  return {};
}

const Link* ObjectModel::findLink(AssociationId association, const Link& link) const {
  const auto id = findLinkId(association, link);
  return id ? &*links_[*id].link : nullptr;
}

std::uint32_t ObjectModel::countLinks(AssociationId association, Link link) const {
  const auto isThere = [&](std::uint32_t repeat) {
    link.repeat = repeat;
    return findLinkId(association, link).has_value();
  };
  std::uint32_t past = 1;
  while (isThere(past - 1)) past *= 2;
  const auto repeats = std::views::iota(past / 2, past);
  return *std::ranges::partition_point(repeats, isThere);
}

const Link* ObjectModel::linkOf(ObjectId id) const {
  return contains(id) && objects_[id].ownLink ? &*links_[*objects_[id].ownLink].link : nullptr;
}

template <class Key>
void ObjectModel::noteRemoval(Roll<Key>& roll) {
  if (++roll.gone * 2 <= roll.ids.size()) return;
  std::erase_if(roll.ids, [&](Key id) { return !contains(id); });
  roll.gone = 0;
}

ObjectModel::Roll<ObjectModel::LinkId>& ObjectModel::rollAt(EndId end, ObjectId id) {
  if (!contains(id)) throw InternalError("an object that does not exist was linked");
  for (auto& [at, roll] : objects_[id].links) {
    if (at == end) return roll;
  }
  return objects_[id].links.emplace_back(end, Roll<LinkId>()).second;
}

std::vector<const Link*> ObjectModel::linksIn(const Roll<LinkId>& roll) const {
  std::vector<const Link*> found;
  found.reserve(roll.ids.size());
  for (const LinkId id : roll.ids) {
    if (contains(id)) found.push_back(&*links_[id].link);
  }
  return found;
}

std::optional<ObjectModel::LinkId> ObjectModel::findLinkId(AssociationId association, const Link& link) const {
  for (auto [next, past] = byHash_.equal_range(hashOf(association, link)); next != past; ++next) {
    const LinkEntry& entry = links_[next->second];
    if (entry.association == association && entry.link->ends == link.ends && entry.link->repeat == link.repeat &&
        entry.link->qualifiers == link.qualifiers) {
      return next->second;
    }
  }
  return std::nullopt;
}

std::size_t ObjectModel::fieldIndex(ObjectId id, AttributeId attribute) const {
  const auto& attributes = model_->classes[(*this)[id].identity->cls].attributes;
  const auto found = std::ranges::lower_bound(attributes, attribute);
  if (found == attributes.end() || *found != attribute) {
    throw InternalError((*this)[id].identity->name + " has no attribute " + model_->attributes[attribute].name);
  }
  return found - attributes.begin();
}

void ObjectModel::remove(LinkId id, std::vector<ObjectId>& doomed) {
  const AssociationId association = links_[id].association;
  const Link link = *std::exchange(links_[id].link, std::nullopt);
  auto indexed = byHash_.equal_range(hashOf(association, link)).first;
  while (indexed->second != id) ++indexed;
  byHash_.erase(indexed);
  noteRemoval(byAssociation_[association]);
  const auto& ends = model_->associations[association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (contains(link.ends[i])) noteRemoval(rollAt(ends[i], link.ends[i]));
  }
  if (link.object) doomed.push_back(*link.object);
}

void ObjectModel::destroyAll(std::vector<ObjectId> doomed) {
  std::set<std::pair<ObjectId, AttributeId>> stale;
  for (std::size_t next = 0; next < doomed.size(); ++next) {
    const ObjectId id = doomed[next];
    if (!contains(id)) continue;
    const ObjectEntry entry = std::exchange(objects_[id], {});
    byName_.erase(entry.object.identity->name);
    noteRemoval(byClass_[entry.object.identity->cls]);
    if (entry.ownLink && contains(*entry.ownLink)) remove(*entry.ownLink, doomed);
    for (const auto& [end, roll] : entry.links) {
      for (const LinkId link : roll.ids) {
        if (contains(link)) remove(link, doomed);
      }
    }
    if (auto holders = holders_.extract(id)) stale.merge(holders.mapped());
  }
  for (const auto& [holder, attribute] : stale) {
    if (!contains(holder)) continue;
    Value& value = objects_[holder].object.fields[fieldIndex(holder, attribute)].value;
    value = withoutDestroyed(value);
  }
}

}  // namespace specimen
