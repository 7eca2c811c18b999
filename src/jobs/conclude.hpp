#pragma once

#include <new>

#include "base/diagnostic.hpp"
#include "search/explain.hpp"

namespace specimen {

/// Runs a search. If it is stopped or reaches a limit, the outcome says why, and what it has found stays.
template <class Searching>
void runUntilUndecided(Outcome& outcome, const Searching& searching) {
  try {
    searching();
  } catch (const Stopped& stopped) {
    outcome.undecided = stopped.what();
  } catch (const LimitReached& limit) {
    outcome.undecided = limit.span() ? locationOf(limit.span()) + ": " + limit.what() : limit.what();
  } catch (const std::bad_alloc&) {
    outcome.undecided = "the memory ran out";
  }
}

/// Records that `search` has nothing more to find, and why, if it found nothing at all.
inline void concludeNoMore(const Demands& demands, const Search& search, const SearchOptions& options,
                           Outcome& outcome) {
  outcome.exhaustive = true;
  if (outcome.status == Status::Satisfiable) return;
  outcome.conflicts.push_back(explain(demands, search, options));
  outcome.status = Status::Unsatisfiable;
}

}  // namespace specimen
