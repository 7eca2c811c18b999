#pragma once

#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "engine/explain/explain.hpp"
#include "engine/refutation.hpp"

namespace specimen {

/// Records that `search` has nothing more to find, and why, if it found nothing at all.
inline void concludeNoMore(const Demands& demands, const Search& search, const SearchOptions& options,
                           Outcome& outcome) {
  outcome.exhaustive = true;
  outcome.forAnyNumber = !hasUpperBounds(demands);
  if (outcome.status == Status::Satisfiable) return;
  Reason reason = reasonOf(demands, findCore(demands, search, options), options);
  outcome.conflicts.push_back(std::move(reason.conflict));
  outcome.forAnyNumber = outcome.forAnyNumber || reason.holdsForAnyNumber;
  outcome.status = Status::Unsatisfiable;
}

/// Throws LimitReached if an enumeration has found very many, and the bounds do not promise it an end.
inline void requireEnd(const Demands& demands, std::size_t found, std::string_view noun) {
  if (found < limits::endlessEnumeration || isFinite(demands)) return;
  throw LimitReached(fmt::format(
      "there may be endlessly many {}, so the search stops at {}; bounds on the objects and the values give it an end",
      noun, found));
}

}  // namespace specimen
