#pragma once

#include "engine/outcome.hpp"
#include "ground/space/space.hpp"

namespace specimen {

/// The chase's draft, with the first partner or value that comes to hand wherever it leaves a choice.
/// Nothing has checked it. `least` is a guess at the numbers of new objects.
ObjectModel finishedDraft(const Demands& demands, const ClassCounts& least, const SearchOptions& options);

}  // namespace specimen
