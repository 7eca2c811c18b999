#pragma once

#include <vector>

#include "search/search.hpp"

namespace specimen {

/// Requirements that no object model meets together.
struct Core {
  std::vector<Requirement> requirements;  ///< Ascending.
  bool isMinimal = true;
};

/// A minimal core of a problem in which `search` found no object model. If the search is stopped meanwhile, or a
/// budget runs out, it is the smallest core reached.
Core findCore(const Demands& demands, const Search& search, const SearchOptions& options);

/// The same in the user's words.
Conflict explain(const Demands& demands, const Search& search, const SearchOptions& options);

/// Does without all but `kept`, which is ascending. A dropped max allows two more objects, or as many as counting
/// shows that the rest may need.
Relaxation keepingOnly(const Demands& demands, const std::vector<Requirement>& kept, const Control& control);

}  // namespace specimen
