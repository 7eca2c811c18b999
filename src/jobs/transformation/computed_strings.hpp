#pragma once

#include <set>

#include "ground/space/problem.hpp"

namespace specimen {

/// The String attributes that an invariant equates with text which the bounds on all Strings may lack, as in
/// `t.name = s.first + ' ' + s.last`. In a completion, also those from which a given attribute is so computed.
std::set<AttributeId> computedStrings(const Problem& problem);

}  // namespace specimen
