#pragma once

#include <functional>
#include <vector>

#include "model/objects/object_model.hpp"

/// The basic values that attributes hold, at any depth of collections.
namespace specimen {

/// Calls `visit` on the value itself or, for a collection or tuple, on each basic value within it.
void forEachBasicValue(const Value& value, const std::function<void(const Value&)>& visit);

/// The value with `map` applied to each part, at any depth, that is no collection or tuple.
Value mapLeaves(const Value& value, const std::function<Value(const Value&)>& map);

/// The distinct basic values in the attributes and qualifiers of an object model, ascending.
std::vector<Value> basicValuesOf(const ObjectModel& objects);

}  // namespace specimen
