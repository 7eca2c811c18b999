#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace specimen {

/// Splits at blanks and line ends, with the quotes and backslashes of a POSIX shell, and expands nothing.
/// Throws InputError, which names the option, for a quote that is not closed.
std::vector<std::string> wordsOfCommand(std::string_view command, std::string_view option);

}  // namespace specimen
