#pragma once

#include <vector>

#include "model/objects/object_model.hpp"

namespace specimen {

/// What a completion has beyond the object model that it was given.
struct Additions {
  struct Filled {
    ObjectId object;
    AttributeId attribute;
  };

  std::vector<ObjectId> objects;
  std::vector<Filled> values;  ///< Attributes of given objects that were unset and are now defined.
  std::size_t links = 0;
};

Additions additionsTo(const ObjectModel& given, const ObjectModel& completed);

}  // namespace specimen
