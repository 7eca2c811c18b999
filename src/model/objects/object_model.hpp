#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/compact_vector.hpp"
#include "model/model.hpp"
#include "model/objects/fields.hpp"
#include "model/objects/shared_table.hpp"

namespace specimen {

struct Object {
  ObjectRef identity;
  Fields fields;  ///< Those of derived attributes stay unset.
  Span origin;
};

struct Link {
  CompactVector<ObjectId> ends;
  std::vector<std::vector<Value>> qualifiers;  ///< One list an end, or empty if the association has no qualifiers.
  std::optional<ObjectId> object;              ///< Set for an association class.
  Span origin;
  /// The number of like links before it, where they may repeat. It tells the link apart, as its ends do.
  std::uint32_t repeat = 0;
  /// The object at the second end has its links in the order of their places, and then of their insertion.
  std::int64_t place = 0;
};

/// Whether they differ in nothing but their origins.
bool isSameLink(const Link& one, const Link& other);

/// To erase `removed` and then insert `added`, in that order, turns one state's links of an association into another's.
struct LinkChanges {
  std::vector<const Link*> removed;
  std::vector<const Link*> added;
};

/// Objects and links. Ids are never reused, so they may have gaps. Copies share what neither has changed, so a copy
/// takes constant time, and two that have a common origin are compared in the time that their changes took.
class ObjectModel {
 public:
  /// The model must outlive this.
  explicit ObjectModel(const Model& model);

  const Model& model() const { return *model_; }

  /// Adds an object with all attributes unset, under the next id. The name must be free.
  ObjectRef create(ClassId cls, std::string name, Span origin = {});
  /// The same under a given identity, whose id must be at least `idLimit()`.
  void adopt(ObjectRef identity, Span origin = {});
  /// Removes the object, its links and their link objects. Attributes forget them, as `withoutDestroyed` does.
  void destroy(ObjectId id) { destroyAll({id}); }
  /// The same for each of them that exists.
  void destroyAll(std::vector<ObjectId> doomed);
  void set(ObjectId id, AttributeId attribute, Value value, Span origin = {});
  /// The link must not be there yet.
  void insert(AssociationId association, Link link);
  /// Removes the last link with the same ends and qualifiers, and its link object.
  void erase(AssociationId association, const Link& link);
  void setState(ObjectId id, const StateMachine& machine, std::uint32_t state);

  bool contains(ObjectId id) const { return entryOf(id) != nullptr; }
  std::size_t size() const { return size_; }
  /// One past the largest id ever used.
  std::uint32_t idLimit() const { return objects_.nextId().index; }
  const Object& operator[](ObjectId id) const {
    const ObjectEntry* entry = entryOf(id);
    if (entry == nullptr) failForMissingObject();
    return entry->object;
  }
  Field field(ObjectId id, AttributeId attribute) const {
    const Object& object = (*this)[id];
    return object.fields[fieldIndex(object, attribute)];
  }
  std::uint32_t stateOf(ObjectId id, const StateMachine& machine) const;
  /// The value with each object that is no longer here left out of its collection, or else replaced by null.
  Value withoutDestroyed(const Value& value) const;
  /// Null if there is no such object.
  ObjectRef find(std::string_view name) const;
  /// Ascending.
  std::vector<ObjectId> objects() const;
  /// Those of exactly this class, ascending.
  std::vector<ObjectId> objectsOf(ClassId cls) const;
  std::size_t countOf(ClassId cls) const { return byClass_[cls].size(); }

  /// The stored links in the order of insertion, which is the order of ordered ends. Valid until the next change.
  std::vector<const Link*> links(AssociationId association) const;
  /// Those of them that have this object at this end, in the order in which it has them.
  std::vector<const Link*> linksAt(EndId end, ObjectId id) const;

  // The same two without a list. `visit` takes a `const Link&`, and must not change the object model.
  template <class Visit>
  void forEachLink(AssociationId association, const Visit& visit) const {
    forEachIn(byAssociation_[association], visit);
  }
  template <class Visit>
  void forEachLinkAt(EndId end, ObjectId id, const Visit& visit) const {
    if (!hasPlaces_ || model_->ends[end].position != 1) return forEachInsertedAt(end, id, visit);
    for (const Link* link : linksAt(end, id)) visit(*link);
  }
  std::size_t countOf(AssociationId association) const { return byAssociation_[association].size(); }
  std::size_t countAt(EndId end, ObjectId id) const;

  /// The link with the same ends, qualifiers and `repeat`, or nullptr.
  const Link* findLink(AssociationId association, const Link& link) const;
  /// Those with the same ends and qualifiers.
  std::uint32_t countLinks(AssociationId association, Link link) const;
  /// The link that an object of an association class stands for.
  const Link* linkOf(ObjectId id) const;

  /// The ids, of either state, under which the two may have different objects, values or states; ascending.
  std::vector<ObjectId> objectsUnlike(const ObjectModel& other) const { return objects_.unshared(other.objects_); }
  /// Of the associations whose links may differ. The links that go are those of `before`.
  std::map<AssociationId, LinkChanges> linkChangesSince(const ObjectModel& before) const;

 private:
  using Position = Id<struct PositionTag>;
  using Holder = std::pair<ObjectId, AttributeId>;
  using LinkId = Id<struct LinkTag>;

  /// Keeps its order and removes in amortised constant time: the ids of what is gone stay until they are half of all.
  template <class Key>
  struct Roll {
    SharedTable<Position, Key> ids;
    std::size_t gone = 0;

    std::size_t size() const { return ids.size() - gone; }
  };

  struct Incidence {
    EndId end;
    LinkId link;
  };

  /// What most objects do not have.
  struct Extras {
    /// The ends at which the object has had too many links for a plain list, which each change would copy.
    std::vector<std::pair<EndId, Roll<LinkId>>> crowdedEnds;
    std::optional<LinkId> ownLink;
    SharedTable<Position, Holder> holders;  ///< The fields that have held the object.
    std::vector<std::pair<const StateMachine*, std::uint32_t>> states;
  };

  struct ObjectEntry {
    Object object;                   ///< Without an identity where there is no object.
    CompactVector<Incidence> links;  ///< Those at the ends that are not crowded, in the order of insertion.
    std::shared_ptr<Extras> extras;

    /// Nullptr unless the end is crowded.
    const Roll<LinkId>* crowdAt(EndId end) const;
    Roll<LinkId>& editCrowdAt(EndId end);
    std::size_t countAt(EndId end) const;
    Extras& editExtras();
  };

  struct LinkEntry {
    Link link;  ///< Without ends once it is erased.
    AssociationId association;
  };

  const ObjectEntry* entryOf(ObjectId id) const {
    if (id >= objects_.nextId()) return nullptr;
    const ObjectEntry& entry = objects_[id];
    return entry.object.identity ? &entry : nullptr;
  }
  bool contains(LinkId id) const { return id < links_.nextId() && !links_[id].link.ends.empty(); }

  template <class Visit>
  void forEachIn(const Roll<LinkId>& roll, const Visit& visit) const {
    roll.ids.forEach([&](LinkId id) {
      if (const Link& link = links_[id].link; !link.ends.empty()) visit(link);
    });
  }

  template <class Visit>
  void forEachInsertedAt(EndId end, ObjectId id, const Visit& visit) const {
    const ObjectEntry* entry = entryOf(id);
    if (entry == nullptr) return;
    if (const Roll<LinkId>* crowd = entry->extras ? entry->crowdAt(end) : nullptr) return forEachIn(*crowd, visit);
    for (const Incidence& each : entry->links) {
      if (each.end == end) visit(links_[each.link].link);
    }
  }

  [[noreturn]] static void failForMissingObject();
  std::size_t fieldIndex(const Object& object, AttributeId attribute) const;
  template <class Key>
  void noteRemoval(Roll<Key>& roll);
  void noteHolder(Holder holder, const Value& before, const Value& after);
  /// Returns whether the end is crowded now.
  bool attach(EndId end, ObjectId id, LinkId link);
  void detach(EndId end, ObjectId id, LinkId link);
  bool isCrowdedAtAllEnds(LinkId id) const;
  void addToIndex(LinkId id);
  std::optional<LinkId> findLinkId(AssociationId association, const Link& link) const;
  /// Adds the link's object, if it has one, to `doomed`.
  void remove(LinkId id, std::vector<ObjectId>& doomed);

  const Model* model_;
  SharedTable<ObjectId, ObjectEntry> objects_;
  SharedTable<LinkId, LinkEntry> links_;
  SharedTable<ClassId, Roll<ObjectId>> byClass_;
  SharedTable<AssociationId, Roll<LinkId>> byAssociation_;
  SharedIndex<ObjectId> byName_;
  SharedIndex<LinkId> byHash_;  ///< The links whose ends are all crowded. Any other is in a short list.
  std::size_t size_ = 0;
  bool hasPlaces_ = false;
};

}  // namespace specimen
