#pragma once

#include "jobs/sides.hpp"
#include "jobs/validate/validation.hpp"
#include "search/search.hpp"

namespace specimen {

/// Whether `pair`, a completion in the space that `search` is in, is the only one, as far as the target shows. Only a
/// search of the whole space can tell that it is. Each way in which others differ is added to `differences`, or else
/// gains the case.
Completions countCompletions(const Sides& sides, Search& search, const ObjectModel& pair, std::size_t testCase,
                             const SearchOptions& options, std::vector<Difference>& differences);

}  // namespace specimen
