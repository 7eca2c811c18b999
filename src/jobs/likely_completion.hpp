#pragma once

#include <optional>

#include "engine/outcome.hpp"
#include "ground/space/requirement.hpp"

namespace specimen {

/// A verified completion of the given objects, if one of the guesses that are worth a try before a search gives one:
/// the given state as it is, the draft that its invariants describe, or a completion that keeps XMI's defaults.
std::optional<ObjectModel> likelyCompletion(const Demands& demands, const SearchOptions& options);

}  // namespace specimen
