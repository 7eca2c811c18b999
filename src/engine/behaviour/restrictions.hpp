#pragma once

#include <map>

#include "ground/behaviour/universe.hpp"

namespace specimen {

/// In words, what the user's bounds leave out of a search over steps: objects past `counts`, and values that the solver
/// chooses beyond their domains. `contracts` are the operations without a body.
std::vector<std::string> restrictionsOf(const Problem& problem, const std::map<ClassId, std::int64_t>& counts,
                                        const std::map<OperationId, Footprint>& contracts);

}  // namespace specimen
