#pragma once

#include <string>

#include "cli/progress.hpp"
#include "workspace/simulator.hpp"

namespace specimen {

/// The simulator at its prompt. Nothing that goes wrong ends the dialogue, unless the time is up; then this says so.
std::string converse(Simulator& simulator, const Console& console, ProgressLine& progress, const Control& control);

}  // namespace specimen
