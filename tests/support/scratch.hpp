#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace specimen {

/// File names with their contents.
using Files = std::map<std::string, std::string>;

/// A new folder with these files, which is the working directory for as long as this lives.
class Scratch {
 public:
  explicit Scratch(const Files& files = {});
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

 private:
  std::filesystem::path before_;
  std::filesystem::path folder_;
};

Files filesIn(const std::filesystem::path& folder);

inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace specimen
