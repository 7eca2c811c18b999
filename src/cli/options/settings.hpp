#pragma once

#include <map>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "base/source.hpp"

/// Which keys of `specimen.toml` apply to a run.
namespace specimen {

struct FileSetting {
  std::string section;              ///< A command, or empty at the top of the file.
  std::string key;                  ///< An option without its dashes, or "model".
  std::vector<std::string> values;  ///< As the command line would spell them.
  Span place;                       ///< Of the key.
};

/// The keys of a TOML file, in its order. Throws InputError.
std::vector<FileSetting> settingsIn(const SourceFile& file);

/// For each command, the keys that it takes.
using CommandKeys = std::map<std::string, std::set<std::string>>;

struct CommandLine {
  std::string command;
  std::map<std::string, std::vector<std::string>> values;  ///< By key.
};

/// The settings that the command takes and the command line leaves open, with paths made to work from the working
/// directory. Throws InputError for a section or key that no command has, and for what only the user may ask.
std::vector<FileSetting> applicableSettings(const SourceFile& file, const CommandKeys& keys, const CommandLine& line,
                                            std::ostream& notes);

}  // namespace specimen
