#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "jobs/transformation/sides.hpp"

/// How an object model falls into XMI files.
namespace specimen {

struct NamedText {
  std::string name;
  std::string text;
};

struct XmiFiles {
  std::vector<NamedText> files;
  /// The names of all that make up the object model, the last of `files` last. Empty if reading them would not give
  /// just that object model, as when a Real has no finite decimal form.
  std::vector<std::string> parts;
  std::vector<Diagnostic> warnings;  ///< Of values that EMF will not load as they are meant.
};

/// STEM.xmi or, for metamodels that neither contain nor extend each other, STEM-PACKAGE.xmi for each. A given file that
/// shares an ID with another stays apart, as STEM-FILE.xmi.
XmiFiles xmiFilesOf(const ObjectModel& objects, const std::string& stem, const std::filesystem::path& folder = ".");

/// One side of a transformation alone: STEM-source.xmi or STEM-target.xmi.
XmiFiles xmiFileOfSide(const ObjectModel& side, const std::string& stem, const Sides& sides);

/// What a pair adds to that file: STEM-correspondence.xmi if it has objects of neither side, and the other side.
XmiFiles xmiFilesOfPair(const ObjectModel& pair, const ObjectModel& side, const std::string& stem, const Sides& sides);

}  // namespace specimen
