#include "engine/chase/draft.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/budgets.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "model/navigation.hpp"
#include "model/objects/object_names.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {

Kinds kindsOf(const Model& model, ClassId cls) {
  Kinds kinds =
      filtered(model.classes[cls].descendants, [&](ClassId each) { return model.classes[each].hasObjects(); });
  if (const auto own = std::ranges::find(kinds, cls); own != kinds.end()) std::rotate(kinds.begin(), own, own + 1);
  return kinds;
}

Draft::Draft(const Demands& demands, const Relaxation& relaxation)
    : demands_(demands),
      relaxation_(relaxation),
      model_(demands.model()),
      objects_(model_),
      allowed_(newObjectsAllowed(demands, relaxation)),
      lastCreation_(model_.classes.size()),
      lastLink_(model_.associations.size()) {
  startFromFacts();
}

void Draft::startFromFacts() {
  objects_ = demands_.facts();
  newCounts_ = lastNumbers_ = ClassCounts(model_.classes.size());
  fields_ = Table<AttributeId, Fields>(model_.attributes.size());
  for (const ObjectId object : objects_.objects()) index(object);
}

void Draft::index(ObjectId object) {
  const Identity& identity = *objects_[object].identity;
  for (const AttributeId attribute : model_.classes[identity.cls].attributes) {
    Fields& fields = fields_[attribute];
    if (const Field& field = objects_.field(object, attribute); field.isSet) {
      fields.holders[field.value].push_back(object);
    } else if (!model_.attributes[attribute].derivation && !demands_.isSettled(identity, attribute)) {
      fields.blanks.push_back(object);
      ++fields.blankCount;
    }
  }
}

std::size_t Draft::lastChangeTo(const Features& features) const {
  std::size_t last = 0;
  for (const ClassId cls : features.classes) last = std::max(last, lastCreation_[cls]);
  for (const AttributeId attribute : features.attributes) last = std::max(last, fields_[attribute].lastChange);
  for (const AssociationId association : features.associations) last = std::max(last, lastLink_[association]);
  return last;
}

const std::vector<ObjectId>& Draft::blanks(AttributeId attribute) {
  Fields& fields = fields_[attribute];
  if (fields.blanks.size() > fields.blankCount)
    std::erase_if(fields.blanks, [&](ObjectId object) { return objects_.field(object, attribute).isSet; });
  return fields.blanks;
}

const Draft::Values& Draft::valuesOf(AttributeId attribute) {
  const auto [entry, isNew] = values_.try_emplace(attribute);
  Values& values = entry->second;
  if (!isNew) return values;
  values.all = values.unlisted =
      domainOf(demands_, attribute, [&](const Requirement& requirement) { return !relaxation_.keeps(requirement); });
  values.listed.insert(values.all.values.begin(), values.all.values.end());
  values.unlisted.values.clear();
  return values;
}

const Domain& Draft::domain(AttributeId attribute) {
  return valuesOf(attribute).all;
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
  return !upper || std::cmp_less(objects_.countAt(model_.opposite(to), object), *upper);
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
    const auto& holders = fields_[*trait.path.attribute].holders;
    if (const auto entry = holders.find(trait.value); entry != holders.end()) found = entry->second;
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

ObjectId Draft::add(ClassId cls) {
  const std::string stem = objectStem(model_.classes[cls].name);
  std::string name = stem + std::to_string(++lastNumbers_[cls]);
  while (objects_.find(name)) name = stem + std::to_string(++lastNumbers_[cls]);
  const ObjectId object = objects_.create(cls, std::move(name))->id;
  ++newCounts_[cls];
  lastCreation_[cls] = ++revision_;
  index(object);
  return object;
}

std::optional<ObjectId> Draft::create(const Kinds& kinds) {
  const auto hasRoomFor = [&](ClassId cls) {
    return newCounts_[cls] < allowed_[cls] && !model_.classes[cls].association;
  };
  const auto exact = std::ranges::find_if(kinds, hasRoomFor);
  if (exact == kinds.end() || objects_.size() >= demands_.facts().size() + limits::objectSlots) return std::nullopt;
  const ObjectId object = add(*exact);
  if (kinds.size() > 1) {
    untried_[object.index] =
        filtered(kinds, [&](ClassId cls) { return cls != *exact && !model_.classes[cls].association; });
  }
  return object;
}

void Draft::link(ObjectId object, EndId to, ObjectId partner) {
  const EndId from = model_.opposite(to);
  const AssociationId association = model_.ends[to].association;
  Link link{.ends = {object, partner}};
  if (model_.ends[to].position == 0) std::swap(link.ends[0], link.ends[1]);
  const ClassId own = objects_[object].identity->cls;
  const ClassId theirs = objects_[partner].identity->cls;
  const auto suits = [&](EndId end, ClassId cls) {
    return model_.isKindOf(cls, model_.ends[end].cls) && admits(model_, end, cls);
  };
  if (objects_.findLink(association, link) != nullptr || (demands_.isFrozen(own) && demands_.isFrozen(theirs))) return;
  if (!suits(from, own) || !suits(to, theirs) || !hasRoom(object, to) || !hasRoom(partner, from)) return;
  objects_.insert(association, std::move(link));
  lastLink_[association] = ++revision_;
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
  if (const Values& values = valuesOf(attribute); !values.listed.contains(value) && !values.unlisted.contains(value))
    return;
  const bool isReal = model_.attributes[attribute].type.is(TypeKind::Real);
  objects_.set(object, attribute,
               value.asNumeric() != nullptr ? Value(Numeric{value.asNumeric()->number, isReal}) : value);
  Fields& fields = fields_[attribute];
  fields.holders[value].push_back(object);
  --fields.blankCount;
  fields.lastChange = ++revision_;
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
    witness(kindsOf(model_, model_.ends[next].cls), std::span(&rest, 1), Owner{object, next});
  }
}

/// Whether the object has the trait, or can be given it.
bool Draft::mayHave(ObjectId object, const Trait& trait) const {
  if (const auto value = read(object, trait.path)) return *value == trait.value;
  if (trait.path.ends.empty()) return true;
  const EndId next = trait.path.ends.front();
  const auto isLinked = [&](EndId end) { return hasPartner(object, end); };
  return isLinked(next) || (std::ranges::none_of(trait.path.rivals, isLinked) && mayJoin(object, next));
}

/// Whether the object has room for a partner at `to`, who would not be its second whole.
bool Draft::mayJoin(ObjectId object, EndId to) const {
  const auto leadsToWhole = [&](EndId end) {
    return model_.ends[end].position == 0 && canLink(end) &&
           model_.associations[model_.ends[end].association].kind == AssociationKind::Composition;
  };
  if (!leadsToWhole(to)) return hasRoom(object, to);
  for (const EndId end : model_.ends.ids()) {
    if (leadsToWhole(end) && hasPartner(object, end)) return false;
  }
  return true;
}

/// The rarest trait picks the candidates. If no object has some trait, those that can still get it may be fewer.
std::vector<ObjectId> Draft::candidatesFor(std::span<const Trait> traits) {
  const std::vector<ObjectId>* rarest = nullptr;
  std::optional<AttributeId> unheld;
  const auto isDirect = [](const Trait& trait) { return trait.path.ends.empty() && trait.path.attribute; };
  for (const Trait& trait : traits) {
    if (!isDirect(trait)) continue;
    const Fields& fields = fields_[*trait.path.attribute];
    const auto entry = fields.holders.find(trait.value);
    if (entry == fields.holders.end()) {
      if (!unheld || fields.blankCount < fields_[*unheld].blankCount) unheld = trait.path.attribute;
    } else if (rarest == nullptr || entry->second.size() < rarest->size()) {
      rarest = &entry->second;
    }
  }
  if (unheld && fields_[*unheld].blankCount == 0) return {};
  if (unheld && rarest != nullptr && fields_[*unheld].blankCount < rarest->size()) rarest = &blanks(*unheld);
  std::vector<ObjectId> linked;
  for (const Trait& trait : traits) {
    if (rarest != nullptr && rarest->size() <= budgets::shortList) break;
    if (isDirect(trait)) continue;
    std::vector<ObjectId> holders = having(trait);
    // No object has this trait, and the others are too common to single out one that is to get it.
    if (holders.empty() && !trait.path.ends.empty() && rarest != nullptr) return {};
    if (holders.empty() || (rarest != nullptr && holders.size() >= rarest->size())) continue;
    linked = std::move(holders);
    rarest = &linked;
  }
  return rarest != nullptr ? *rarest : std::vector<ObjectId>();
}

std::optional<ObjectId> Draft::witness(const Kinds& kinds, std::span<const Trait> traits, std::optional<Owner> owner,
                                       std::size_t count) {
  const auto fits = [&](ObjectId object) {
    if (std::ranges::count(kinds, objects_[object].identity->cls) == 0) return false;
    if (!std::ranges::all_of(traits, [&](const Trait& trait) { return mayHave(object, trait); })) return false;
    // A blank object would fit as well, but may be meant for another source.
    if (std::ranges::none_of(traits, [&](const Trait& trait) { return read(object, trait.path).has_value(); }))
      return false;
    return !owner || mayJoin(object, model_.opposite(owner->end)) ||
           std::ranges::count(partners(object, model_.opposite(owner->end)), owner->object) > 0;
  };
  const std::vector<ObjectId> candidates = candidatesFor(traits);
  std::optional<ObjectId> object;
  for (auto next = candidates.begin(); count > 0; --count) {
    next = std::find_if(next, candidates.end(), fits);
    object = next != candidates.end() ? *next++ : create(kinds);
    if (!object) break;
    if (owner) link(owner->object, owner->end, *object);
    for (const Trait& trait : traits) give(*object, trait);
  }
  return object;
}

std::span<const ClassId> Draft::untriedKinds(ObjectId object) const {
  const auto entry = untried_.find(object.index);
  return entry != untried_.end() ? entry->second : std::span<const ClassId>();
}

void Draft::reclassify(const std::map<ObjectId, ClassId>& classes) {
  ClassCounts counts = newCounts_;
  for (const auto& [object, cls] : classes) {
    --counts[objects_[object].identity->cls];
    ++counts[cls];
    std::erase(untried_.at(object.index), cls);
  }
  if (classes.empty() || !std::ranges::equal(counts, allowed_, std::less_equal{})) return;
  const ObjectModel old = objects_;
  startFromFacts();
  for (ObjectId object{objects_.idLimit()}; object.index < old.idLimit(); ++object.index) {
    const auto changed = classes.find(object);
    add(changed != classes.end() ? changed->second : old[object].identity->cls);
  }
  for (const ObjectId object : old.objects()) {
    for (const AttributeId attribute : model_.classes[old[object].identity->cls].attributes) {
      const Field& field = old.field(object, attribute);
      const Identity* held = field.value.asObject();
      if (field.isSet) set(object, attribute, held != nullptr ? Value(objects_[held->id].identity) : field.value);
    }
  }
  for (const AssociationId association : model_.associations.ids()) {
    const auto links = old.links(association);
    for (const Link* each : std::span(links).subspan(demands_.givenLinks(association).size()))
      link(each->ends[0], model_.associations[association].ends[1], each->ends[1]);
  }
}

}  // namespace specimen
