#pragma once

#include <vector>

#include "base/control.hpp"
#include "ground/problem.hpp"

namespace specimen {

/// What Problem::equatedValues holds, so that a right transformation never fails for want of a value. It concerns
/// String attributes with no domain of their own and, without a bounds file, numeric attributes too. For each: the
/// values of the expressions that invariants equate it with, then the given values of its type.
Table<AttributeId, std::vector<Value>> equatedValues(const Problem& problem, const Control& control);

}  // namespace specimen
