#pragma once

#include <vector>

#include "ground/space/requirement.hpp"

namespace specimen {

/// For each class, the one that stands in for all those that the requirements and goals cannot tell from it. Giving
/// their objects that class changes nothing that is read, so a proof may take the others to be empty, and is spared a
/// case for each.
Table<ClassId, ClassId> standInsFor(const Demands& demands, const Requirements& requirements,
                                    std::vector<const Expr*> goals);

}  // namespace specimen
