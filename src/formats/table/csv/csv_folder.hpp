#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <vector>

#include "formats/suite/locked_folder.hpp"

namespace specimen::relational {

/// The CSV files of a folder or, if it has none, of the one folder within it that has some. While this lives, no run
/// of Specimen replaces them.
class CsvFolder {
 public:
  /// Throws InputError if there are none, or if their manifest says that they cannot be read; and Stopped.
  CsvFolder(const std::filesystem::path& folder, const Control& control);

  const std::vector<std::string>& files() const { return files_; }

 private:
  void hold(const std::filesystem::path& folder, const Control& control);

  std::list<LockedFolder> locks_;
  std::vector<std::string> files_;
};

}  // namespace specimen::relational
