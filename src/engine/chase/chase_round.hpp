#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/control.hpp"
#include "engine/chase/draft.hpp"

namespace specimen {

/// An invariant, as the chase keeps it from round to round.
struct ChaseRule {
  const Expr* form = nullptr;  ///< Its normal form.
  Features reads;
  /// The revision of the draft for which all was done that it asks. It needs no visit until what it reads changes.
  std::optional<std::size_t> doneAt;
};

/// The witness that was chosen for each asker that would have taken any.
using ChosenWitnesses = std::map<std::vector<Value>, ObjectId>;

/// One pass over the invariants. It evaluates in the draft as it was when the round began, so that the evaluator's
/// indexes last, and leaves the objects that it makes for the next round to look into.
void chaseOnce(const Demands& demands, std::span<ChaseRule> rules, const ClassCounts& least, Draft& draft,
               ChosenWitnesses& chosen, const Control& control);

}  // namespace specimen
