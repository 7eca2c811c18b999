#include <doctest/doctest.h>

#include <fstream>
#include <set>

#include "support/inputs.hpp"

namespace specimen {
namespace {

/// The folders from which the files of a layer include.
std::set<std::string> includedBy(const std::string& layer) {
  constexpr std::string_view directive = "#include \"";
  std::set<std::string> folders;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(projectPath("src/" + layer))) {
    if (!entry.is_regular_file()) continue;
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with(directive)) folders.insert(line.substr(directive.size(), line.find('/') - directive.size()));
    }
  }
  return folders;
}

// CMake keeps each layer from those that are built on it, but not from those that it is built on indirectly.
TEST_CASE("the command line includes only the workspace and what prints") {
  CHECK(includedBy("cli") == std::set<std::string>{"base", "cli", "report", "specimen", "workspace"});
}

}  // namespace
}  // namespace specimen
