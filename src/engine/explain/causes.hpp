#pragma once

#include "engine/outcome.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// The requirement in the user's own names, with the place that states it.
Cause causeOf(const Demands& demands, const Requirement& requirement);

/// What a max or a domain allows once it is dropped. Only a class's max takes that from the relaxation.
std::string wideningOf(const Demands& demands, const Requirement& requirement, const Relaxation& relaxation);

/// The line of a bounds file that lifts a count which it omits. Empty for any other requirement.
std::string lineThatLifts(const Demands& demands, const Requirement& requirement, const Relaxation& relaxation);

}  // namespace specimen
