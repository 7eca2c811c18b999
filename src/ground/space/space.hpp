#pragma once

#include <limits>
#include <vector>

#include "ground/space/domain.hpp"
#include "ground/values/sym.hpp"

namespace specimen {

using ClassCounts = Table<ClassId, std::int64_t>;

/// A place for an object. Given objects keep their ids, and new slots follow them.
struct ObjectSlot {
  ObjectRef identity;  ///< Null where the given object model has a gap.
  bool mustExist = false;
  /// Parallel to the class's attributes; null for a derived one. A domain of one value is a constant.
  std::vector<Shared<Domain>> fields;
};

Shared<Domain>& fieldOf(const Model& model, ObjectSlot& slot, AttributeId attribute);

struct CandidateLink {
  Link link;
  bool mustExist = false;
};

struct LinkSpace {
  std::vector<CandidateLink> candidates;  ///< The given links come first, in their order.
  bool orderIsOpen = false;               ///< If not, ordered ends follow the list.
};

/// The object models that one grounding ranges over. The new slots of a class fill up in order.
struct Space {
  Table<ObjectId, ObjectSlot> slots;
  Table<ClassId, std::vector<ObjectId>> newSlots;
  Table<AssociationId, LinkSpace> links;
  /// Whether any two new slots of a class have the same domains and candidate links.
  bool isUniform = true;
  /// Whether it rests on no guess: nothing was left out but objects past the counts that it was built for, and each
  /// class has a max.
  bool isComplete = true;
};

/// How many new objects each class must have, and how many it may have.
ClassCounts newObjectsNeeded(const Demands& demands, const Relaxation& relaxation);
ClassCounts newObjectsAllowed(const Demands& demands, const Relaxation& relaxation);

/// Whether the class may have more objects than `newObjectsAllowed` says, since nobody has bounded it.
bool isGuessed(const Demands& demands, const Relaxation& relaxation, ClassId cls);
bool hasGuessedClass(const Demands& demands, const Relaxation& relaxation);
/// With room for so many new objects in each class whose max is a guess.
Relaxation withRoom(const Demands& demands, Relaxation relaxation, const ClassCounts& newObjects);

/// Whether only frozen classes have objects at this link's ends.
bool isAmongFrozen(const Demands& demands, const Space& space, const Link& link);

/// Starts from the slots and the given links, and takes offers of further links. Throws LimitReached.
class SpaceBuilder {
 public:
  /// `qualifierChoices` caps the values tried for each qualifier.
  SpaceBuilder(const Demands& demands, const Relaxation& relaxation, const ClassCounts& newObjects,
               std::size_t qualifierChoices = std::numeric_limits<std::size_t>::max());

  Space& space() { return space_; }
  /// The slots that can take another link: a column for each end and, for an association class, one of link objects.
  std::vector<std::vector<ObjectId>> openColumns(AssociationId association) const;

  /// Adds candidates for one object of each column under all qualifier values, unless a given fact or a freeze rules
  /// them out.
  void offer(AssociationId association, const std::vector<ObjectId>& objects);
  void offerAll(AssociationId association);

 private:
  using QualifierLists = std::vector<std::vector<std::vector<Value>>>;

  void addGivenSlots();
  void addNewSlots(const ClassCounts& newObjects);
  Shared<Domain> openDomain(AttributeId attribute);
  Shared<Domain> givenDomain(const Identity& object, AttributeId attribute);
  QualifierLists qualifierListsOf(AssociationId association, std::size_t choices);
  std::vector<ObjectId> openAt(EndId end) const;
  std::vector<ObjectId> openLinkObjects(AssociationId association) const;
  std::int64_t keptLinksAt(EndId end, ObjectId object) const;

  const Demands& demands_;
  const Relaxation& relaxation_;
  IsDropped isDropped_;
  Space space_;
  Table<AttributeId, Shared<Domain>> openDomains_;
  Table<AssociationId, QualifierLists> qualifierLists_;
  std::set<std::pair<AssociationId, const Link*>> droppedLinks_;
  std::size_t candidateCount_ = 0;
  std::size_t listedStrings_ = 0;  ///< Enough for a key.
};

}  // namespace specimen
