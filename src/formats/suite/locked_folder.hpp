#pragma once

#include <filesystem>
#include <map>

#include "base/control.hpp"
#include "base/system/descriptor.hpp"
#include "formats/suite/manifest.hpp"

namespace specimen {

/// Within a folder, where its new files wait until all of them are written.
inline constexpr std::string_view stagingName = ".specimen-staging";

/// A folder of results, which no other run changes while this lives. Whoever holds one sees the files of one run,
/// since it completes a replacement that a killed run has begun. All members throw InputError and Stopped.
class LockedFolder {
 public:
  enum class Access { Read, Write };

  /// Waits for other runs. For writing, it makes the folder if there is none.
  LockedFolder(std::filesystem::path path, Access access, const Control& control);

  /// Writes the manifest and `contents`, by name, and removes the superseded files that the manifest no longer has.
  /// All of that happens, or none.
  void replace(Manifest manifest, const std::map<std::string, std::string>& contents, const Control& control) const;

 private:
  void lock(Access access, const Control& control) const;
  std::optional<Manifest> committedManifest() const;
  void moveIntoPlace(const Manifest& committed, const Control& control) const;

  std::filesystem::path path_;
  std::filesystem::path staging_;
  Descriptor descriptor_;
};

}  // namespace specimen
