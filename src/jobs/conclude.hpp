#pragma once

#include "search/explain.hpp"

namespace specimen {

/// Records that `search` has nothing more to find, and why, if it found nothing at all.
inline void concludeNoMore(const Demands& demands, const Search& search, const SearchOptions& options,
                           Outcome& outcome) {
  outcome.exhaustive = true;
  if (outcome.status == Status::Satisfiable) return;
  outcome.conflicts.push_back(explain(demands, search, options));
  outcome.status = Status::Unsatisfiable;
}

}  // namespace specimen
