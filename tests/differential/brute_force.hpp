#pragma once

#include <optional>
#include <vector>

#include "ground/space/problem.hpp"

namespace specimen {

/// Every valid object model of a problem, found by writing out all that the bounds allow and asking the evaluator.
/// It shares no code with the grounder or the search. New objects have the names that a search gives them, since OCL
/// can see names. Empty if there are more than `limit` to write out.
std::optional<std::vector<ObjectModel>> bruteForce(const Problem& problem, std::size_t limit);

}  // namespace specimen
