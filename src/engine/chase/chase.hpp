#pragma once

#include "engine/chase/chase_round.hpp"

namespace specimen {

/// Reads the invariants as instructions: where one asks for a witness, an equal value or a link, the draft gets it.
class Chase {
 public:
  /// `least` is a guess at the numbers of new objects.
  Chase(const Demands& demands, const Relaxation& relaxation, ClassCounts least, const Control& control);

  Draft& draft() { return draft_; }
  /// The guess, corrected for what the draft has.
  const ClassCounts& least() const { return least_; }

  /// Follows the invariants, adds mandatory partners and the objects that the guess counts on, and goes round again
  /// until nothing changes. It may be run again after a change to the draft.
  void run();

 private:
  void addOwnPartners();
  void addCountedObjects();
  void recount();

  const Demands& demands_;
  const Relaxation& relaxation_;
  const Model& model_;
  ClassCounts least_;
  const Control& control_;
  Draft draft_;
  std::vector<ChaseRule> rules_;
  ChosenWitnesses chosen_;
  int rounds_ = 0;
};

}  // namespace specimen
