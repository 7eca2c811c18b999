#pragma once

#include <vector>

#include "ground/problem.hpp"

namespace specimen {

/// Raises the maxes so that, once widened, they let each size that the expressions compare with a number exceed that
/// number. Returns the largest number that needed this, or 0. `size() <= 10` seems to be a law in a space without 11.
std::int64_t makeRoomForSizes(Problem& problem, std::vector<const Expr*> roots);

}  // namespace specimen
