#pragma once

#include "ground/requirement.hpp"
#include "search/outcome.hpp"

namespace specimen {

/// The requirement in the user's own names, with the place that states it.
Cause causeOf(const Demands& demands, const Requirement& requirement);

}  // namespace specimen
