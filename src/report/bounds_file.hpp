#pragma once

#include <string>

#include "ground/space/problem.hpp"

namespace specimen {

/// A commented `.properties` file that states the space of a problem with derived bounds and nothing given.
std::string propertiesFile(const Problem& problem, std::span<const Term> terms = {});

}  // namespace specimen
