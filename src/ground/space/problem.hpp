#pragma once

#include <set>
#include <vector>

#include "model/bounds.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

/// What to search for: a valid object model within the bounds that extends the given one.
struct Problem {
  const Model* model = nullptr;
  Bounds bounds;
  ObjectModel given;            ///< Empty unless completing.
  std::vector<ClassId> frozen;  ///< With their subclasses.
  /// Invariants compute these from other strings, so the bounds on all Strings do not bind them.
  std::set<AttributeId> computedStrings;
  /// Their multiplicities are not required. The bounds must leave their associations without links.
  std::vector<EndId> waivedEnds;
};

}  // namespace specimen
