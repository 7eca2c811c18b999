#pragma once

#include <vector>

#include "model/bounds.hpp"
#include "model/object_model.hpp"

namespace specimen {

/// What to search for: a valid object model within the bounds that extends the given one.
struct Problem {
  const Model* model = nullptr;
  Bounds bounds;
  ObjectModel given;            ///< Empty unless completing.
  std::vector<ClassId> frozen;  ///< With their subclasses.
  /// Values that an attribute may take beyond its domain, because an invariant equates it with them. May be empty.
  Table<AttributeId, std::vector<Value>> equatedValues;
  /// Their multiplicities are not required. The bounds must leave their associations without links.
  std::vector<EndId> waivedEnds;
  std::vector<Value> spareStrings;  ///< Further ones for a String domain that is widened.
};

}  // namespace specimen
