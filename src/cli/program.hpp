#pragma once

#include <span>
#include <string>

#include "base/control.hpp"
#include "cli/console.hpp"
#include "cli/options/options.hpp"

namespace specimen {

/// The whole program, for the arguments after its name. Every failure becomes a message and an exit code.
ExitCode runProgram(std::span<const std::string> arguments, const Console& console);

/// Needs a deep stack. `work` stops the command's search, and `delivery` the writing of its files.
/// Throws InputError for bad input.
ExitCode runCommand(const Options& options, Sources& sources, const Console& console, const Control& work,
                    const Control& delivery);

/// All that can be said of a command that did not stop when it was told to.
struct LastWords {
  std::string json;
  std::string note;
};
LastWords lastWordsAfter(const Control& stopped);

}  // namespace specimen
