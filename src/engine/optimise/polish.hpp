#pragma once

#include <span>
#include <vector>

#include "engine/attempt.hpp"

namespace specimen {

/// Moves the attempt's solution to one that grants a maximal set of the soft constraints besides all of `kept`, as far
/// as the budget allows. Earlier soft constraints go first. The solution must satisfy `kept`; the granted soft
/// constraints are added to it.
void satisfyMost(Attempt& attempt, std::vector<Lit>& kept, std::span<const Lit> soft, Effort& budget);

/// Makes the solution fit for people to read, keeping `kept` true: no object or link that could be left out, given
/// links in their given order, and plain, different values.
void polish(Attempt& attempt, std::vector<Lit> kept);

}  // namespace specimen
