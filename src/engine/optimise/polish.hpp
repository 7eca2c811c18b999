#pragma once

#include <span>
#include <vector>

#include "engine/attempt.hpp"

namespace specimen {

/// Makes the solution fit for people to read, keeping `kept` true: no object or link that could be left out, given
/// links in their given order, and plain, different values.
void polish(Attempt& attempt, std::vector<Lit> kept);
/// The same on a budget of the caller's.
void polishWithin(Attempt& attempt, std::vector<Lit> kept, Effort& budget);

}  // namespace specimen
