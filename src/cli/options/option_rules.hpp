#pragma once

#include "cli/options/options.hpp"

/// Which options a command needs, and which go together. The command line and the library both ask here.
namespace specimen {

inline constexpr unsigned mostJobs = 1024;
inline constexpr double longestTimeout = 1e9;  ///< In seconds.

/// Throws InputError, with the suggestion or else a pointer to the command's help.
[[noreturn]] void refuseUsage(std::string_view command, std::string message, const std::string& suggestion = "");

bool isPartOfEcoreModel(const std::string& path);
void checkOptions(const Options& options);
/// What `--format` names, or the command's default.
std::vector<Format> formatsFor(const Options& options, const std::vector<std::string>& names);

std::optional<std::chrono::steady_clock::time_point> deadlineOf(const Options& options,
                                                                std::chrono::steady_clock::time_point start);

}  // namespace specimen
