#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/features.hpp"
#include "ground/space/space.hpp"

namespace specimen {

/// A way from an object to a value: along to-one ends, then perhaps an attribute.
struct Path {
  std::vector<EndId> ends;
  std::optional<AttributeId> attribute;
  /// The ends that an object may have in place of the first, as a member of a family has one of several roles.
  std::vector<EndId> rivals;

  Path rest() const { return {{ends.begin() + 1, ends.end()}, attribute}; }
};

/// What a witness must have at the end of a path.
struct Trait {
  Path path;
  Value value;
};

/// An object, and the end at which it has a partner.
struct Owner {
  ObjectId object;
  EndId end;
};

/// The exact classes that an object may have, the best first.
using Kinds = std::vector<ClassId>;
/// The class itself, and then its subclasses, as far as they have objects.
Kinds kindsOf(const Model& model, ClassId cls);

/// A guess at a completion, built up from the given objects. It takes nothing away, and quietly declines what the
/// bounds, a freeze or an upper multiplicity rule out. Nothing else about it need be valid.
class Draft {
 public:
  Draft(const Demands& demands, const Relaxation& relaxation);

  const ObjectModel& objects() const { return objects_; }
  /// Grows with every change.
  std::size_t revision() const { return revision_; }
  /// The revision that the last change to any of them made.
  std::size_t lastChangeTo(const Features& features) const;
  std::int64_t newCount(ClassId cls) const { return newCounts_[cls]; }
  /// The objects that are still to get a value of the attribute.
  const std::vector<ObjectId>& blanks(AttributeId attribute);
  const Domain& domain(AttributeId attribute);

  /// Whether links to this end are stored and made of just two objects.
  bool canLink(EndId to) const;
  std::vector<ObjectId> partners(ObjectId object, EndId to) const;
  /// Whether the object may have one more partner at `to`.
  bool hasRoom(ObjectId object, EndId to) const;
  /// Empty where a link or value on the way is still missing.
  std::optional<Value> read(ObjectId object, const Path& path) const;
  std::vector<ObjectId> having(const Trait& trait) const;
  bool isTaken(AttributeId attribute, const Value& value) const { return fields_[attribute].holders.contains(value); }

  /// Of the first kind that the bounds leave room for.
  std::optional<ObjectId> create(const Kinds& kinds);
  void link(ObjectId object, EndId to, ObjectId partner);
  /// Gives the object the trait, unless it has another value there. Missing objects on the way are found or made.
  void give(ObjectId object, const Trait& trait);
  /// Sees to it that `count` objects of these kinds have all the traits, of which there is at least one, and gives the
  /// last. With `owner`, they are that object's partners.
  std::optional<ObjectId> witness(const Kinds& kinds, std::span<const Trait> traits, std::optional<Owner> owner,
                                  std::size_t count = 1);

  /// The other classes that a new object could have been made of, and has not had yet.
  std::span<const ClassId> untriedKinds(ObjectId object) const;
  /// Gives objects one of their untried kinds each, unless that is too many for a class. It copies the whole draft.
  void reclassify(const std::map<ObjectId, ClassId>& classes);

 private:
  /// What the draft knows of one attribute.
  struct Fields {
    std::unordered_map<Value, std::vector<ObjectId>, ValueHash> holders;
    std::vector<ObjectId> blanks;  ///< Some may have got a value since.
    std::size_t blankCount = 0;
    std::size_t lastChange = 0;
  };
  /// A domain with its listed values taken out, so that they are found quickly.
  struct Values {
    Domain all;
    Domain unlisted;
    std::unordered_set<Value, ValueHash> listed;
  };

  void startFromFacts();
  void index(ObjectId object);
  ObjectId add(ClassId cls);
  const Values& valuesOf(AttributeId attribute);
  void set(ObjectId object, AttributeId attribute, const Value& value);
  bool hasPartner(ObjectId object, EndId to) const { return objects_.countAt(model_.opposite(to), object) > 0; }
  bool mayJoin(ObjectId object, EndId to) const;
  bool mayHave(ObjectId object, const Trait& trait) const;
  std::vector<ObjectId> candidatesFor(std::span<const Trait> traits);

  const Demands& demands_;
  const Relaxation& relaxation_;
  const Model& model_;
  ObjectModel objects_;
  ClassCounts allowed_;
  ClassCounts newCounts_;
  ClassCounts lastNumbers_;  ///< In the names of new objects.
  std::map<AttributeId, Values> values_;
  Table<AttributeId, Fields> fields_;
  std::unordered_map<std::uint32_t, Kinds> untried_;  ///< By object.
  Table<ClassId, std::size_t> lastCreation_;
  Table<AssociationId, std::size_t> lastLink_;
  std::size_t revision_ = 0;
};

}  // namespace specimen
