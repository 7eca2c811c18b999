#pragma once

#include <map>

#include "engine/attempt.hpp"
#include "model/variant.hpp"

namespace specimen {

/// A state, and perhaps a call, that tells a variant from the original.
struct Witness {
  ObjectModel objects;
  std::optional<OperationId> operation;
  std::vector<Value> frame;           ///< Of the call: the receiver, the arguments and, if it is stated, the result.
  std::optional<ObjectModel> before;  ///< Set if the call leads from there to `objects`.
};

/// Whether the requirement is the constraint that the site has.
bool isOf(const Requirement& requirement, const Site& site);

/// Whether the site is a postcondition of an operation that is no query.
bool leadsToOtherState(const Model& model, const Site& site);
/// Whether the site is a postcondition that can tell an object which its call keeps from one that it replaces.
bool tracksObjects(const Model& model, const Site& site);

/// One space, grounded once for any number of variants. It requires the bounds and the structure, but no invariant.
class Miter {
 public:
  /// The relaxation drops the invariants, and the multiplicities that have variants. Throws LimitReached.
  Miter(const Demands& demands, const Relaxation& relaxation, Space space, std::size_t unrolling,
        const SearchOptions& options);
  Miter(const Miter&) = delete;
  Miter& operator=(const Miter&) = delete;
  ~Miter();

  Attempt& attempt() { return attempt_; }

  /// Where a test of the site is in order: every other multiplicity holds, and any call can be made.
  Lit admits(const Site& site);
  /// Where the variant differs from the original in such a test. Throws LimitReached.
  Unrolled<Lit> differs(const Variant& variant);
  /// Whether the site's calls can have every argument and result that the bounds allow.
  bool coversCalls(const Site& site) { return groundSiteOf(site).coversCalls; }
  /// That each constraint but the site's holds.
  std::vector<Lit> otherConstraints(const Site& site);
  /// That each part of the state is the same before and after the site's call.
  std::vector<Lit> sameness(const Site& site);
  /// Where the site's call has other arguments or another state to start from than in the last solution.
  Lit startsElsewhere(const Site& site);

  /// From the last solution, once the evaluator has checked its bounds and structure.
  Witness witness(const Site& site);

 private:
  struct TwoStates;
  /// A site with values for its variables.
  struct GroundSite {
    std::vector<Sym> frame;
    Lit isInOrder;
    bool coversCalls = true;
    Lit resultIsCutOff = never;
    std::optional<Unrolled<Sym>> original;
  };

  GroundSite& groundSiteOf(const Site& site);
  bool changesState(const Site& site) const { return leadsToOtherState(model_, site); }
  TwoStates& twoStates(const Site& site);
  Lit chooseFrame(const Site& site, GroundSite& grounded);
  Unrolled<Sym> ground(const Site& site, const Meaning& meaning, const std::vector<Sym>& frame);
  std::vector<Lit> conditionsHold(const Site& site, SiteKind kind, const std::vector<Sym>& frame);
  std::vector<Requirement> structureFor(const Site& site) const;

  const Demands& demands_;
  const Model& model_;
  const Relaxation& relaxation_;
  std::size_t unrolling_;
  const SearchOptions& options_;
  Attempt attempt_;
  Grounder grounder_;
  std::map<bool, std::unique_ptr<TwoStates>> twoStates_;  ///< By whether the states may differ.
  std::map<const Site*, GroundSite> sites_;
  std::map<Requirement, Lit> dropped_;
};

}  // namespace specimen
