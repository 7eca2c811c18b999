#pragma once

#include <string>
#include <vector>

#include "base/source.hpp"

namespace specimen {

struct FileSetting {
  std::string section;              ///< A command, or empty at the top of the file.
  std::string key;                  ///< An option without its dashes, or "model".
  std::vector<std::string> values;  ///< As the command line would spell them.
  Span place;                       ///< Of the key.
};

/// The keys of a TOML file, in its order. Throws InputError.
std::vector<FileSetting> settingsIn(const SourceFile& file);

}  // namespace specimen
