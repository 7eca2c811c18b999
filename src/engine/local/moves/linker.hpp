#pragma once

#include "engine/local/context.hpp"

namespace specimen {

/// Changes links and objects so that what no rule watches stays true: upper multiplicities, one whole for each part, no
/// cycles of parts, no repeated links, and all that is given or frozen. A function that returns false may have made
/// changes, which the caller must take back.
class Linker {
 public:
  explicit Linker(LocalContext& context);

  /// Adds a link where there is room for it, and otherwise changes nothing.
  bool add(AssociationId association, const LinkEnds& ends, std::optional<ObjectId> linkObject = std::nullopt);
  /// Links the two, in the place of other links if need be. With `isKept`, no later move of the chain undoes it.
  bool connect(EndId from, ObjectId source, EndId to, ObjectId target, bool isKept);
  /// Puts another object at one end of a link.
  bool repoint(LinkId link, EndId end, ObjectId object, bool isKept);
  bool drop(LinkId link);

  /// An object of the class or a subclass, with its values, if the census has room for one.
  std::optional<ObjectId> create(ClassId cls);
  bool destroy(ObjectId object);

  /// The most links that an object may have at this end.
  std::int64_t capacityAt(EndId end) const { return capacities_[end]; }
  /// The fewest that it needs.
  std::int64_t needAt(EndId end) const { return needs_[end]; }
  bool admits(EndId end, ObjectId object) const { return admitted_[end][state_.classOf(object)]; }
  /// Whether a link of another composition keeps the object from being a part in this one.
  bool hasOtherWhole(AssociationId association, ObjectId part) const;
  /// The end at which the earlier object stands, if the association may link objects of one class. Links that all point
  /// back to earlier objects form no cycle, and trees of them are shallow.
  std::optional<EndId> earlierEndOf(AssociationId association) const { return earlierEnds_[association]; }

 private:
  void readLimits(AssociationId association);
  bool insert(AssociationId association, const LinkEnds& ends, std::optional<ObjectId> linkObject, bool isKept);
  bool isPossible(AssociationId association, const LinkEnds& ends) const;
  bool hasRoom(AssociationId association, const LinkEnds& ends) const;
  bool wouldCloseCycle(ObjectId whole, ObjectId part) const;
  std::optional<WorkingState::Qualifiers> freeQualifiers(AssociationId association, const LinkEnds& ends) const;
  /// Gives the partner that has lost a link, if the object was full at that end.
  bool makeRoom(EndId end, ObjectId object, std::optional<ObjectId>& orphan);
  bool erase(LinkId link);
  Tabu tabuOn(Tabu::Kind kind, AssociationId association, const LinkEnds& ends) const;
  bool isTabu(Tabu::Kind kind, AssociationId association, const LinkEnds& ends) const;
  ObjectId createExactly(ClassId cls);

  LocalContext& context_;
  const Model& model_;
  WorkingState& state_;
  Table<EndId, std::int64_t> capacities_;
  Table<EndId, std::int64_t> needs_;
  Table<EndId, Table<ClassId, bool>> admitted_;
  Table<AssociationId, std::optional<EndId>> earlierEnds_;
  Table<AssociationId, std::vector<AssociationId>> rivals_;
  Table<AssociationId, std::vector<EndId>> rivalPartEnds_;  ///< Of the compositions that may not share its parts.
  Table<ClassId, std::vector<EndId>> partEnds_;             ///< Of all part-whole associations that must be acyclic.
  Table<AssociationId, bool> isAcyclic_;
};

}  // namespace specimen
