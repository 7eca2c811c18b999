#pragma once

#include <string>
#include <vector>

#include "model/objects/object_model.hpp"

/// Object models in words, for a reader rather than a script.
namespace specimen {

/// A line for each object, with its values, and one for each association with links.
std::vector<std::string> outline(const ObjectModel& objects);

/// What `other` has that `one` lacks, and the reverse, a line each. An id means the same object in both.
std::vector<std::string> changesBetween(const ObjectModel& one, const ObjectModel& other);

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
