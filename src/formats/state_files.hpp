#pragma once

#include "formats/soil/read_script.hpp"
#include "formats/table/csv/csv_folder.hpp"

namespace specimen {

/// Whether the file is an object model as JSON, and not some other JSON that lies in a folder of tests.
bool holdsJsonState(const std::filesystem::path& path);

/// The files that the paths of a state stand for: a folder for its CSV files, which no run replaces while this lives.
class StatePaths {
 public:
  /// Throws InputError and Stopped.
  StatePaths(std::span<const std::string> paths, const Control& control);

  const std::vector<std::string>& files() const { return files_; }

 private:
  std::list<relational::CsvFolder> folders_;
  std::vector<std::string> files_;
};

/// One script, one object model as JSON, or any number of XMI files or of CSV files. Throws InputError.
ScriptState readStateFiles(const Model& model, std::span<const SourceFile* const> files, Sources& sources,
                           const Control& control, std::vector<Diagnostic>& warnings,
                           const ContractObserver& observer = {});

}  // namespace specimen
