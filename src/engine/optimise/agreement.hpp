#pragma once

#include <vector>

#include "engine/attempt.hpp"
#include "ground/space/symbolic_model.hpp"

namespace specimen {

enum class Aspect {
  Present,   ///< Class: an object exists.
  Absent,    ///< Class: an object does not.
  Value,     ///< Attribute
  Linked,    ///< Association: a link exists.
  Unlinked,  ///< Association: a link does not.
  Order,     ///< Association: two links of an ordered end follow each other.
};

/// One respect in which a symbolic model may be like a concrete one.
struct Agreement {
  Aspect aspect = Aspect::Present;
  std::uint32_t subject = 0;  ///< What it is follows each aspect.
  ObjectId object;            ///< Whose existence or value it is about.
  Lit holds;
};

/// All hold exactly where the symbolic model is `reference`, which must be of the same space.
std::vector<Agreement> agreementsTo(Circuit& circuit, const SymbolicModel& objects, const ObjectModel& reference);

Lit isExactly(Circuit& circuit, const SymbolicModel& objects, const ObjectModel& reference);

/// Holds where the object model is the one of the attempt's solution, name for name.
Lit isCurrentModel(Attempt& attempt);
/// Holds where the terms have these values and are not cut off.
Lit hasValues(Attempt& attempt, std::span<const Term> terms, std::span<const Value> values);

/// The ends at whose objects the order of the association's links shows.
std::vector<EndId> endsThatSeeOrder(const Model& model, AssociationId association);

}  // namespace specimen
