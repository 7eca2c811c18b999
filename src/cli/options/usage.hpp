#pragma once

#include <string>
#include <string_view>
#include <vector>

/// The command line as data, and the files that `--generate` makes of it.
namespace specimen {

struct OptionUsage {
  std::string name;         ///< With its dashes, or the placeholder of a positional argument.
  std::string placeholder;  ///< Empty for a flag.
  std::vector<std::string> choices;
  std::string help;

  bool isPositional() const { return !name.starts_with('-'); }
  bool operator==(const OptionUsage&) const = default;
};

struct CommandUsage {
  std::string name;
  std::string purpose;
  std::string example;
  std::vector<OptionUsage> options;
};

struct ProgramUsage {
  std::string purpose;
  std::vector<OptionUsage> options;
  std::vector<CommandUsage> commands;
};

std::string bashCompletion(const ProgramUsage& program);
std::string zshCompletion(const ProgramUsage& program);
std::string fishCompletion(const ProgramUsage& program);
std::string manPage(const ProgramUsage& program);

}  // namespace specimen
