#pragma once

#include "jobs/transformation/transformation.hpp"

namespace specimen {

/// Programs compute with doubles or floats, and OCL with exact numbers. So each Real of the output that may be a
/// rounding of a value that the source leads to becomes that value. `known` is a completion, or null. Empty if that
/// changes nothing.
std::optional<ObjectModel> withoutRounding(const Transformation& transformation, const ObjectModel& source,
                                           const ObjectModel& output, const ObjectModel* known, const Control& control);

}  // namespace specimen
