#pragma once

#include <array>
#include <memory>

#include "ground/behaviour/contract.hpp"

namespace specimen {

/// How much a call changes, as counts of which an earlier one outweighs all later ones.
struct ChangeCost {
  enum Kind : std::size_t {
    Structure,    ///< Objects made or destroyed, and links changed between objects that stay.
    Objects,      ///< Of those, the objects.
    Values,       ///< Of the objects that stay.
    Attachments,  ///< Links of new objects.
    Kinds
  };
  std::array<std::vector<Lit>, Kinds> counted;
};

/// Whether `one` is the smaller change.
Lit costsLess(Circuit& circuit, const ChangeCost& one, const ChangeCost& other);

/// The effect of a call without a body, for the solver to choose. With none of its inputs set, nothing changes.
struct OpenEffect {
  std::shared_ptr<Snapshot> after;
  Sym result;
  /// It meets the postconditions, the state machines and Snapshot::hasForm. Elsewhere the rest means nothing.
  Lit isAllowed;
  Lit cutOff;
  ChangeCost cost;
  std::vector<Lit> soft;  ///< For plain values.

  // Where the guesses may hide effects. A deeper unrolling widens them.
  Lit isOversized;     ///< One may need a larger collection, or another qualifier value.
  Lit mayNotBeLeast;   ///< This one is allowed, but one with more new objects may be no greater a change.
  Lit mayExistBeyond;  ///< If none is allowed, one with more new objects or a longer chain of equations may be.
};

OpenEffect anyEffect(RunContext& context, Snapshot& before, OperationId operation, const Footprint& footprint,
                     std::vector<Sym> frame, std::span<const MachineMove> moves);

}  // namespace specimen
