#pragma once

#include <set>
#include <string>

#include "ground/behaviour/value_facts.hpp"
#include "ground/space/symbolic_model.hpp"

namespace specimen {

/// What calls may change. Classes are exact ones.
struct Footprint {
  std::set<AttributeId> attributes;
  std::set<AssociationId> associations;
  std::set<AssociationId> attachments;  ///< Those that gain links only at new objects.
  std::set<ClassId> created;
  std::set<ClassId> destroyed;
  std::set<std::pair<ClassId, std::string>> names;  ///< That statements may give to new objects.
  ValueFacts values;                                ///< Of a single contract, so `add` leaves them aside.

  void add(const Footprint& other);
};

/// Whether the user has left the number of the class's objects open.
bool hasNoLimit(const Bounds& bounds, ClassId cls);

/// The slots and candidate links that all states of a run share. A slot is a name, so it may hold one object after
/// another. The given objects keep their ids.
class Universe {
 public:
  /// Each class gets `newSlots` numbered names besides those of its given objects. Throws LimitReached.
  Universe(const Problem& problem, const Footprint& footprint, const ClassCounts& newSlots);
  /// The same slots and links for another model with the same declarations.
  Universe(const Universe& original, const Model& variant);
  Universe(const Universe&) = delete;
  Universe& operator=(const Universe&) = delete;

  const Model& model() const { return demands_.model(); }
  const Demands& demands() const { return demands_; }
  const Space& space() const { return space_; }
  /// No state within a step need meet the multiplicities.
  const Relaxation& relaxation() const { return relaxation_; }
  const Identity& identity(ObjectId slot) const { return *space_.slots[slot].identity; }
  /// Ascending, without the gaps between given objects.
  const std::vector<ObjectId>& slots() const { return slots_; }
  /// The slots that an object without a name of its own may take, in the order in which it tries them.
  const std::vector<ObjectId>& numbered(ClassId cls) const { return numbered_[cls]; }

  /// The given state.
  const Content& start() const { return start_; }
  /// The least rank that no link of the given state has.
  std::int64_t firstFreeRank() const { return firstFreeRank_; }

  /// The defined values that the bounds allow.
  Domain domainOf(AttributeId attribute) const;
  Domain domainOf(const Type& type) const;
  /// The defined values, whatever the bounds say.
  Domain allValuesOf(const Type& type) const;
  /// Whether a qualifier of the end has values that no candidate link has.
  bool hasUnlistedKeys(const End& end) const;

 private:
  Domain withAllSets(Domain domain) const;
  void listSlots();
  void fillStart(const ObjectModel& given);

  Problem problem_;  ///< Its given objects are all the slots.
  Demands demands_;
  Relaxation relaxation_;
  Space space_;
  std::vector<ObjectId> slots_;
  Table<ClassId, std::vector<ObjectId>> numbered_;
  Content start_;
  std::int64_t firstFreeRank_ = 0;
};

}  // namespace specimen
