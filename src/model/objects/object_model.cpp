#include "model/objects/object_model.hpp"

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

bool isSameLink(const Link& one, const Link& other) {
  return one.ends == other.ends && one.qualifiers == other.qualifiers && one.object == other.object &&
         one.repeat == other.repeat && one.place == other.place;
}

ObjectModel::ObjectModel(const Model& model)
    : model_(&model), byClass_(model.classes.size()), byAssociation_(model.associations.size()) {}

ObjectRef ObjectModel::create(ClassId cls, std::string name, Span origin) {
  auto identity = std::make_shared<const Identity>(Identity{objects_.nextId(), cls, std::move(name)});
  adopt(identity, origin);
  return identity;
}

void ObjectModel::adopt(ObjectRef identity, Span origin) {
  if (identity->id < objects_.nextId() || find(identity->name)) {
    throw InternalError("the id or the name of the new object " + identity->name + " is taken");
  }
  while (objects_.nextId() < identity->id) objects_.add({});
  byClass_.edit(identity->cls).ids.add(identity->id);
  byName_.add(std::hash<std::string_view>()(identity->name), identity->id, [&](ObjectId id) { return contains(id); });
  ++size_;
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
  if (!held.empty()) {
    std::vector<ObjectId> heldBefore;
    appendObjects(objects_[id].object.fields[index].value, heldBefore);
    std::ranges::sort(heldBefore);
    for (const ObjectId object : held) {
      if (std::ranges::binary_search(heldBefore, object)) continue;
      if (object < objects_.nextId()) objects_.edit(object).holders.add({id, attribute});
    }
  }
  objects_.edit(id).object.fields[index] = {std::move(value), true, origin};
}

void ObjectModel::insert(AssociationId association, Link link) {
  const LinkId id = links_.nextId();
  const auto& ends = model_->associations[association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) rollAt(ends[i], link.ends[i]).ids.add(id);
  if (link.object) objects_.edit(*link.object).ownLink = id;
  byAssociation_.edit(association).ids.add(id);
  byHash_.add(hashOf(association, link), id, [&](LinkId other) { return contains(other); });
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
  if (!contains(id) || stateOf(id, machine) == state) return;
  auto& states = objects_.edit(id).states;
  std::erase_if(states, [&](const auto& old) { return old.first == &machine; });
  states.emplace_back(&machine, state);
}

bool ObjectModel::contains(ObjectId id) const {
  return id < objects_.nextId() && objects_[id].object.identity != nullptr;
}

std::size_t ObjectModel::size() const {
  return size_;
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
  if (!contains(id)) return machine.startState();
  for (const auto& [known, state] : objects_[id].states) {
    if (known == &machine) return state;
  }
  return machine.startState();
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
  const auto found = byName_.find(std::hash<std::string_view>()(name), [&](ObjectId id) {
    return contains(id) && objects_[id].object.identity->name == name;
  });
  return found ? objects_[*found].object.identity : nullptr;
}

std::vector<ObjectId> ObjectModel::objects() const {
  std::vector<ObjectId> ids;
  ids.reserve(size_);
  objects_.forEach([&](const ObjectEntry& entry) {
    if (entry.object.identity) ids.push_back(entry.object.identity->id);
  });
  return ids;
}

std::vector<ObjectId> ObjectModel::objectsOf(ClassId cls) const {
  const Roll<ObjectId>& roll = byClass_[cls];
  std::vector<ObjectId> ids;
  ids.reserve(roll.ids.size());
  roll.ids.forEach([&](ObjectId id) {
    if (roll.gone == 0 || contains(id)) ids.push_back(id);
  });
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

std::map<AssociationId, LinkChanges> ObjectModel::linkChangesSince(const ObjectModel& before) const {
  std::map<AssociationId, LinkChanges> changes;
  std::set<AssociationId> reordered;
  for (const LinkId id : links_.unshared(before.links_)) {
    const LinkEntry* old = before.contains(id) ? &before.links_[id] : nullptr;
    const LinkEntry* now = contains(id) ? &links_[id] : nullptr;
    if (old != nullptr && now != nullptr && old->association == now->association && isSameLink(*old->link, *now->link))
      continue;
    if (old != nullptr) changes[old->association].removed.push_back(&*old->link);
    if (now != nullptr) changes[now->association].added.push_back(&*now->link);
    if (now != nullptr && id < before.links_.nextId()) reordered.insert(now->association);
  }
  for (const AssociationId association : reordered)
    changes[association] = {before.links(association), links(association)};
  return changes;
}

template <class Key>
void ObjectModel::noteRemoval(Roll<Key>& roll) {
  if (++roll.gone * 2 <= roll.ids.size()) return;
  std::exchange(roll, {}).ids.forEach([&](Key id) {
    if (contains(id)) roll.ids.add(id);
  });
}

ObjectModel::Roll<ObjectModel::LinkId>& ObjectModel::rollAt(EndId end, ObjectId id) {
  if (!contains(id)) throw InternalError("an object that does not exist was linked");
  auto& rolls = objects_.edit(id).links;
  for (auto& [at, roll] : rolls) {
    if (at == end) return roll;
  }
  return rolls.emplace_back(end, Roll<LinkId>()).second;
}

std::vector<const Link*> ObjectModel::linksIn(const Roll<LinkId>& roll) const {
  std::vector<const Link*> found;
  found.reserve(roll.ids.size());
  roll.ids.forEach([&](LinkId id) {
    if (const std::optional<Link>& link = links_[id].link) found.push_back(&*link);
  });
  return found;
}

std::optional<ObjectModel::LinkId> ObjectModel::findLinkId(AssociationId association, const Link& link) const {
  return byHash_.find(hashOf(association, link), [&](LinkId id) {
    const LinkEntry& entry = links_[id];
    return entry.link && entry.association == association && entry.link->ends == link.ends &&
           entry.link->repeat == link.repeat && entry.link->qualifiers == link.qualifiers;
  });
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
  const Link link = *std::exchange(links_.edit(id).link, std::nullopt);
  noteRemoval(byAssociation_.edit(association));
  const auto& ends = model_->associations[association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (contains(link.ends[i])) noteRemoval(rollAt(ends[i], link.ends[i]));
  }
  if (link.object) doomed.push_back(*link.object);
}

void ObjectModel::destroyAll(std::vector<ObjectId> doomed) {
  std::set<Holder> stale;
  for (std::size_t next = 0; next < doomed.size(); ++next) {
    const ObjectId id = doomed[next];
    if (!contains(id)) continue;
    const ObjectEntry entry = std::exchange(objects_.edit(id), {});
    --size_;
    noteRemoval(byClass_.edit(entry.object.identity->cls));
    if (entry.ownLink && contains(*entry.ownLink)) remove(*entry.ownLink, doomed);
    for (const auto& [end, roll] : entry.links) {
      roll.ids.forEach([&](LinkId link) {
        if (contains(link)) remove(link, doomed);
      });
    }
    entry.holders.forEach([&](const Holder& holder) { stale.insert(holder); });
  }
  for (const auto& [holder, attribute] : stale) {
    if (!contains(holder)) continue;
    Value& value = objects_.edit(holder).object.fields[fieldIndex(holder, attribute)].value;
    value = withoutDestroyed(value);
  }
}

}  // namespace specimen
