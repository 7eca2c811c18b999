#include "formats/suite/owned_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <limits>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"

namespace specimen {

namespace fs = std::filesystem;

constexpr std::string_view addedByteOrderMark = "\xEF\xBB\xBF";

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
  if (text.starts_with(addedByteOrderMark)) text.erase(0, addedByteOrderMark.size());
  std::erase(text, '\r');
  return text;
}

std::string plainDigestOf(const std::string& text) {
  const bool isPlain = !text.starts_with(addedByteOrderMark) && text.find('\r') == std::string::npos;
  return isPlain ? digestOf(text) : digestOf(asPlainText(text));
}

std::optional<std::string> plainText(const fs::path& path) {
  std::error_code unreachable;
  if (!fs::is_regular_file(fs::symlink_status(path, unreachable))) return std::nullopt;
  return asPlainText(readFile(path, {}, std::numeric_limits<std::size_t>::max()));
}

std::set<std::string> namesIn(const fs::path& folder, const std::set<std::string>& innerFolders) {
  std::set<std::string> names;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const std::string& name = *names.insert(path.filename().string()).first;
    if (!innerFolders.contains(name) || !isPlainFolder(path)) continue;
    for (const fs::path& inner : fs::directory_iterator(path)) names.insert(name + "/" + inner.filename().string());
  }
  return names;
}

std::set<std::string> innerFoldersOf(const Manifest& manifest) {
  std::set<std::string> folders;
  for (const auto* files : {&manifest.files, &manifest.superseded}) {
    for (const Manifest::File& file : *files) {
      if (const std::size_t slash = file.name.find('/'); slash != std::string::npos)
        folders.insert(file.name.substr(0, slash));
    }
  }
  return folders;
}

bool isPlainFolder(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_directory(fs::symlink_status(path, unreachable));
}

void requireFinished(const Manifest& manifest, const fs::path& folder) {
  if (manifest.superseded.empty()) return;
  throw InputError({}, fmt::format("the run that wrote '{}' did not finish", (folder / manifestName).string()),
                   "repeat that run first");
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
