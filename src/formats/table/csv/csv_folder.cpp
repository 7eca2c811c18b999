#include "formats/table/csv/csv_folder.hpp"

#include <fmt/core.h>

#include <set>

#include "base/diagnostic.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/table/schema.hpp"

namespace specimen::relational {
namespace {

namespace fs = std::filesystem;

/// Without hidden ones, and without those by which Excel marks a file as open.
std::set<fs::path> visibleEntriesOf(const fs::path& folder) {
  std::set<fs::path> entries;
  for (const fs::path& path : fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    const std::string name = path.filename().string();
    if (!name.starts_with('.') && !name.starts_with("~$")) entries.insert(path);
  }
  return entries;
}

std::vector<std::string> csvFilesIn(const fs::path& folder) {
  std::vector<std::string> files;
  for (const fs::path& path : visibleEntriesOf(folder)) {
    if (isCsvName(path.string()) && !fs::is_directory(path)) files.push_back(path.string());
  }
  return files;
}

}  // namespace

CsvFolder::CsvFolder(const fs::path& folder, const Control& control) try {
  // The manifest of an output folder also lists the tables in the folders within it.
  if (fs::exists(folder / ".." / manifestName) && !fs::exists(folder / manifestName)) hold(folder / "..", control);
  hold(folder, control);
  files_ = csvFilesIn(folder);
  if (!files_.empty()) return;
  for (const fs::path& inner : visibleEntriesOf(folder)) {
    std::vector<std::string> files = fs::is_directory(inner) ? csvFilesIn(inner) : std::vector<std::string>();
    if (files.empty()) continue;
    if (!files_.empty()) {
      throw InputError({}, fmt::format("'{}' has several folders of CSV files", folder.string()),
                       fmt::format("name one of them, such as '{}'", fs::path(files_.front()).parent_path().string()));
    }
    files_ = std::move(files);
  }
  if (files_.empty()) {
    throw InputError({}, fmt::format("cannot read '{}': it is a folder without CSV files", folder.string()),
                     "name a file, or a folder with a CSV file for each table");
  }
} catch (const fs::filesystem_error& error) {
  throw InputError({}, fmt::format("cannot read '{}': {}", folder.string(), error.code().message()));
}

void CsvFolder::hold(const fs::path& folder, const Control& control) {
  locks_.emplace_back(folder, LockedFolder::Access::Read, control);
  const std::optional<std::string> text = plainText(folder / manifestName);
  if (!text || !isManifest(*text)) return;
  const Manifest manifest = readManifest(*text, (folder / manifestName).string());
  requireFinished(manifest, folder);
  if (manifest.tableVersion > mappingVersion) {
    throw InputError({}, fmt::format("the tables in '{}' have version {} of the format, but this Specimen reads {}",
                                     folder.string(), manifest.tableVersion, mappingVersion));
  }
}

}  // namespace specimen::relational
