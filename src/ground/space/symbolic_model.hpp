#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "ground/space/space.hpp"
#include "ground/values/sym.hpp"

namespace specimen {

struct SymbolicLink {
  const Link* link = nullptr;
  Lit guard;
  /// Empty, or the link's rank. Links are inserted by rank, and those of equal rank as they are listed.
  std::vector<Sym> keys;
  /// Set if the second end has an order of its own. It counts before the link's `place`, and then the rank does.
  std::optional<Sym> placeShift;

  /// Those by which the object at the end with this position orders its links.
  std::vector<Sym> keysAt(std::uint32_t position) const;
};

/// What a symbolic model says of each slot and candidate link of its space.
struct Content {
  Table<ObjectId, Lit> exists;
  Table<ObjectId, std::vector<Sym>> fields;               ///< Parallel to the class's attributes.
  Table<AssociationId, std::vector<SymbolicLink>> links;  ///< Parallel to the candidates.
  /// The index of a state for each of the class's state machines. May be empty: then no object has moved.
  Table<ObjectId, std::vector<Sym>> machineStates;
};

/// Every object model of a space at once: each assignment that satisfies `wellFormed` is one of them.
class SymbolicModel {
 public:
  /// A collection whose size is a guess has `growth` times as much room, and a link that may repeat is there so often.
  SymbolicModel(Circuit& circuit, const Demands& demands, Space space, std::int64_t growth = 1);
  /// Only those that `content` can be, which may be any function of the circuit's inputs.
  SymbolicModel(Circuit& circuit, const Demands& demands, Space space, const Content& content);
  SymbolicModel(const SymbolicModel&) = delete;
  SymbolicModel& operator=(const SymbolicModel&) = delete;

  const Demands& demands() const { return demands_; }
  const Model& model() const { return demands_.model(); }
  const Space& space() const { return space_; }
  Lit wellFormed() const { return wellFormed_; }
  Content content() const { return {exists_, fields_, links_, machineStates_}; }

  Lit exists(ObjectId object) const { return exists_[object]; }
  const Sym& self(ObjectId object) const { return selves_[object]; }
  /// Those of exactly this class, guarded by their existence.
  const std::vector<Item>& instances(ClassId cls) const { return instances_[cls]; }
  /// The same with those of its subclasses.
  std::vector<Item> allInstances(ClassId cls) const;
  /// Of a stored attribute.
  const Sym& field(ObjectId object, AttributeId attribute) const;
  /// Where the field may have a value that the space lacks, so that what reads it is cut off.
  Lit exceedsDomain(ObjectId object, AttributeId attribute) const;
  /// The same for the links of an association, which may repeat more often than the space has them.
  Lit exceedsRepeats(AssociationId association) const { return exceedsRepeats_[association]; }
  /// The index of the object's state in the machine at this place of `stateMachinesOf`.
  Sym machineState(ObjectId object, std::size_t machine) const;

  /// The stored links, parallel to the space's candidates.
  const std::vector<SymbolicLink>& links(AssociationId association) const { return links_[association]; }
  std::span<const SymbolicLink* const> linksAt(EndId end, ObjectId object) const;
  /// The links that an object of an association class may stand for.
  std::span<const SymbolicLink* const> linksOf(ObjectId object) const;
  /// Whether `one` comes before `other`, which is of the same association, at the end with this position. At the first,
  /// that is the order of insertion.
  static Lit isEarlier(Circuit& circuit, const SymbolicLink& one, const SymbolicLink& other,
                       std::uint32_t position = 0);
  /// Where the second end has an order of its own: that the given links which count follow each other there as given.
  std::vector<Lit> placesAsGiven(Circuit& circuit, AssociationId association,
                                 const std::function<bool(const Link&)>& counts) const;

  ObjectModel decode(const Assignment& assignment) const;

 private:
  using LinkIndex = std::unordered_map<std::uint32_t, std::vector<const SymbolicLink*>>;

  SymbolicModel(const Demands& demands, Space space);

  void addObjects(Circuit& circuit);
  void addObject(const ObjectRef& identity, Lit exists);
  void addFields(Circuit& circuit, std::int64_t growth, std::vector<Lit>& constraints);
  void addRepeats(Circuit& circuit, AssociationId association, std::int64_t growth);
  void addLinks(Circuit& circuit, AssociationId association);
  /// Sets `wellFormed_`, given what the fields need for it.
  void finish(Circuit& circuit, std::vector<Lit> constraints);
  void indexLinks(Circuit& circuit, AssociationId association, std::vector<Lit>& constraints);
  void constrainLinkObjects(Circuit& circuit, std::vector<Lit>& constraints) const;

  const Demands& demands_;
  Space space_;
  Table<ObjectId, Lit> exists_;
  Table<ObjectId, Sym> selves_;
  Table<ClassId, std::vector<Item>> instances_;
  Table<ObjectId, std::vector<Sym>> fields_;
  Table<AssociationId, std::vector<SymbolicLink>> links_;
  Table<ObjectId, std::vector<Sym>> machineStates_;
  Table<EndId, LinkIndex> byEnd_;
  LinkIndex byLinkObject_;
  Lit wellFormed_;
  Lit exceedsDomains_;
  Table<AssociationId, Lit> exceedsRepeats_;
};

/// The object of an item that `instances` lists.
inline const Identity& identityOf(const Item& instance) {
  return *instance.value.constant()->asObject();
}

}  // namespace specimen
