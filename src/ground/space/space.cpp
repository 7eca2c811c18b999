#include "ground/space/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/budgets.hpp"
#include "base/combinations.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "model/navigation.hpp"
#include "model/objects/object_names.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {
namespace {

Shared<Domain> only(const Value& value) {
  return std::make_shared<const Domain>(Domain{.values = {value}});
}

/// Those with an ordered end, and those whose links count for one that has.
Table<AssociationId, bool> associationsWhoseOrderShows(const Model& model) {
  Table<AssociationId, bool> shows(model.associations.size());
  for (const End& end : model.ends) {
    if (!end.ordered) continue;
    for (const std::vector<EndId>& theirs : contributorsOf(model, end.association))
      shows[model.ends[theirs.front()].association] = true;
  }
  return shows;
}

[[noreturn]] void refuseLinks() {
  throw LimitReached(fmt::format("these bounds allow more than {} different links", limits::candidateLinks));
}

}  // namespace

Shared<Domain>& fieldOf(const Model& model, ObjectSlot& slot, AttributeId attribute) {
  const auto& attributes = model.classes[slot.identity->cls].attributes;
  return slot.fields[std::ranges::lower_bound(attributes, attribute) - attributes.begin()];
}

ClassCounts newObjectsNeeded(const Demands& demands, const Relaxation& relaxation) {
  ClassCounts needed(demands.model().classes.size());
  for (const ClassId cls : demands.model().classes.ids()) {
    if (!demands.model().classes[cls].hasObjects() || !relaxation.keeps({Need::ClassMin, cls.index})) continue;
    needed[cls] = std::max<std::int64_t>(0, demands.bounds().classes[cls].count.min.value - demands.givenCount(cls));
  }
  return needed;
}

ClassCounts newObjectsAllowed(const Demands& demands, const Relaxation& relaxation) {
  constexpr std::int64_t countless = std::int64_t{1} << 40U;
  ClassCounts allowed(demands.model().classes.size());
  for (const ClassId cls : demands.model().classes.ids()) {
    if (!demands.model().classes[cls].hasObjects()) continue;
    if (demands.isFrozen(cls) && relaxation.keeps({Need::FrozenClass, cls.index})) continue;
    const std::int64_t max = demands.bounds().classes[cls].count.max.value;
    allowed[cls] = max == unlimited ? countless : std::clamp<std::int64_t>(max - demands.givenCount(cls), 0, countless);
    const bool isWidened =
        demands.bounds().classes[cls].count.maxIsGuess || !relaxation.keeps({Need::ClassMax, cls.index});
    if (isWidened && !relaxation.extraObjects.empty()) allowed[cls] += relaxation.extraObjects[cls];
  }
  return allowed;
}

bool isGuessed(const Demands& demands, const Relaxation& relaxation, ClassId cls) {
  return !relaxation.guessesSuffice && demands.model().classes[cls].hasObjects() &&
         demands.bounds().classes[cls].count.maxIsGuess &&
         !(demands.isFrozen(cls) && relaxation.keeps({Need::FrozenClass, cls.index}));
}

bool hasGuessedClass(const Demands& demands, const Relaxation& relaxation) {
  for (const ClassId cls : demands.model().classes.ids()) {
    if (isGuessed(demands, relaxation, cls)) return true;
  }
  return false;
}

Relaxation withRoom(const Demands& demands, Relaxation relaxation, const ClassCounts& newObjects) {
  if (relaxation.extraObjects.empty()) relaxation.extraObjects = ClassCounts(newObjects.size());
  const ClassCounts allowed = newObjectsAllowed(demands, relaxation);
  for (const ClassId cls : allowed.ids()) {
    if (isGuessed(demands, relaxation, cls)) relaxation.extraObjects[cls] += newObjects[cls] - allowed[cls];
  }
  return relaxation;
}

bool isAmongFrozen(const Demands& demands, const Space& space, const Link& link) {
  return std::ranges::all_of(link.ends, [&](ObjectId end) { return demands.isFrozen(space.slots[end].identity->cls); });
}

SpaceBuilder::SpaceBuilder(const Demands& demands, const Relaxation& relaxation, const ClassCounts& newObjects,
                           std::size_t qualifierChoices)
    : demands_(demands),
      relaxation_(relaxation),
      isDropped_([&relaxation](const Requirement& requirement) { return !relaxation.keeps(requirement); }),
      openDomains_(demands.model().attributes.size()) {
  const Model& model = demands.model();
  for (const ClassId cls : model.classes.ids()) {
    std::size_t objects = 0;
    for (const ClassId exact : model.classes[cls].descendants) objects += newObjects[exact] + demands.givenCount(exact);
    listedStrings_ = std::max({listedStrings_, objects, budgets::keysOfEndlessType});
  }
  addGivenSlots();
  addNewSlots(newObjects);
  const Table<AssociationId, bool> hasOrder = associationsWhoseOrderShows(model);
  for (const AssociationId association : model.associations.ids()) {
    LinkSpace links{.orderIsOpen = hasOrder[association]};
    for (const Link& link : demands.givenLinks(association)) {
      const bool kept =
          relaxation.keeps({Need::GivenLink, association.index, static_cast<std::uint32_t>(links.candidates.size())});
      links.candidates.push_back({link, kept});
      if (!kept) droppedLinks_.emplace(association, demands.facts().findLink(association, link));
    }
    space_.links.add(std::move(links));
    qualifierLists_.add(qualifierListsOf(association, qualifierChoices));
  }
}

void SpaceBuilder::addGivenSlots() {
  const ObjectModel& facts = demands_.facts();
  for (ObjectId id; id.index < facts.idLimit(); ++id.index) {
    ObjectSlot slot;
    if (facts.contains(id)) {
      slot = {facts[id].identity, relaxation_.keeps({Need::GivenObject, id.index})};
      for (const AttributeId attribute : demands_.model().classes[slot.identity->cls].attributes) {
        slot.fields.push_back(givenDomain(*slot.identity, attribute));
      }
    }
    space_.slots.add(std::move(slot));
  }
}

void SpaceBuilder::addNewSlots(const ClassCounts& newObjects) {
  const Model& model = demands_.model();
  const ClassCounts needed = newObjectsNeeded(demands_, relaxation_);
  std::unordered_set<std::string> taken;
  for (const ClassId cls : model.classes.ids()) {
    if (newObjects[cls] > static_cast<std::int64_t>(limits::objectSlots) - std::ssize(taken)) {
      throw LimitReached(fmt::format("the search would need room for more than {} new objects", limits::objectSlots));
    }
    if (isGuessed(demands_, relaxation_, cls)) space_.isComplete = false;
    std::vector<ObjectId> own;
    const std::string stem = objectStem(model.classes[cls].name);
    for (std::int64_t number = 1; std::ssize(own) < newObjects[cls]; ++number) {
      std::string name = stem + std::to_string(number);
      if (demands_.facts().find(name) || !taken.insert(name).second) continue;
      ObjectSlot slot{std::make_shared<const Identity>(Identity{space_.slots.nextId(), cls, std::move(name)}),
                      std::ssize(own) < needed[cls]};
      for (const AttributeId attribute : model.classes[cls].attributes) slot.fields.push_back(openDomain(attribute));
      own.push_back(space_.slots.add(std::move(slot)));
    }
    space_.newSlots.add(std::move(own));
  }
}

Shared<Domain> SpaceBuilder::openDomain(AttributeId attribute) {
  if (demands_.model().attributes[attribute].derivation) return nullptr;
  if (!openDomains_[attribute]) {
    Domain domain = domainOf(demands_, attribute, isDropped_);
    if (relaxation_.listsValues && domain.isOpen()) {
      domain = finitePartOf(demands_, std::move(domain), listedStrings_);
      space_.isComplete = false;
    }
    const bool allDefined = demands_.bounds().attributes[attribute].defined.min.value == unlimited;
    if (!allDefined || isDropped_({Need::DefinedMin, attribute.index})) domain.add(Value());
    openDomains_[attribute] = std::make_shared<const Domain>(std::move(domain));
  }
  return openDomains_[attribute];
}

Shared<Domain> SpaceBuilder::givenDomain(const Identity& object, AttributeId attribute) {
  if (demands_.model().attributes[attribute].derivation || !demands_.isSettled(object, attribute))
    return openDomain(attribute);
  const Field& field = demands_.facts().field(object.id, attribute);
  const Requirement settling = field.isSet ? Requirement{Need::GivenValue, object.id.index, attribute.index}
                                           : Requirement{Need::FrozenClass, object.cls.index};
  if (relaxation_.keeps(settling)) return only(field.value);
  Domain widened = *openDomain(attribute);
  widened.add(field.value);
  return std::make_shared<const Domain>(std::move(widened));
}

SpaceBuilder::QualifierLists SpaceBuilder::qualifierListsOf(AssociationId association, std::size_t choices) {
  const Model& model = demands_.model();
  const auto& ends = model.associations[association].ends;
  choices = std::min(choices, limits::candidateValues);
  const auto takesLinks = [&] { return std::ranges::none_of(openColumns(association), &std::vector<ObjectId>::empty); };
  std::vector<std::vector<Value>> columns;
  for (const EndId end : ends) {
    for (const Parameter& qualifier : model.ends[end].qualifiers) {
      const Domain all = domainOf(demands_, qualifier.type);
      const Domain domain = finitePartOf(demands_, all, std::min(choices, budgets::keysOfEndlessType));
      const std::size_t most =
          all.open.empty() ? choices : std::min(choices, domain.values.size() + 2 * budgets::keysOfEndlessType);
      std::vector<Value>& column = columns.emplace_back(domain.values);
      for (const Domain::Range& range : domain.ranges) {
        for (std::int64_t place = 0; place < range.count() && column.size() <= most; ++place)
          column.push_back(plainValue(range, place));
      }
      for (const ObjectSlot& slot : space_.slots) {
        if (slot.identity && domain.contains(Value(slot.identity))) column.emplace_back(slot.identity);
      }
      if (column.size() > choices || !all.isListable()) space_.isComplete = space_.isComplete && !takesLinks();
      column.resize(std::min(column.size(), most));
    }
  }
  if (columns.empty()) return {{}};
  QualifierLists lists;
  forEachCombination(columns, [&](const std::vector<Value>& values) {
    if (lists.size() == limits::candidateLinks) refuseLinks();
    auto next = values.begin();
    auto& list = lists.emplace_back();
    for (const EndId end : ends) {
      list.emplace_back(next, next + std::ssize(model.ends[end].qualifiers));
      next += std::ssize(model.ends[end].qualifiers);
    }
  });
  return lists;
}

std::int64_t SpaceBuilder::keptLinksAt(EndId end, ObjectId object) const {
  if (!demands_.facts().contains(object)) return 0;
  const AssociationId association = demands_.model().ends[end].association;
  return std::ranges::count_if(demands_.facts().linksAt(end, object),
                               [&](const Link* link) { return !droppedLinks_.contains({association, link}); });
}

std::vector<ObjectId> SpaceBuilder::openAt(EndId end) const {
  const Model& model = demands_.model();
  const AssociationId association = model.ends[end].association;
  std::optional<std::int64_t> capacity;
  if (isUnqualifiedBinary(model, association) && relaxation_.keeps({Need::Multiplicity, model.opposite(end).index})) {
    capacity = model.ends[model.opposite(end)].multiplicity.upper();
  }
  Table<ClassId, bool> admitted(model.classes.size());
  for (const ClassId cls : model.classes[model.ends[end].cls].descendants) admitted[cls] = admits(model, end, cls);
  std::vector<ObjectId> open;
  for (const ObjectSlot& slot : space_.slots) {
    if (!slot.identity || !admitted[slot.identity->cls]) continue;
    if (!capacity || keptLinksAt(end, slot.identity->id) < *capacity) open.push_back(slot.identity->id);
  }
  return open;
}

std::vector<ObjectId> SpaceBuilder::openLinkObjects(AssociationId association) const {
  std::vector<ObjectId> open;
  for (const ObjectSlot& slot : space_.slots) {
    if (!slot.identity || demands_.model().classes[slot.identity->cls].association != association) continue;
    const Link* given =
        demands_.facts().contains(slot.identity->id) ? demands_.facts().linkOf(slot.identity->id) : nullptr;
    if (given == nullptr || droppedLinks_.contains({association, given})) open.push_back(slot.identity->id);
  }
  return open;
}

std::vector<std::vector<ObjectId>> SpaceBuilder::openColumns(AssociationId association) const {
  const Association& declared = demands_.model().associations[association];
  std::vector<std::vector<ObjectId>> columns = mapped(declared.ends, [&](EndId end) { return openAt(end); });
  const auto isFrozen = [&](ObjectId id) { return demands_.isFrozen(space_.slots[id].identity->cls); };
  const bool isClosed =
      relaxation_.keeps({Need::FrozenLinks, association.index}) &&
      std::ranges::all_of(columns, [&](const auto& column) { return std::ranges::all_of(column, isFrozen); });
  if (isClosed || demands_.model().isComputed(association)) columns.front().clear();
  if (declared.linkClass) columns.push_back(openLinkObjects(association));
  return columns;
}

void SpaceBuilder::offer(AssociationId association, const std::vector<ObjectId>& objects) {
  Link link{.ends = objects};
  if (demands_.model().associations[association].linkClass) {
    link.object = link.ends.back();
    link.ends.pop_back();
  }
  if (isAmongFrozen(demands_, space_, link) && relaxation_.keeps({Need::FrozenLinks, association.index})) return;
  for (const auto& qualifiers : qualifierLists_[association]) {
    link.qualifiers = qualifiers;
    const Link* given = demands_.facts().findLink(association, link);
    if (given != nullptr && given->object == link.object) continue;
    if (++candidateCount_ > limits::candidateLinks) refuseLinks();
    space_.links[association].candidates.push_back({link});
  }
}

void SpaceBuilder::offerAll(AssociationId association) {
  const auto columns = openColumns(association);
  Number count = std::ssize(qualifierLists_[association]);
  for (const auto& column : columns) count = count * std::ssize(column);
  if (count > static_cast<std::int64_t>(limits::candidateLinks - candidateCount_)) refuseLinks();
  forEachCombination(columns, [&](const std::vector<ObjectId>& objects) { offer(association, objects); });
}

}  // namespace specimen
