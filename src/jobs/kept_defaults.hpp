#pragma once

#include <optional>

#include "engine/outcome.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// XMI omits defaults, so most of what it leaves unset is meant to stay. This guesses at a completion that changes only
/// attributes which a violated invariant reads. Nothing if a modest search finds none.
std::optional<ObjectModel> completionKeepingDefaults(const Demands& demands, const SearchOptions& options);

}  // namespace specimen
