#pragma once

#include <span>

#include "engine/sampling/name_words.hpp"
#include "engine/sampling/own_constraints.hpp"

namespace specimen {

/// The attribute of a key whose values should all differ, so that so many objects of the class do. A key of several
/// attributes has one only if their usual values would often collide. `owners` are the names of the class's lineage.
std::optional<AttributeId> distinctPartOf(const KeyFact& key, const Demands& demands, ClassId cls,
                                          std::span<const NameWords> owners, std::int64_t objects,
                                          ConditionTester& tester);

}  // namespace specimen
