#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "write/report.hpp"

/// The folder that `--out` names. Specimen owns a file there only while it is just as the manifest recorded it.
/// All functions throw InputError, before they change anything, if they would lose a file that it does not own.
namespace specimen {

enum class Format { Soil, Json };

/// As `--format` and the file's extension spell it.
std::string_view nameOf(Format format);

struct OutputFolder {
  std::filesystem::path path;
  std::string command;  ///< It decides what the files are called.
  std::vector<Format> formats;
  std::vector<std::filesystem::path> inputs;  ///< Never replaced or removed, even if Specimen wrote them.
};

/// Changes nothing: asks before a search whether up to `count` object models, or any number, could be written.
void checkFolder(const OutputFolder& folder, std::optional<std::size_t> count);

/// Replaces the folder's earlier results by these.
WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const FindReport& report);
WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const ClassifyReport& report);

}  // namespace specimen
