#pragma once

#include <optional>

#include "engine/outcome.hpp"
#include "ground/space/requirement.hpp"
#include "model/objects/object_model.hpp"

namespace specimen {

/// If the bounds ask for many new objects: a verified object model from a brief local search, where that finds one.
/// Each `variant` gives another. Throws Stopped.
std::optional<ObjectModel> largeModel(const Demands& demands, SearchOptions options, std::uint32_t variant);

}  // namespace specimen
