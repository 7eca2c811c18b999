#pragma once

#include <map>

#include "engine/prove/elements.hpp"
#include "engine/prove/open_world.hpp"
#include "ground/space/domain.hpp"
#include "normal/model_shapes.hpp"

namespace specimen {

/// An object model of any size that meets some requirements, seen through its named objects. Values and links get
/// their unknowns when they are first read. Each class is the pool of its number.
class OpenModel {
 public:
  using Member = OpenWorld::Member;

  /// A class for which another stands in has no objects.
  OpenModel(Circuit& circuit, OpenWorld& world, const Demands& demands, const Requirements& kept,
            const Table<ClassId, ClassId>& standIns);

  const Demands& demands() const { return demands_; }
  const Model& model() const { return model_; }
  bool keeps(const Requirement& requirement) const;
  /// Null if the case is no object.
  const Member* objectIn(const Case& each) const;
  const Member& objectOf(const Sym& constant) const { return *objectIn(constant.cases().front()); }

  /// OCL's `=`, for values that are no collections.
  Lit equal(const Sym& left, const Sym& right);
  /// A value of the given object model, or a literal.
  Operand operandOf(const Value& value);

  /// The objects of a class and its subclasses that the predicate admits.
  Elements instances(ClassId cls, const OpenWorld::Predicate& admits = {});
  Elements integersBetween(TermId first, TermId last);
  Operand field(const Member& object, AttributeId attribute);
  /// Any value of the type. Where it `mayFail`, it may also be null or invalid.
  Operand anyValue(const Type& type, bool mayFail, bool isProbe);

  // open_links.cpp
  /// Whether each pair of objects has at most one link, which is stored.
  bool hasPlainLinks(AssociationId association) const;
  /// Whether a stored link has these objects at these two of its ends.
  Lit linked(EndId from, const Member& source, EndId to, const Member& target);
  /// By plain links: the partner, or null if there is none or several. `hasSeveral` says the latter in full.
  Sym onlyPartner(EndId from, EndId to, const Member& source, std::function<Lit()> hasSeveral);
  Sym linkEnd(const Member& linkObject, EndId end);
  /// Grows from a whole to its parts.
  TermId rankOf(const Member& object);

 private:
  /// Fills `beyondBounds_`, and gives the objects that have those values.
  std::set<ObjectId> noteValuesBeyondBounds();
  void addGivenObjects();
  Domain domainFor(AttributeId attribute) const;
  Sym anyObject(ClassId cls, bool isProbe);
  Sym anyScalar(const Domain& domain, Lit isUsed);
  Elements anyElements(const Type& type, const Domain& element, bool mayHoldNull);
  Operand newField(const Member& object, AttributeId attribute);

  // open_links.cpp
  bool hasOnePartner(EndId to) const;
  Lit newLink(AssociationId association, const Member& first, const Member& second);
  void constrainLink(AssociationId association, const Member& first, const Member& second, Lit link);

  Circuit& circuit_;
  OpenWorld& world_;
  const Demands& demands_;
  const Model& model_;
  const Requirements& kept_;
  OpenWorld::Pool integers_ = 0;
  std::map<ObjectId, const Member*> given_;
  std::map<std::uint32_t, ObjectId> givenAs_;
  std::set<AttributeId> beyondBounds_;  ///< Those of which a given value breaks a bound that is kept.
  std::map<std::pair<std::uint32_t, AttributeId>, Operand> fields_;
  std::map<std::tuple<EndId, std::uint32_t, EndId, std::uint32_t>, Lit> links_;
  std::map<std::pair<EndId, std::uint32_t>, Sym> partners_;
  std::map<std::pair<EndId, std::uint32_t>, Lit> hasSeveral_;  ///< For each of those; never, if it is missing.
  std::map<std::pair<EndId, std::uint32_t>, Sym> linkEnds_;
  std::map<std::pair<EndId, std::uint32_t>, Lit> hasPartner_;               ///< Among the links that have been read.
  std::multimap<std::uint32_t, std::pair<AssociationId, Lit>> composites_;  ///< By part.
  std::map<std::uint32_t, TermId> ranks_;
};

/// Whether a Sym can hold its values without hiding an object or a collection.
bool isScalarType(const Model& model, const Type& type);

}  // namespace specimen
