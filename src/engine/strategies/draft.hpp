#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ground/space/space.hpp"

namespace specimen {

/// A way from an object to a value: along to-one ends, then perhaps an attribute.
struct Path {
  std::vector<EndId> ends;
  std::optional<AttributeId> attribute;

  Path rest() const { return {{ends.begin() + 1, ends.end()}, attribute}; }
};

/// What a witness must have at the end of a path.
struct Trait {
  Path path;
  Value value;
};

/// A guess at a completion, built up from the given objects. It only ever adds, and quietly declines what the bounds,
/// a freeze or an upper multiplicity rule out. Nothing else about it need be valid: the solver has the last word.
class Draft {
 public:
  Draft(const Demands& demands, const Relaxation& relaxation);

  const ObjectModel& objects() const { return objects_; }
  /// Grows with every change.
  std::size_t revision() const { return revision_; }
  std::int64_t newCount(ClassId cls) const { return newCounts_[cls]; }

  /// Whether links to this end are stored and made of just two objects.
  bool canLink(EndId to) const;
  std::vector<ObjectId> partners(ObjectId object, EndId to) const;
  /// Whether the object may have one more partner at `to`.
  bool hasRoom(ObjectId object, EndId to) const;
  /// Empty where a link or value on the way is still missing.
  std::optional<Value> read(ObjectId object, const Path& path) const;
  std::vector<ObjectId> having(const Trait& trait) const;

  /// Of this class or of the first subclass that the bounds leave room for.
  std::optional<ObjectId> create(ClassId cls);
  void link(ObjectId object, EndId to, ObjectId partner);
  /// Gives the object the trait, unless it has another value there. Missing objects on the way are found or made.
  void give(ObjectId object, const Trait& trait);
  /// An object of the class that has or is given all the traits, of which there is at least one. With `owner`, it is
  /// that object's partner at the end.
  std::optional<ObjectId> witness(ClassId cls, std::span<const Trait> traits,
                                  std::optional<std::pair<ObjectId, EndId>> owner);

 private:
  struct Values {
    Domain domain;
    std::unordered_set<Value, ValueHash> listed;
  };

  void set(ObjectId object, AttributeId attribute, const Value& value);

  const Demands& demands_;
  const Relaxation& relaxation_;
  const Model& model_;
  ObjectModel objects_;
  ClassCounts allowed_;
  ClassCounts newCounts_;
  std::map<AttributeId, Values> domains_;
  Table<AttributeId, std::unordered_map<Value, std::vector<ObjectId>, ValueHash>> byValue_;
  std::size_t revision_ = 0;
};

}  // namespace specimen
