#include "engine/strategies/draft.hpp"

#include <algorithm>
#include <ranges>

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "model/navigation.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {

Draft::Draft(const Demands& demands, const Relaxation& relaxation)
    : demands_(demands),
      relaxation_(relaxation),
      model_(demands.model()),
      objects_(demands.facts()),
      allowed_(newObjectsAllowed(demands, relaxation)),
      newCounts_(model_.classes.size()),
      byValue_(model_.attributes.size()) {
  for (const ObjectId object : objects_.objects()) {
    for (const AttributeId attribute : model_.classes[objects_[object].identity->cls].attributes) {
      const Field& field = objects_.field(object, attribute);
      if (field.isSet) byValue_[attribute][field.value].push_back(object);
    }
  }
}

bool Draft::canLink(EndId to) const {
  const AssociationId id = model_.ends[to].association;
  return isUnqualifiedBinary(model_, id) && !model_.associations[id].linkClass && !model_.isComputed(id);
}

std::vector<ObjectId> Draft::partners(ObjectId object, EndId to) const {
  return mapped(objects_.linksAt(model_.opposite(to), object),
                [&](const Link* link) { return link->ends[model_.ends[to].position]; });
}

bool Draft::hasRoom(ObjectId object, EndId to) const {
  const auto upper = model_.ends[to].multiplicity.upper();
  return !upper || std::ssize(partners(object, to)) < *upper;
}

std::optional<ObjectId> Draft::create(ClassId cls) {
  std::vector<ClassId> candidates{cls};
  std::ranges::copy(model_.classes[cls].descendants, std::back_inserter(candidates));
  const auto exact = std::ranges::find_if(
      candidates, [&](ClassId each) { return newCounts_[each] < allowed_[each] && !model_.classes[each].association; });
  if (exact == candidates.end() || objects_.size() > demands_.facts().size() + limits::objectSlots) return std::nullopt;
  ++newCounts_[*exact];
  ++revision_;
  // No script can write this name, so it is free. The space gives the object its real one.
  return objects_.create(*exact, "'" + std::to_string(revision_))->id;
}

void Draft::link(ObjectId object, EndId to, ObjectId partner) {
  const EndId from = model_.opposite(to);
  const AssociationId association = model_.ends[to].association;
  Link link{.ends = {object, partner}};
  if (model_.ends[to].position == 0) std::swap(link.ends[0], link.ends[1]);
  const ClassId own = objects_[object].identity->cls;
  const ClassId theirs = objects_[partner].identity->cls;
  if (objects_.findLink(association, link) != nullptr || (demands_.isFrozen(own) && demands_.isFrozen(theirs))) return;
  if (!admits(model_, from, own) || !admits(model_, to, theirs) || !hasRoom(object, to) || !hasRoom(partner, from))
    return;
  objects_.insert(association, std::move(link));
  ++revision_;
}

void Draft::set(ObjectId object, AttributeId attribute, const Value& value) {
  const Identity& identity = *objects_[object].identity;
  if (!model_.isKindOf(identity.cls, model_.attributes[attribute].owner) || model_.attributes[attribute].derivation)
    return;
  if (objects_.field(object, attribute).isSet || demands_.isSettled(identity, attribute)) return;
  // New objects get other ids in the space, and values are not translated.
  std::vector<ObjectId> held;
  appendObjects(value, held);
  if (value.asObject() == nullptr && !held.empty()) return;
  const auto [entry, isNew] = domains_.try_emplace(attribute);
  auto& [domain, listed] = entry->second;
  if (isNew) {
    domain =
        domainOf(demands_, attribute, [&](const Requirement& requirement) { return !relaxation_.keeps(requirement); });
    listed.insert(domain.values.begin(), domain.values.end());
  }
  if (!listed.contains(value) && !domain.contains(value)) return;
  const bool isReal = model_.attributes[attribute].type.is(TypeKind::Real);
  objects_.set(object, attribute,
               value.asNumeric() != nullptr ? Value(Numeric{value.asNumeric()->number, isReal}) : value);
  byValue_[attribute][value].push_back(object);
  ++revision_;
}

void Draft::give(ObjectId object, const Trait& trait) {
  const auto& [path, value] = trait;
  if (path.ends.empty()) {
    if (path.attribute) set(object, *path.attribute, value);
    return;
  }
  const EndId next = path.ends.front();
  const Trait rest{path.rest(), value};
  if (const auto linked = partners(object, next); !linked.empty()) {
    give(linked.front(), rest);
  } else if (rest.path.ends.empty() && !rest.path.attribute) {
    if (value.asObject() != nullptr) link(object, next, value.asObject()->id);
  } else {
    witness(model_.ends[next].cls, std::span(&rest, 1), std::pair{object, next});
  }
}

std::optional<Value> Draft::read(ObjectId object, const Path& path) const {
  for (const EndId end : path.ends) {
    const auto linked = partners(object, end);
    if (linked.empty()) return std::nullopt;
    object = linked.front();
  }
  if (!path.attribute) return Value(objects_[object].identity);
  if (!model_.isKindOf(objects_[object].identity->cls, model_.attributes[*path.attribute].owner)) return Value();
  const Field& field = objects_.field(object, *path.attribute);
  return field.isSet ? std::optional(field.value) : std::nullopt;
}

std::vector<ObjectId> Draft::having(const Trait& trait) const {
  std::vector<ObjectId> found;
  if (trait.path.attribute) {
    const auto holders = byValue_[*trait.path.attribute].find(trait.value);
    if (holders != byValue_[*trait.path.attribute].end()) found = holders->second;
  } else if (trait.value.asObject() != nullptr) {
    found = {trait.value.asObject()->id};
  }
  for (auto end : std::ranges::reverse_view(trait.path.ends)) {
    std::vector<ObjectId> previous;
    for (const ObjectId object : found)
      std::ranges::copy(partners(object, model_.opposite(end)), std::back_inserter(previous));
    found = std::move(previous);
  }
  return found;
}

std::optional<ObjectId> Draft::witness(ClassId cls, std::span<const Trait> traits,
                                       std::optional<std::pair<ObjectId, EndId>> owner) {
  const auto isOwned = [&](ObjectId object) {
    return std::ranges::count(partners(object, model_.opposite(owner->second)), owner->first) > 0;
  };
  const auto fits = [&](ObjectId object) {
    if (!model_.isKindOf(objects_[object].identity->cls, cls)) return false;
    if (!std::ranges::all_of(
            traits, [&](const Trait& trait) { return read(object, trait.path).value_or(trait.value) == trait.value; }))
      return false;
    return !owner || hasRoom(object, model_.opposite(owner->second)) || isOwned(object);
  };
  // The rarest trait that any object has picks the candidates. A blank object would fit as well, but may be meant
  // for another source.
  std::vector<ObjectId> candidates;
  for (const Trait& trait : traits) {
    std::vector<ObjectId> holders = having(trait);
    if (!holders.empty() && (candidates.empty() || holders.size() < candidates.size())) candidates = std::move(holders);
  }
  const auto match = std::ranges::find_if(candidates, fits);
  const auto object = match != candidates.end() ? *match : create(cls);
  if (!object) return std::nullopt;
  if (owner) link(owner->first, owner->second, *object);
  for (const Trait& trait : traits) give(*object, trait);
  return object;
}

}  // namespace specimen
