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

}  // namespace specimen
