#pragma once

#include "engine/explain/core.hpp"
#include "engine/reason.hpp"

namespace specimen {

/// All that is wrong with a problem that has no object model.
struct Contradictions {
  std::vector<Reason> reasons;
  /// Sets of requirements without which there is an object model, and of which no part would do. Smallest first.
  std::vector<std::vector<Cause>> repairs;
  bool isComplete = false;  ///< It is proved that there is no other minimal conflict, and no other repair.
};

/// Goes on from one core until there is no other or a budget ends. `found` is kept current, as this throws Stopped.
void findAllConflicts(const Demands& demands, const Core& first, const SearchOptions& options, Contradictions& found);

}  // namespace specimen
