#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace specimen {

/// Reads the inputs, does the job and delivers its report, even one cut short by a limit. Throws InputError.
ExitCode runCommand(const Options& options, Sources& sources, const Console& console);

}  // namespace specimen
