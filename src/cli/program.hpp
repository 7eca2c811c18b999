#pragma once

#include <span>
#include <string>

#include "cli/console.hpp"

namespace specimen {

/// The whole program, for the arguments after its name. Every failure becomes a message and an exit code.
ExitCode runProgram(std::span<const std::string> arguments, const Console& console);

}  // namespace specimen
