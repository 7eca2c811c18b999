#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "formats/suite/manifest.hpp"

/// Changing files without ever losing one that Specimen did not write. All functions throw InputError.
namespace specimen {

[[noreturn]] void refuseToReplace(const std::filesystem::path& file, std::string_view because,
                                  std::string hint = "move the file away, or name another place");
[[noreturn]] void refuseToWrite(const std::filesystem::path& folder, const std::filesystem::filesystem_error& error);

/// Throws unless the folder, or the nearest above it that exists, can be written to.
void requireWritable(const std::filesystem::path& folder);

/// Without the byte-order mark and carriage returns that a checkout may have added.
std::string asPlainText(std::string text);
/// The digest of that, for which a text with neither is not copied.
std::string plainDigestOf(const std::string& text);
/// `asPlainText` of a plain file. Nothing for a link, which is the user's whatever it points to.
std::optional<std::string> plainText(const std::filesystem::path& path);

/// The names of what is in the folder, and as "inner/name" of what is in these inner folders. A link is never followed.
/// Throws filesystem_error.
std::set<std::string> namesIn(const std::filesystem::path& folder, const std::set<std::string>& innerFolders);
/// Those in which the manifest has files, old or new.
std::set<std::string> innerFoldersOf(const Manifest& manifest);
/// Whether it is a folder, and no link to one.
bool isPlainFolder(const std::filesystem::path& path);

/// Throws if the folder may hold the files of two runs, and the staged ones that would complete it are gone.
void requireFinished(const Manifest& manifest, const std::filesystem::path& folder);

/// The folder's manifest, if it has one. Throws if Specimen may not replace it.
std::optional<Manifest> ownManifest(const std::filesystem::path& folder);

/// Throws unless the path is free, or holds an empty file or one whose text `isOwn`.
void checkOwnFile(const std::filesystem::path& path, std::string_view otherwise,
                  const std::function<bool(const std::string&)>& isOwn);
/// Also makes the folders above the file.
void writeWithFolders(const std::filesystem::path& path, std::string_view content);

/// For a report in a file of its own, which has `mark` near its start. Throws if another file is in the way.
void checkReportFile(const std::filesystem::path& path, std::string_view mark);
void writeReportFile(const std::filesystem::path& path, std::string_view mark, std::string_view content);

}  // namespace specimen
