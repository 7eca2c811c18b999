#pragma once

#include <optional>
#include <string>

#include "model/objects/object_model.hpp"

namespace specimen {

struct StateDifference {
  std::string subject;  ///< Such as "s1.load" or "the place of s1".
  std::string expected;
  std::string actual;
};

/// Whether the values are equal, where objects are told by their names.
bool equalByName(const Value& one, const Value& other);

/// The first way in which two states of one model differ, where objects are told by their names. If both were made
/// from `origin`, it looks only at what they have changed.
std::optional<StateDifference> firstDifference(const ObjectModel& expected, const ObjectModel& actual,
                                               const ObjectModel& origin);

}  // namespace specimen
