#pragma once

#include "engine/prove/any_size.hpp"
#include "engine/prove/unfolder.hpp"

namespace specimen {

/// What requirements say of an open model, and what holds of it because it is finite. A requirement that cannot be
/// expressed is left out.
class OpenRequirements {
 public:
  OpenRequirements(Circuit& circuit, OpenWorld& world, OpenModel& objects, Unfolder& unfolder, const Demands& demands)
      : circuit_(circuit),
        world_(world),
        objects_(objects),
        unfolder_(unfolder),
        demands_(demands),
        model_(demands.model()) {}

  void assume(const Requirement& requirement);
  /// Of a multiplicity that needs counting, `assume` then keeps only that there is some partner.
  void ignorePartnerCounts() { countsPartners_ = false; }
  /// Each object of an association class links objects.
  void assumeLinkEnds();
  /// Some object has the least value of an attribute that is compared along links, and some the greatest. Likewise,
  /// some whole is outermost and some part innermost.
  void assumeExtremes(const ProofQuestion& question);

  // Each says whether it added anything.
  /// The links of an association are as many from either end. That matters once all objects of a class are counted.
  bool assumeDoubleCounting();
  /// There are such extremes among the objects that witness the question, too. That is induction.
  bool assumeExtremeWitnesses();

 private:
  using Member = OpenWorld::Member;
  using Rank = std::function<Guarded<TermId>(const Member&)>;

  Lit literalOf(const Requirement& requirement);
  Lit multiplicityHolds(EndId to);
  Lit isBetween(TermId count, std::int64_t least, std::optional<std::int64_t> most);
  TermId linkCount(EndId from);
  Rank rankBy(AttributeId attribute);
  void assumeExtremesOf(const Elements& objects, const Rank& rank);

  Circuit& circuit_;
  OpenWorld& world_;
  OpenModel& objects_;
  Unfolder& unfolder_;
  const Demands& demands_;
  const Model& model_;
  std::set<AssociationId> counted_;
  std::set<AttributeId> ranking_;
  bool countsPartners_ = true;
};

}  // namespace specimen
