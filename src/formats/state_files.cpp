#include "formats/state_files.hpp"

#include "formats/json/json_state.hpp"
#include "formats/table/csv/read_csv.hpp"
#include "formats/xmi/read_xmi.hpp"

#include <algorithm>
#include <fstream>

namespace specimen {

bool holdsJsonState(const std::filesystem::path& path) {
  std::error_code missing;
  if (path.extension() != ".json" || !std::filesystem::is_regular_file(path, missing)) return false;
  // The field `format` comes first, also where a tool has sorted the keys.
  constexpr std::streamsize headSize = 4096;
  std::string head(headSize, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), headSize);
  return head.find(objectModelFormat) != std::string::npos;
}

StatePaths::StatePaths(std::span<const std::string> paths, const Control& control) {
  for (const std::string& path : paths) {
    std::error_code reportedByReading;
    if (std::filesystem::is_directory(path, reportedByReading)) {
      std::ranges::copy(folders_.emplace_back(path, control).files(), std::back_inserter(files_));
    } else {
      files_.push_back(path);
    }
  }
}

ScriptState readStateFiles(const Model& model, std::span<const SourceFile* const> files, Sources& sources,
                           const Control& control, std::vector<Diagnostic>& warnings,
                           const ContractObserver& observer) {
  const auto isXmi = [](const SourceFile* file) { return isXml(*file) || file->name.ends_with(".xmi"); };
  const auto isJson = [](const SourceFile& file) {
    const std::size_t first = file.text.find_first_not_of(" \t\n");
    return file.name.ends_with(".json") || (first != std::string::npos && file.text[first] == '{');
  };
  const auto isCsv = [](const SourceFile* file) { return isCsvName(file->name); };
  if (!files.empty() && std::ranges::all_of(files, isCsv))
    return {relational::readCsv(model, files, control, warnings)};
  if (files.size() == 1 && isJson(*files.front()))
    return {readJsonState(model, *files.front(), sources, control, warnings)};
  if (files.size() == 1 && !isXmi(files.front()))
    return tryReadScript(model, *files.front(), sources, control, warnings, observer).sound();
  std::vector<XmiFile> all;
  all.reserve(files.size());
  for (const SourceFile* file : files) {
    if (!isXmi(file))
      throw InputError({file}, "only XMI files, or only CSV files, can make up a state together",
                       "a script may `open` others");
    all.push_back({file});
  }
  return {readXmi(model, all, sources, control)};
}

}  // namespace specimen
