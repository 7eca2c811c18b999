#pragma once

#include <compare>
#include <set>
#include <vector>

#include "ground/space/problem.hpp"

namespace specimen {

/// What the subject of a requirement is follows each kind.
enum class Need {
  Invariant,     ///< Invariant
  Multiplicity,  ///< End
  Subsets,       ///< End
  NoCycles,
  NoSharing,
  NonEmpty,
  ClassMin,    ///< Class
  TotalMax,    ///< Class: an abstract one, whose subclasses count together
  LinkMin,     ///< Association
  LinkMax,     ///< Association
  DefinedMin,  ///< Attribute
  DefinedMax,  ///< Attribute
  SizeMin,     ///< Attribute
  ClassMax,    ///< Class
  SizeMax,     ///< Attribute
  OwnDomain,   ///< Attribute
  NumberMin,   ///< TypeKind::Integer or TypeKind::Real
  NumberMax,   ///< Likewise
  NumberStep,  ///< Likewise
  NumberSet,   ///< Likewise
  Strings,
  FrozenClass,  ///< Class
  FrozenLinks,  ///< Association
  GivenObject,  ///< Object
  GivenValue,   ///< Object; the detail is the attribute
  GivenLink,    ///< Association; the detail counts its given links
};

/// One thing that a problem asks of an object model, and so one thing that a conflict may blame.
struct Requirement {
  Need need = Need::Invariant;
  std::uint32_t subject = 0;
  std::uint32_t detail = 0;

  template <class Key>
  Key id() const {
    return Key{subject};
  }
  /// Whether the space itself is built from it, so that dropping it means a wider space.
  bool shapesSpace() const { return need >= Need::ClassMax; }
  bool isDomain() const { return need >= Need::OwnDomain && need <= Need::Strings; }
  bool isGiven() const { return need >= Need::GivenObject; }

  friend auto operator<=>(const Requirement&, const Requirement&) = default;
};

/// Ascending, wherever it is used.
using Requirements = std::vector<Requirement>;

inline Requirement numberRequirement(Need need, TypeKind type) {
  return {need, static_cast<std::uint32_t>(type)};
}

/// A problem, taken apart into its requirements.
class Demands {
 public:
  /// Throws InputError if the bounds name an object that is given with another class.
  explicit Demands(const Problem& problem);

  const Problem& problem() const { return *problem_; }
  const Model& model() const { return *problem_->model; }
  const Bounds& bounds() const { return problem_->bounds; }
  /// Ascending.
  const std::vector<Requirement>& all() const { return all_; }

  /// The attributes that objects store, as opposed to derived ones and the parts of data types.
  std::vector<AttributeId> storedAttributes() const;

  /// The given object model, with the objects, values and links that the bounds name.
  const ObjectModel& facts() const { return facts_; }
  const std::vector<Link>& givenLinks(AssociationId association) const { return givenLinks_[association]; }
  std::int64_t givenCount(ClassId cls) const { return givenCounts_[cls]; }

  bool isFrozen(ClassId cls) const { return frozen_[cls]; }
  /// Whether a freeze or a given value settles this attribute of this object, whatever the bounds say of it.
  bool isSettled(const Identity& object, AttributeId attribute) const;

 private:
  void addNamedFacts();
  void freezeDefaults();
  void listRequirements();

  const Problem* problem_;
  ObjectModel facts_;
  Table<AssociationId, std::vector<Link>> givenLinks_;
  Table<ClassId, std::int64_t> givenCounts_;
  Table<ClassId, bool> frozen_;
  std::vector<Requirement> all_;
};

/// The requirements that a search does without. A dropped max of objects is widened, not removed.
struct Relaxation {
  std::set<Requirement> dropped;
  /// How many more objects a class may have than a max that is dropped or a guess. May be empty.
  Table<ClassId, std::int64_t> extraObjects;
  /// Boolean sub-expressions that may take any truth value, each time that they are met, unless their switch in the
  /// grounder is on. The relaxation holds whatever is written in their place.
  std::set<const Expr*> loosened;

  /// Counting has shown that no object model has more objects than the guesses with `extraObjects` allow.
  bool guessesSuffice = false;
  /// Values that no bound limits are taken from finite lists. That narrows the space, and so is a guess.
  bool listsValues = false;

  bool keeps(const Requirement& requirement) const { return !dropped.contains(requirement); }
};

}  // namespace specimen
