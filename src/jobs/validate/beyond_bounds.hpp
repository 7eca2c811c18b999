#pragma once

#include "jobs/sides.hpp"
#include "jobs/validate/validation.hpp"
#include "search/core.hpp"

namespace specimen {

/// Bounds that nobody chose are no reason for a fault, and a conflict that names none has still only been tried in a
/// finite space. Throws LimitReached, with the reason, if the conflict blames such a bound, computes with a value that
/// no invariant equates with anything, or does not hold with an object for each witness that it asks for.
void requireBeyondDerivedBounds(const Demands& demands, const Sides& sides, const Requirements& conflict,
                                const Finding& finding, const SearchOptions& options);

}  // namespace specimen
