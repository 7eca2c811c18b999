#include "formats/soil/write_script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "formats/net/marking.hpp"
#include "formats/ocl/literal.hpp"
#include "formats/syntax/spelling.hpp"

namespace specimen {
namespace {

/// The objects that a script makes. It takes room only for the ids from the first of them on, since a step's changes
/// are written for each step.
class MadeObjects {
 public:
  enum class Status : std::uint8_t { There, Missing, GoesByName };

  /// They must come in ascending order.
  void addMissing(ObjectId id) {
    if (statuses_.empty()) first_ = id.index;
    statuses_.resize(id.index - first_);
    statuses_.push_back(Status::Missing);
  }
  void set(ObjectId id, Status status) { statuses_[id.index - first_] = status; }
  bool is(ObjectId id, Status status) const {
    return id.index >= first_ && id.index - first_ < statuses_.size() && statuses_[id.index - first_] == status;
  }
  bool isMissing(ObjectId id) const { return is(id, Status::Missing); }

  template <class Visit>
  void forEachMissing(const Visit& visit) const {
    for (ObjectId id{first_}; id.index - first_ < statuses_.size(); ++id.index) {
      if (isMissing(id)) visit(id);
    }
  }

 private:
  std::uint32_t first_ = 0;
  std::vector<Status> statuses_;
};

/// Writes each statement as soon as the objects that it names exist.
class ScriptWriter {
 public:
  ScriptWriter(const ObjectModel& objects, const ObjectModel* given)
      : objects_(objects), model_(objects.model()), given_(given), queues_(model_.associations.size()) {}

  std::string write() {
    for (const AssociationId id : model_.associations.ids()) queues_[id].links = linksToWrite(id);
    for (const ObjectId id : objects_.objects()) made_.addMissing(id);
    if (given_ != nullptr) {
      script_ += soilComment("Given");
      givenOnly_ = true;
      writePart();
      givenOnly_ = false;
      script_ += "\n" + soilComment("Added");
    }
    const std::size_t before = script_.size();
    writePart();
    if (script_.size() == before) script_ += soilComment("(nothing)");
    if (std::ranges::any_of(queues_, [](const Queue& queue) { return queue.next < queue.links.size(); })) {
      throw InternalError("link objects are ends of each other's links");
    }
    return std::move(script_);
  }

  /// The statements that turn `before`, which has the same identities, into the object model.
  std::string writeChangesFrom(const ObjectModel& before) {
    std::set<ObjectId> unlinked;
    for (auto& [id, changes] : objects_.linkChangesSince(before)) deleteLinks(before, id, std::move(changes), unlinked);
    for (const ObjectId id : objects_.objectsUnlike(before)) {
      if (!before.contains(id) || unlinked.contains(id)) {
        if (objects_.contains(id)) made_.addMissing(id);
        continue;
      }
      const Identity& object = *before[id].identity;
      if (!objects_.contains(id)) {
        script_ += fmt::format("!destroy {}\n", referenceTo(model_, object));
        continue;
      }
      for (const AttributeId attribute : model_.classes[object.cls].attributes) {
        if (!identical(before.field(id, attribute).value, objects_.field(id, attribute).value))
          waitingValues_.emplace_back(id, attribute);
      }
    }
    writePart();
    return std::move(script_);
  }

 private:
  struct Queue {
    std::vector<const Link*> links;
    std::size_t next = 0;
  };

  bool isGiven(AssociationId association, const Link& link) const {
    return given_ != nullptr && std::ranges::all_of(link.ends, [&](ObjectId id) { return given_->contains(id); }) &&
           given_->findLink(association, link) != nullptr;
  }

  bool isOrdered(AssociationId association) const {
    return std::ranges::any_of(model_.associations[association].ends,
                               [&](EndId end) { return model_.ends[end].ordered; });
  }

  /// Deletes the links that go or must move, and queues those that come. Link objects that go are `unlinked`.
  void deleteLinks(const ObjectModel& before, AssociationId association, LinkChanges changes,
                   std::set<ObjectId>& unlinked) {
    const auto comesBack = [&](const Link* old) { return objects_.findLink(association, *old) != nullptr; };
    // Whether such a link has moved depends on those that stay.
    if (isOrdered(association) && std::ranges::any_of(changes.removed, comesBack))
      changes = {before.links(association), objects_.links(association)};
    std::vector<const Link*>& queued = queues_[association].links = std::move(changes.added);
    for (const Link* old : changes.removed) {
      const auto same = std::ranges::find_if(queued, [&](const Link* link) { return isSameLink(*link, *old); });
      if (same != queued.end() && (same == queued.begin() || !isOrdered(association))) {
        queued.erase(same);
        continue;
      }
      script_ += fmt::format("!delete ({}) from {}\n", participants(before, association, *old),
                             model_.associations[association].name);
      if (old->object) unlinked.insert(*old->object);
    }
  }

  /// Given links go first, unless an ordered end makes the order of insertion count.
  std::vector<const Link*> linksToWrite(AssociationId association) const {
    std::vector<const Link*> links = objects_.links(association);
    if (given_ != nullptr && !isOrdered(association)) {
      std::ranges::stable_partition(links, [&](const Link* link) { return isGiven(association, *link); });
    }
    return links;
  }

  bool exists(const Value& value) const {
    const auto all = [&](const std::vector<Value>& values) {
      return std::ranges::all_of(values, [&](const Value& part) { return exists(part); });
    };
    if (const Identity* object = value.asObject()) return !made_.isMissing(object->id);
    if (const Collection* collection = value.asCollection()) return all(collection->elements);
    return value.asTuple() == nullptr || all(value.asTuple()->parts);
  }

  bool isReady(AssociationId association, const Link& link) const {
    const auto keysExist = [&](const std::vector<Value>& keys) {
      return std::ranges::all_of(keys, [&](const Value& key) { return exists(key); });
    };
    return (!givenOnly_ || isGiven(association, link)) &&
           std::ranges::all_of(link.ends, [&](ObjectId id) { return !made_.isMissing(id); }) &&
           std::ranges::all_of(link.qualifiers, keysExist);
  }

  void writePart() {
    writeWaitingValues();
    made_.forEachMissing([&](ObjectId id) {
      const bool isLinkObject = model_.classes[objects_[id].identity->cls].association.has_value();
      if (!isLinkObject && (!givenOnly_ || given_->contains(id))) writeObject(id, "");
    });
    // A link object may be an end of a link of any association, so one pass over them may not be enough.
    while (writeReadyLinks()) {
    }
    writeWaitingValues();
  }

  bool writeReadyLinks() {
    bool wrote = false;
    for (const AssociationId id : model_.associations.ids()) {
      Queue& queue = queues_[id];
      for (; queue.next < queue.links.size() && isReady(id, *queue.links[queue.next]); ++queue.next) {
        writeLink(id, *queue.links[queue.next]);
        wrote = true;
      }
    }
    return wrote;
  }

  template <class... Parts>
  void writeLine(const Parts&... parts) {
    ((script_ += parts), ...);
    script_ += '\n';
    requireReadable("the script", script_.size());
  }

  std::string reference(const Identity& object) const {
    return made_.is(object.id, MadeObjects::Status::GoesByName) ? object.name : referenceTo(model_, object);
  }

  void writeObject(ObjectId id, std::string_view between) {
    const Identity& object = *objects_[id].identity;
    const Class& cls = model_.classes[object.cls];
    writeLine("!new ", spelled(model_, cls.name), '(', quote(object.name), ')', between);
    made_.set(id, reference(object) == object.name ? MadeObjects::Status::GoesByName : MadeObjects::Status::There);
    for (const AttributeId attribute : cls.attributes) {
      if (!model_.attributes[attribute].derivation) writeValue(id, attribute);
    }
  }

  void writeValue(ObjectId id, AttributeId attribute) {
    const Value& value = objects_.field(id, attribute).value;
    const auto isAsGiven = [&](const Field& given) { return given.isSet || (!value.isNull() && given.value == value); };
    if (!exists(value) || (givenOnly_ && !isAsGiven(given_->field(id, attribute)))) {
      waitingValues_.emplace_back(id, attribute);
      return;
    }
    const Attribute& declared = model_.attributes[attribute];
    writeLine('!', reference(*objects_[id].identity), '.', spelled(model_, declared.name),
              " := ", literalOf(model_, value, declared.type));
  }

  void writeWaitingValues() {
    for (const auto& [id, attribute] : std::exchange(waitingValues_, {})) writeValue(id, attribute);
  }

  std::string participant(const ObjectModel& objects, AssociationId association, const Link& link,
                          std::size_t position) const {
    std::string object = reference(*objects[link.ends[position]].identity);
    const std::vector<Parameter>& qualifiers = model_.ends[model_.associations[association].ends[position]].qualifiers;
    if (position == 1 && link.place != 0) return fmt::format("{} {{{}}}", object, link.place);
    if (qualifiers.empty()) return object;
    std::vector<std::string> keys;
    keys.reserve(qualifiers.size());
    for (std::size_t index = 0; index < qualifiers.size(); ++index) {
      keys.push_back(literalOf(model_, link.qualifiers[position][index], qualifiers[index].type));
    }
    return fmt::format("{} {{{}}}", object, fmt::join(keys, ", "));
  }

  std::string participants(const ObjectModel& objects, AssociationId association, const Link& link) const {
    std::string ends;
    for (std::size_t position = 0; position < link.ends.size(); ++position)
      ends.append(position > 0 ? ", " : "").append(participant(objects, association, link, position));
    return ends;
  }

  void writeLink(AssociationId association, const Link& link) {
    const std::string ends = participants(objects_, association, link);
    if (!givenOnly_ && isGiven(association, link)) script_ += soilComment("Given, but it comes after an added link:");
    if (link.object) {
      writeObject(*link.object, fmt::format(" between ({})", ends));
    } else {
      writeLine("!insert (", ends, ") into ", model_.associations[association].name);
    }
  }

  const ObjectModel& objects_;
  const Model& model_;
  const ObjectModel* given_;
  bool givenOnly_ = false;
  MadeObjects made_;
  Table<AssociationId, Queue> queues_;
  std::vector<std::pair<ObjectId, AttributeId>> waitingValues_;
  std::string script_;
};

/// USE has no way to say these, and no need for them while every object is in the state that it began in.
std::string stateCommands(const ObjectModel& objects, const ObjectModel& before) {
  const Model& model = objects.model();
  std::string commands;
  if (std::ranges::all_of(model.classes, [](const Class& cls) { return cls.stateMachines.empty(); })) return commands;
  std::map<ClassId, std::vector<ObjectId>> changed;
  for (const ObjectId id : objects.objectsUnlike(before)) {
    if (objects.contains(id)) changed[objects[id].identity->cls].push_back(id);
  }
  for (const auto& [cls, ids] : changed) {
    for (const StateMachine* machine : model.stateMachinesOf(cls)) {
      for (const ObjectId id : ids) {
        const std::uint32_t state = objects.stateOf(id, *machine);
        if (state == before.stateOf(id, *machine)) continue;
        commands += fmt::format("state {} in {}::{}\n", referenceTo(model, *objects[id].identity), machine->name,
                                machine->states[state].name);
      }
    }
  }
  return commands;
}

}  // namespace

std::string soilScript(const ObjectModel& objects, const ObjectModel* given) {
  if (objects.model().net) return markingText(objects);
  std::string script = ScriptWriter(objects, given).write() + stateCommands(objects, ObjectModel(objects.model()));
  requireReadable("the script", script.size());
  return script;
}

std::string soilChanges(const ObjectModel& before, const ObjectModel& after) {
  if (after.model().net) return markingText(after, &before);
  return ScriptWriter(after, nullptr).writeChangesFrom(before) + stateCommands(after, before);
}

std::string soilComment(std::string_view text) {
  return "-- " + printable(text) + "\n";
}

}  // namespace specimen
