#include "formats/suite/owned_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <limits>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"

namespace specimen {

namespace fs = std::filesystem;

void refuseToReplace(const fs::path& file, std::string_view because, std::string hint) {
  throw InputError({}, fmt::format("will not replace '{}': {}", file.string(), because), std::move(hint));
}

void refuseToWrite(const fs::path& folder, const fs::filesystem_error& error) {
  throw InputError({}, fmt::format("cannot write to '{}': {}", folder.string(), error.code().message()));
}

void requireWritable(const fs::path& folder) {
  std::error_code unreachable;
  fs::path nearest = fs::absolute(folder.empty() ? "." : folder);
  while (!fs::exists(fs::symlink_status(nearest, unreachable))) nearest = nearest.parent_path();
  const bool isFolder = fs::is_directory(nearest, unreachable);
  if (isFolder && access(nearest.c_str(), W_OK | X_OK) == 0) return;
  throw InputError({}, fmt::format("cannot write to '{}': '{}' is {}", folder.string(), nearest.string(),
                                   isFolder ? "read-only" : "not a folder"));
}

std::string asPlainText(std::string text) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(byteOrderMark)) text.erase(0, byteOrderMark.size());
  std::erase(text, '\r');
  return text;
}

std::optional<std::string> plainText(const fs::path& path) {
  std::error_code unreachable;
  if (!fs::is_regular_file(fs::symlink_status(path, unreachable))) return std::nullopt;
  return asPlainText(readFile(path, {}, std::numeric_limits<std::size_t>::max()));
}

std::optional<Manifest> ownManifest(const fs::path& folder) {
  const fs::path path = folder / manifestName;
  std::error_code unreachable;
  if (!fs::exists(fs::symlink_status(path, unreachable))) return std::nullopt;
  const std::optional<std::string> text = plainText(path);
  if (!text || !isSealed(*text)) refuseToReplace(path, "Specimen did not write it, or it was changed since");
  return readManifest(*text, path.string());
}

void checkOwnFile(const fs::path& path, std::string_view otherwise,
                  const std::function<bool(const std::string&)>& isOwn) {
  requireWritable(path.parent_path());
  std::error_code unreachable;
  if (!fs::exists(fs::symlink_status(path, unreachable))) return;
  const std::optional<std::string> text = plainText(path);
  if (!text) refuseToReplace(path, "it is not a plain file");
  if (!text->empty() && !isOwn(*text)) refuseToReplace(path, otherwise);
}

void writeWithFolders(const fs::path& path, std::string_view content) {
  std::error_code reportedByWriting;
  fs::create_directories(path.parent_path(), reportedByWriting);
  writeFile(path, content);
}

void checkReportFile(const fs::path& path, std::string_view mark) {
  constexpr std::size_t start = 400;
  checkOwnFile(path, "it is not such a report by Specimen",
               [&](const std::string& text) { return text.find(mark) <= start; });
}

void writeReportFile(const fs::path& path, std::string_view mark, std::string_view content) {
  checkReportFile(path, mark);
  writeWithFolders(path, content);
}

}  // namespace specimen
