#pragma once

#include <optional>

#include "search/core.hpp"

namespace specimen {

/// Numbers of objects that suffice: if any object model meets the requirements and makes the goals true, then so does
/// a part of it with no more objects of each class than this. Empty if no such numbers are known.
std::optional<ClassCounts> enoughObjects(const Demands& demands, const Requirements& requirements,
                                         std::span<const Term> goals);

}  // namespace specimen
