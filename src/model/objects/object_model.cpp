#include "model/objects/object_model.hpp"

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"

namespace specimen {
namespace {

/// An end of an object is crowded once it has had more links.
constexpr std::size_t mostListedLinks = 16;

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
  Fields fields(*model_, identity->cls);
  objects_.add({.object = Object{std::move(identity), std::move(fields), origin}});
}

void ObjectModel::set(ObjectId id, AttributeId attribute, Value value, Span origin) {
  const Object& object = (*this)[id];
  const std::size_t index = fieldIndex(object, attribute);
  noteHolder({id, attribute}, object.fields[index].value, value);
  objects_.edit(id).object.fields.set(index, std::move(value), origin);
}

void ObjectModel::insert(AssociationId association, Link link) {
  const LinkId id = links_.nextId();
  const auto& ends = model_->associations[association].ends;
  bool isCrowded = true;
  for (std::size_t i = 0; i < ends.size(); ++i) isCrowded = attach(ends[i], link.ends[i], id) && isCrowded;
  if (link.object) objects_.edit(*link.object).editExtras().ownLink = id;
  hasPlaces_ = hasPlaces_ || link.place != 0;
  byAssociation_.edit(association).ids.add(id);
  links_.add({std::move(link), association});
  if (isCrowded) addToIndex(id);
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
  auto& states = objects_.edit(id).editExtras().states;
  std::erase_if(states, [&](const auto& old) { return old.first == &machine; });
  states.emplace_back(&machine, state);
}

std::uint32_t ObjectModel::stateOf(ObjectId id, const StateMachine& machine) const {
  const ObjectEntry* entry = entryOf(id);
  if (entry == nullptr || !entry->extras) return machine.startState();
  for (const auto& [known, state] : entry->extras->states) {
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
  ObjectId id;
  objects_.forEach([&](const ObjectEntry& entry) {
    if (entry.object.identity) ids.push_back(id);
    ++id.index;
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
  std::vector<const Link*> found;
  found.reserve(countOf(association));
  forEachLink(association, [&](const Link& link) { found.push_back(&link); });
  return found;
}

std::vector<const Link*> ObjectModel::linksAt(EndId end, ObjectId id) const {
  std::vector<const Link*> found;
  found.reserve(countAt(end, id));
  forEachInsertedAt(end, id, [&](const Link& link) { found.push_back(&link); });
  if (hasPlaces_ && model_->ends[end].position == 1 && !std::ranges::is_sorted(found, {}, &Link::place))
    std::ranges::stable_sort(found, {}, &Link::place);
  return found;
}

std::size_t ObjectModel::countAt(EndId end, ObjectId id) const {
  const ObjectEntry* entry = entryOf(id);
  return entry != nullptr ? entry->countAt(end) : 0;
}

const Link* ObjectModel::findLink(AssociationId association, const Link& link) const {
  const auto id = findLinkId(association, link);
  return id ? &links_[*id].link : nullptr;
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
  const ObjectEntry* entry = entryOf(id);
  return entry != nullptr && entry->extras && entry->extras->ownLink ? &links_[*entry->extras->ownLink].link : nullptr;
}

std::map<AssociationId, LinkChanges> ObjectModel::linkChangesSince(const ObjectModel& before) const {
  std::map<AssociationId, LinkChanges> changes;
  std::set<AssociationId> reordered;
  for (const LinkId id : links_.unshared(before.links_)) {
    const LinkEntry* old = before.contains(id) ? &before.links_[id] : nullptr;
    const LinkEntry* now = contains(id) ? &links_[id] : nullptr;
    if (old != nullptr && now != nullptr && old->association == now->association && isSameLink(old->link, now->link))
      continue;
    if (old != nullptr) changes[old->association].removed.push_back(&old->link);
    if (now != nullptr) changes[now->association].added.push_back(&now->link);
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

const ObjectModel::Roll<ObjectModel::LinkId>* ObjectModel::ObjectEntry::crowdAt(EndId end) const {
  if (!extras) return nullptr;
  for (const auto& [at, roll] : extras->crowdedEnds) {
    if (at == end) return &roll;
  }
  return nullptr;
}

ObjectModel::Roll<ObjectModel::LinkId>& ObjectModel::ObjectEntry::editCrowdAt(EndId end) {
  auto& crowded = editExtras().crowdedEnds;
  for (auto& [at, roll] : crowded) {
    if (at == end) return roll;
  }
  return crowded.emplace_back(end, Roll<LinkId>()).second;
}

std::size_t ObjectModel::ObjectEntry::countAt(EndId end) const {
  const Roll<LinkId>* crowd = crowdAt(end);
  return crowd != nullptr ? crowd->size() : static_cast<std::size_t>(std::ranges::count(links, end, &Incidence::end));
}

ObjectModel::Extras& ObjectModel::ObjectEntry::editExtras() {
  return ownCopy<Extras>(extras);
}

void ObjectModel::failForMissingObject() {
  throw InternalError("an object that does not exist was read");
}

std::size_t ObjectModel::fieldIndex(const Object& object, AttributeId attribute) const {
  const auto& attributes = model_->classes[object.identity->cls].attributes;
  // Without inheritance, the attributes of a class have successive ids.
  const std::size_t offset = attributes.empty() ? 0 : attribute.index - attributes.front().index;
  if (offset < attributes.size() && attributes[offset] == attribute) return offset;
  const auto found = std::ranges::lower_bound(attributes, attribute);
  if (found == attributes.end() || *found != attribute) {
    throw InternalError(object.identity->name + " has no attribute " + model_->attributes[attribute].name);
  }
  return found - attributes.begin();
}

void ObjectModel::noteHolder(Holder holder, const Value& before, const Value& after) {
  std::vector<ObjectId> held;
  appendObjects(after, held);
  if (held.empty()) return;
  std::vector<ObjectId> heldBefore;
  appendObjects(before, heldBefore);
  std::ranges::sort(heldBefore);
  for (const ObjectId object : held) {
    if (contains(object) && !std::ranges::binary_search(heldBefore, object))
      objects_.edit(object).editExtras().holders.add(holder);
  }
}

bool ObjectModel::attach(EndId end, ObjectId id, LinkId link) {
  if (!contains(id)) throw InternalError("an object that does not exist was linked");
  ObjectEntry& entry = objects_.edit(id);
  if (entry.crowdAt(end) == nullptr && entry.countAt(end) < mostListedLinks) {
    entry.links.push_back({end, link});
    return false;
  }
  Roll<LinkId>& crowd = entry.editCrowdAt(end);
  CompactVector<Incidence>& listed = entry.links;
  const auto isHere = [&](const Incidence& each) { return each.end == end; };
  for (const Incidence& each : listed | std::views::filter(isHere)) {
    crowd.ids.add(each.link);
    if (isCrowdedAtAllEnds(each.link)) addToIndex(each.link);
  }
  listed.erase(std::remove_if(listed.begin(), listed.end(), isHere), listed.end());
  crowd.ids.add(link);
  return true;
}

void ObjectModel::detach(EndId end, ObjectId id, LinkId link) {
  ObjectEntry& entry = objects_.edit(id);
  if (entry.crowdAt(end) != nullptr) return noteRemoval(entry.editCrowdAt(end));
  entry.links.erase(
      std::ranges::find_if(entry.links, [&](const Incidence& each) { return each.end == end && each.link == link; }));
}

bool ObjectModel::isCrowdedAtAllEnds(LinkId id) const {
  const LinkEntry& entry = links_[id];
  return std::ranges::all_of(model_->associations[entry.association].ends, [&](EndId end) {
    return objects_[entry.link.ends[model_->ends[end].position]].crowdAt(end) != nullptr;
  });
}

void ObjectModel::addToIndex(LinkId id) {
  byHash_.add(hashOf(links_[id].association, links_[id].link), id, [&](LinkId other) { return contains(other); });
}

std::optional<ObjectModel::LinkId> ObjectModel::findLinkId(AssociationId association, const Link& link) const {
  const auto matches = [&](LinkId id) {
    const LinkEntry& entry = links_[id];
    return entry.association == association && entry.link.ends == link.ends && entry.link.repeat == link.repeat &&
           entry.link.qualifiers == link.qualifiers;
  };
  const auto& ends = model_->associations[association].ends;
  if (link.ends.size() != ends.size()) return std::nullopt;
  const ObjectEntry* shortest = nullptr;
  EndId at;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const ObjectEntry* entry = entryOf(link.ends[i]);
    if (entry == nullptr) return std::nullopt;
    if (entry->crowdAt(ends[i]) != nullptr) continue;
    if (shortest != nullptr && shortest->countAt(at) <= entry->countAt(ends[i])) continue;
    shortest = entry;
    at = ends[i];
  }
  if (shortest == nullptr) return byHash_.find(hashOf(association, link), matches);
  for (const Incidence& each : shortest->links) {
    if (each.end == at && matches(each.link)) return each.link;
  }
  return std::nullopt;
}

void ObjectModel::remove(LinkId id, std::vector<ObjectId>& doomed) {
  const AssociationId association = links_[id].association;
  const Link link = std::exchange(links_.edit(id).link, {});
  noteRemoval(byAssociation_.edit(association));
  const auto& ends = model_->associations[association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    if (contains(link.ends[i])) detach(ends[i], link.ends[i], id);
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
    const auto removeLink = [&](LinkId link) {
      if (contains(link)) remove(link, doomed);
    };
    for (const Incidence& each : entry.links) removeLink(each.link);
    if (!entry.extras) continue;
    if (entry.extras->ownLink) removeLink(*entry.extras->ownLink);
    for (const auto& [end, roll] : entry.extras->crowdedEnds) roll.ids.forEach(removeLink);
    entry.extras->holders.forEach([&](const Holder& holder) { stale.insert(holder); });
  }
  for (const auto& [holder, attribute] : stale) {
    if (!contains(holder)) continue;
    Object& object = objects_.edit(holder).object;
    Value& value = object.fields.edit(fieldIndex(object, attribute));
    value = withoutDestroyed(value);
  }
}

}  // namespace specimen
