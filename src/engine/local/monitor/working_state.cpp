#include "engine/local/monitor/working_state.hpp"

#include <algorithm>

#include "base/budgets.hpp"
#include "base/overloaded.hpp"
#include "model/objects/object_names.hpp"

namespace specimen {

WorkingState::WorkingState(const Demands& demands)
    : demands_(demands),
      model_(demands.model()),
      firstEnd_(model_.attributes.nextId().index),
      existence_(firstEnd_ + model_.ends.nextId().index),
      givenObjects_(demands.facts().idLimit()),
      attributesHoldObjects_(std::ranges::any_of(model_.attributes,
                                                 [&](const Attribute& attribute) {
                                                   return !attribute.derivation &&
                                                          (holdsObjects(model_, attribute.type) ||
                                                           innermost(attribute.type).is(TypeKind::Any));
                                                 })),
      rows_(model_.classes.size()),
      counts_(model_.classes.size()),
      values_(model_.attributes.size()),
      adjacent_(model_.ends.size()),
      linkCounts_(model_.associations.size()),
      instances_(model_.classes.size()) {
  for (const Class& cls : model_.classes) stems_.add(lastNumbers_.try_emplace(objectStem(cls.name), 0).first);
  addGiven();
}

/// Counting references would be a fifth of all work, and only a value that an attribute stores can outlive this state.
WorkingState::Entry WorkingState::entryFor(ObjectRef identity) const {
  Value self(attributesHoldObjects_ ? identity : ObjectRef(ObjectRef(), identity.get()));
  const Seat seat{identity->cls, static_cast<std::uint32_t>(rows_[identity->cls].size())};
  return {std::move(identity), std::move(self), seat};
}

void WorkingState::addGiven() {
  const ObjectModel& facts = demands_.facts();
  for (ObjectId id; id.index < givenObjects_; ++id.index) {
    entries_.add({});
    if (!facts.contains(id)) continue;
    const ClassId cls = facts[id].identity->cls;
    entries_[id] = entryFor(facts[id].identity);
    rows_[cls].push_back(id);
    setExistence(id, true);
    for (const AttributeId attribute : model_.classes[cls].attributes) {
      if (isSettled(id, attribute)) values_[attribute][seatOf(id)] = facts.field(id, attribute).value;
    }
  }
  for (const AssociationId association : model_.associations.ids()) {
    for (const Link& given : demands_.givenLinks(association))
      insert({association, given.ends, given.object}, given.qualifiers);
  }
  givenLinks_ = links_.nextId().index;
  commit();
  changes_.clear();
}

std::optional<AttributeId> WorkingState::attributeOf(Feature feature) const {
  return feature.index < firstEnd_ ? std::optional(AttributeId{feature.index}) : std::nullopt;
}

std::optional<EndId> WorkingState::endOf(Feature feature) const {
  if (feature.index < firstEnd_ || feature.index >= existence_) return std::nullopt;
  return EndId{feature.index - firstEnd_};
}

Value WorkingState::objectNamed(std::string_view name) const {
  const ObjectRef given = demands_.facts().find(name);
  return given ? Value(given) : Value();
}

const Value& WorkingState::instances(ClassId cls) const {
  noteRead({cls.index, extent()});
  if (instances_[cls].isNull()) {
    std::vector<Value> all;
    for (const ObjectId id : objectsOfKind(cls)) all.push_back(objectAt(id));
    instances_[cls] = Value::collection(CollectionKind::Set, std::move(all));
  }
  return instances_[cls];
}

const Value& WorkingState::valueOf(const Identity& object, AttributeId attribute) const {
  noteRead({object.id.index, featureOf(attribute)});
  return value(object.id, attribute);
}

void WorkingState::appendPartners(EndId from, EndId to, ObjectId source, Partners& found) const {
  noteRead({source.index, featureOf(from)});
  const End& start = model_.ends[from];
  const Association& association = model_.associations[start.association];
  const bool isPlain = association.ends.size() == 2 && !association.linkClass && start.qualifiers.empty();
  for (const Adjacent& adjacent : linksAt(from, source)) {
    if (isPlain) {
      found.push_back({adjacent.partner});
      continue;
    }
    const StoredLink& stored = links_[adjacent.link];
    found.push_back({stored.ends[model_.ends[to].position], {}, stored.object});
    if (!start.qualifiers.empty()) found.back().qualifiers = qualifiersOf(adjacent.link)[start.position];
  }
}

std::vector<Link> WorkingState::storedLinks(AssociationId association) const {
  noteRead({association.index, allLinks()});
  std::vector<Link> found;
  for (const LinkId id : links_.ids()) {
    const StoredLink& stored = links_[id];
    if (stored.isPresent && stored.association == association)
      found.push_back({stored.ends, qualifiersOf(id), stored.object});
  }
  return found;
}

std::optional<ObjectId> WorkingState::linkEnd(ObjectId linkObject, EndId end) const {
  noteRead({linkObject.index, existence()});
  const auto own = linkOf(linkObject);
  return own ? std::optional(links_[*own].ends[model_.ends[end].position]) : std::nullopt;
}

std::uint32_t WorkingState::stateOf(ObjectId id, const StateMachine& machine) const {
  return isGiven(id) ? demands_.facts().stateOf(id, machine) : machine.startState();
}

std::optional<Value> WorkingState::valueOfUnknown(const Expr& expr, std::span<const Value> operands) const {
  return unknowns_(expr, operands);
}

const WorkingState::Qualifiers& WorkingState::qualifiersOf(LinkId id) const {
  static const Qualifiers none;
  const auto found = qualifiers_.find(id);
  return found != qualifiers_.end() ? found->second : none;
}

std::optional<LinkId> WorkingState::findLink(AssociationId association, const LinkEnds& ends) const {
  const std::vector<EndId>& declared = model_.associations[association].ends;
  if (ends.size() == 2) return linkBetween(declared[0], ends[0], declared[1], ends[1]);
  for (const Adjacent& adjacent : linksAt(declared[0], ends[0])) {
    if (links_[adjacent.link].ends == ends) return adjacent.link;
  }
  return std::nullopt;
}

std::optional<LinkId> WorkingState::linkBetween(EndId from, ObjectId source, EndId to, ObjectId target) const {
  if (linksAt(from, source).size() > linksAt(to, target).size()) return linkBetween(to, target, from, source);
  const End& far = model_.ends[to];
  const bool isBinary = model_.associations[far.association].ends.size() == 2;
  for (const Adjacent& adjacent : linksAt(from, source)) {
    if ((isBinary ? adjacent.partner : links_[adjacent.link].ends[far.position]) == target) return adjacent.link;
  }
  return std::nullopt;
}

std::vector<ObjectId> WorkingState::objectsOfKind(ClassId cls) const {
  std::vector<ObjectId> all;
  for (const ClassId exact : model_.classes[cls].descendants) {
    const auto before = std::ssize(all);
    std::ranges::copy_if(rows_[exact], std::back_inserter(all), [&](ObjectId id) { return entries_[id].exists; });
    std::ranges::inplace_merge(all, all.begin() + before, {}, [&](ObjectId id) { return rankOf(id); });
  }
  return all;
}

std::int64_t WorkingState::countOfKind(ClassId cls) const {
  std::int64_t count = 0;
  for (const ClassId exact : model_.classes[cls].descendants) count += counts_[exact];
  return count;
}

double WorkingState::rankOf(ObjectId id) const {
  const Seat seat = seatOf(id);
  return seat.row / static_cast<double>(rows_[seat.cls].size());
}

std::optional<ObjectId> WorkingState::anyOf(ClassId cls, Random& random, std::optional<double> rank) const {
  const std::int64_t count = countOfKind(cls);
  if (count == 0) return std::nullopt;
  auto place = static_cast<std::int64_t>(random.below(count));
  for (const ClassId exact : model_.classes[cls].descendants) {
    place -= counts_[exact];
    if (place >= 0) continue;
    const std::vector<ObjectId>& rows = rows_[exact];
    std::size_t row = random.below(rows.size());
    if (rank && rows.size() > budgets::neighbourhood) {
      const auto centre = static_cast<std::size_t>(*rank * static_cast<double>(rows.size()));
      row = (centre + rows.size() - budgets::neighbourhood / 2 + random.below(budgets::neighbourhood)) % rows.size();
    }
    while (!entries_[rows[row]].exists) row = (row + 1) % rows.size();
    return rows[row];
  }
  return std::nullopt;
}

void WorkingState::noteChange(Cell cell) {
  ++version_;
  changes_.push_back(cell);
}

void WorkingState::setExistence(ObjectId id, bool exists) {
  entries_[id].exists = exists;
  counts_[classOf(id)] += exists ? 1 : -1;
  exists ? ++size_ : --size_;
  noteChange({id.index, existence()});
  for (const ClassId ancestor : model_.classes[classOf(id)].ancestors) {
    instances_[ancestor] = Value();
    noteChange({ancestor.index, extent()});
  }
}

ObjectId WorkingState::create(ClassId cls) {
  auto& [stem, lastNumber] = *stems_[cls];
  trail_.emplace_back(Created{lastNumber});
  std::string name;
  while (name.empty() || (givenObjects_ > 0 && demands_.facts().find(name))) name = stem + std::to_string(++lastNumber);
  const ObjectId id = entries_.nextId();
  entries_.add(entryFor(std::make_shared<const Identity>(Identity{id, cls, std::move(name)})));
  rows_[cls].push_back(id);
  setExistence(id, true);
  return id;
}

void WorkingState::destroy(ObjectId id) {
  trail_.emplace_back(Destroyed{id});
  setExistence(id, false);
}

void WorkingState::set(ObjectId id, AttributeId attribute, Value value) {
  trail_.emplace_back(Assigned{id, attribute, std::exchange(values_[attribute][seatOf(id)], std::move(value))});
  noteChange({id.index, featureOf(attribute)});
}

LinkId WorkingState::insert(StoredLink link, Qualifiers qualifiers) {
  const LinkId id = links_.add(std::move(link));
  if (!qualifiers.empty()) qualifiers_[id] = std::move(qualifiers);
  trail_.emplace_back(Inserted{});
  attach(id);
  return id;
}

void WorkingState::erase(LinkId id) {
  trail_.emplace_back(Erased{id});
  detach(id);
}

void WorkingState::attach(LinkId id) {
  StoredLink& stored = links_[id];
  const std::vector<EndId>& ends = model_.associations[stored.association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    auto& links = adjacent_[ends[i]][seatOf(stored.ends[i])];
    links.insert(std::ranges::upper_bound(links, id, {}, &Adjacent::link), {id, stored.ends[i == 0 ? 1 : 0]});
    noteChange({stored.ends[i].index, featureOf(ends[i])});
  }
  stored.isPresent = true;
  ++linkCounts_[stored.association];
  noteChange({stored.association.index, allLinks()});
  if (!stored.object) return;
  ownLinks_[seatOf(*stored.object)] = id;
  noteChange({stored.object->index, existence()});
}

void WorkingState::detach(LinkId id) {
  StoredLink& stored = links_[id];
  const std::vector<EndId>& ends = model_.associations[stored.association].ends;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    auto& links = adjacent_[ends[i]][seatOf(stored.ends[i])];
    links.erase(std::ranges::lower_bound(links, id, {}, &Adjacent::link));
    noteChange({stored.ends[i].index, featureOf(ends[i])});
  }
  stored.isPresent = false;
  --linkCounts_[stored.association];
  noteChange({stored.association.index, allLinks()});
  if (stored.object) ownLinks_[seatOf(*stored.object)].reset();
}

void WorkingState::rollBack(std::size_t mark) {
  const std::size_t logged = changes_.size();
  for (; trail_.size() > mark; trail_.pop_back()) {
    ++version_;
    std::visit(Overloaded{
                   [&](const Created& created) {
                     const ObjectId id{entries_.nextId().index - 1};
                     setExistence(id, false);
                     stems_[classOf(id)]->second = created.lastNumber;
                     rows_[classOf(id)].pop_back();
                     entries_.removeLast();
                   },
                   [&](const Destroyed& destroyed) { setExistence(destroyed.id, true); },
                   [&](Assigned& it) { values_[it.attribute][seatOf(it.id)] = std::move(it.old); },
                   [&](Inserted) {
                     const LinkId id{links_.nextId().index - 1};
                     detach(id);
                     qualifiers_.erase(id);
                     links_.removeLast();
                   },
                   [&](const Erased& erased) { attach(erased.id); },
               },
               trail_.back());
  }
  changes_.resize(logged);
}

ObjectModel WorkingState::release(const Control& control) {
  constexpr std::uint32_t stride = 4096;
  adjacent_ = {};
  ObjectModel objects = demands_.facts();
  for (const ObjectId id : entries_.ids()) {
    if (id.index % stride == 0) control.throwIfStopped();
    if (!entries_[id].exists) continue;
    if (!isGiven(id)) objects.adopt(entries_[id].identity);
  }
  for (const ObjectId id : entries_.ids()) {
    if (id.index % stride == 0) control.throwIfStopped();
    if (!entries_[id].exists) continue;
    for (const AttributeId attribute : model_.classes[classOf(id)].attributes) {
      const Attribute& declared = model_.attributes[attribute];
      if (declared.derivation || isSettled(id, attribute)) continue;
      Value& held = values_[attribute][seatOf(id)];
      if (!held.isNull() || !declared.unsetValue.isNull()) objects.set(id, attribute, std::move(held));
    }
  }
  values_ = {};
  for (const LinkId id : links_.ids()) {
    if (id.index % stride == 0) control.throwIfStopped();
    const StoredLink& stored = links_[id];
    if (stored.isPresent && !isGiven(id))
      objects.insert(stored.association, {stored.ends, qualifiersOf(id), stored.object});
  }
  return objects;
}

}  // namespace specimen
