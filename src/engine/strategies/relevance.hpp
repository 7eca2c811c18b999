#pragma once

#include "engine/explain/core.hpp"

namespace specimen {

/// The classes that these requirements and terms can see. An object model that meets the requirements still does, and
/// gives the terms the same values, without its new objects of any other class.
Table<ClassId, bool> relevantClasses(const Demands& demands, const Requirements& requirements,
                                     std::span<const Term> terms);

}  // namespace specimen
