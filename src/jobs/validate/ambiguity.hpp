#pragma once

#include "engine/search.hpp"
#include "jobs/transformation/sides.hpp"
#include "jobs/validate/validation.hpp"

namespace specimen {

/// Whether `pair`, a completion in the space that `search` is in, is the only one, as far as the target shows. Only a
/// search of a whole space that `hasAllValues` can tell that it is; in any other, `search` must have found `pair`. Each
/// way in which others differ is added to `differences`, or else gains the case.
Completions countCompletions(const Sides& sides, Search& search, bool hasAllValues, const ObjectModel& pair,
                             std::size_t testCase, const SearchOptions& options, std::vector<Difference>& differences);

}  // namespace specimen
