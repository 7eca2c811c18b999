#pragma once

#include <string>

#include "engine/outcome.hpp"

namespace specimen {

/// What `--stats` prints about a run that took `total`.
std::string describe(const Statistics& statistics, Statistics::Clock::duration total);

}  // namespace specimen
