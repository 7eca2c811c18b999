#pragma once

#include <optional>
#include <vector>

#include "engine/search.hpp"

namespace specimen {

struct Population {
  std::optional<ObjectModel> objects;  ///< The best so far, verified.
  bool isMaximal = false;              ///< It is proved that no object model populates the same classes and one more.
};

/// Grows the solution that `search` has just found until no further class can have objects, giving links to as many
/// associations as it can on the way. `population` is kept current, since the search may be stopped.
void populate(const Demands& demands, Search& search, const SearchOptions& options, Population& population);

}  // namespace specimen
