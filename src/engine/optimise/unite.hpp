#pragma once

#include <functional>
#include <set>

#include "model/objects/object_model.hpp"

/// Making one object model of several. Only the evaluator can tell whether the result is valid.
namespace specimen {

/// Both side by side. The part's objects get free names. Its strings and numbers in the `keys` are replaced by others
/// if the whole has them in any of these, and equal ones stay equal.
ObjectModel united(ObjectModel whole, const ObjectModel& part, const std::set<AttributeId>& keys);

/// Gives a link to as many as it can of the associations that have none, such that the objects stay valid.
void addOptionalLinks(ObjectModel& objects, const std::function<bool(const ObjectModel&)>& isValid);

}  // namespace specimen
