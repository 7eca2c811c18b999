#include "formats/suite/locked_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <thread>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/system/waiting.hpp"
#include "formats/suite/owned_files.hpp"

// A folder also holds the user's files, and may be a working directory, so it cannot be swapped for a new one.
// A replacement is therefore journalled:
//  1. The new files are written to the staging folder, the final manifest last. Only this step needs much space.
//  2. One rename commits: the folder gets a manifest that lists the new files, and the old ones as superseded.
//  3. The staged files are renamed into place, the final manifest last. Any later run can complete this step.
namespace specimen {
namespace {

namespace fs = std::filesystem;

std::optional<Manifest> sealedManifestIn(const fs::path& folder) {
  const std::optional<std::string> text = plainText(folder / manifestName);
  if (!text || !isSealed(*text)) return std::nullopt;
  return readManifest(*text, (folder / manifestName).string());
}

}  // namespace

LockedFolder::LockedFolder(fs::path path, Access access, const Control& control)
    : path_(std::move(path)), staging_(path_ / stagingName) {
  try {
    if (access == Access::Write) fs::create_directories(path_ / ".");
    descriptor_.reset(open((path_ / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    // The caller meets the same obstacle, and knows what to say.
    if (!descriptor_) return;
    lock(access, control);
    if (!committedManifest()) return;
    lock(Access::Write, control);
    if (const std::optional<Manifest> committed = committedManifest()) moveIntoPlace(*committed, control);
  } catch (const fs::filesystem_error& error) {
    refuseToWrite(path_, error);
  }
}

void LockedFolder::lock(Access access, const Control& control) const {
  // A file system that has no locks gives another error, and is used without.
  while (flock(descriptor_.number(), (access == Access::Write ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 &&
         errno == EWOULDBLOCK) {
    control.throwIfStopped();
    control.progress(fmt::format("waiting for another process that has locked '{}'", path_.string()));
    std::this_thread::sleep_for(pollInterval);
  }
}

std::optional<Manifest> LockedFolder::committedManifest() const {
  if (!isPlainFolder(staging_)) return std::nullopt;
  const std::optional<Manifest> staged = sealedManifestIn(staging_);
  std::optional<Manifest> present = sealedManifestIn(path_);
  const auto isSame = [](const Manifest::File& one, const Manifest::File& other) {
    return one.name == other.name && one.digest == other.digest;
  };
  if (!staged || !present || !std::ranges::equal(staged->files, present->files, isSame)) return std::nullopt;
  return present;
}

void LockedFolder::moveIntoPlace(const Manifest& committed, const Control& control) const {
  std::set<std::string> listed;
  std::set<std::pair<std::string, std::string>> recorded;
  for (const Manifest::File& file : committed.files) listed.insert(file.name);
  for (const auto* files : {&committed.files, &committed.superseded}) {
    for (const Manifest::File& file : *files) recorded.emplace(file.name, file.digest);
  }
  // The user may have edited a file since a run was killed.
  const auto isOwn = [&](const std::string& name) {
    const std::optional<std::string> text = plainText(path_ / name);
    return text && recorded.contains({name, digestOf(*text)});
  };
  // Names come from the folders, so that a manifest cannot reach outside.
  const std::set<std::string> innerFolders = innerFoldersOf(committed);
  const std::set<std::string> present = namesIn(path_, innerFolders);
  for (const std::string& name : namesIn(staging_, innerFolders)) {
    if (innerFolders.contains(name) && !isPlainFolder(path_ / name)) {
      if (present.contains(name)) refuseToReplace(path_ / name, "it is not a plain folder");
      fs::create_directory(path_ / name);
    }
    if (!listed.contains(name)) continue;
    control.progress("replacing files");
    if (present.contains(name) && !isOwn(name)) {
      refuseToReplace(path_ / name, "it was changed while a run was replacing the folder's files",
                      "move the file away, and the next run completes that");
    }
    fs::rename(staging_ / name, path_ / name);
  }
  for (const Manifest::File& old : committed.superseded) {
    control.progress("removing files");
    if (present.contains(old.name) && !listed.contains(old.name) && isOwn(old.name)) fs::remove(path_ / old.name);
  }
  for (const std::string& name : innerFolders) {
    if (present.contains(name) && isPlainFolder(path_ / name) && fs::is_empty(path_ / name)) fs::remove(path_ / name);
  }
  fs::rename(staging_ / manifestName, path_ / manifestName);
  fs::remove_all(staging_);
}

void LockedFolder::replace(Manifest manifest, const std::map<std::string, std::string>& contents,
                           const Control& control) const try {
  Manifest committed = manifest;
  committed.status = "unknown";
  committed.exhaustive = false;
  manifest.superseded.clear();
  const fs::path commit = staging_ / ".commit";
  fs::remove_all(staging_);
  fs::create_directory(staging_);
  std::optional<DeferredTermination> termination;
  try {
    for (const auto& [name, content] : contents) {
      control.throwIfStopped();
      control.progress("writing files");
      if (name.find('/') != std::string::npos) fs::create_directory((staging_ / name).parent_path());
      writeDraft(staging_ / name, path_ / name, content);
    }
    writeDraft(commit, path_ / manifestName, toText(committed));
    writeDraft(staging_ / manifestName, path_ / manifestName, toText(manifest));
    control.throwIfStopped();
    termination.emplace();
    fs::rename(commit, path_ / manifestName);
  } catch (...) {
    std::error_code leftToNextRun;
    fs::remove_all(staging_, leftToNextRun);
    throw;
  }
  moveIntoPlace(committed, control);
} catch (const fs::filesystem_error& error) {
  refuseToWrite(path_, error);
}

}  // namespace specimen
