#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/digest.hpp"
#include "formats/suite/suite.hpp"

namespace specimen {

inline constexpr std::string_view manifestName = "manifest.json";

/// What an output folder holds. docs/formats.md describes the file.
struct Manifest {
  struct File {
    std::string name;  ///< "model1.soil", or "model1/Guest.csv" for one in a folder of tables.
    std::string digest;
    std::size_t objects = 0;
    std::vector<std::string> values;  ///< One a term, or none.
    std::vector<ConstraintVerdict> verdicts;
    bool isSource = false;      ///< It holds only the source side of a transformation.
    std::string source;         ///< Of a source-and-target pair: the file with the source alone.
    bool isAdded = false;       ///< `mutate --strengthen` wrote it, so it outlasts a rerun of the folder's command.
    bool isAttachment = false;  ///< It is no case of the suite.
    std::string script;         ///< Stands in for a `.soil` file, in the first file of an object model that has none.
    /// In place of that: the XMI, CSV or JSON files that hold the object model, this one last.
    std::vector<std::string> parts;
  };

  std::string command;
  std::string model;
  std::string status = "unknown";  ///< Of the search, as its JSON spells it.
  bool exhaustive = false;
  std::vector<TermText> terms;
  std::vector<File> files;
  /// Only while the folder is being rewritten: the files of the run before, which may still be there.
  std::vector<File> superseded;
  std::string question;  ///< Of `simulate`: the option that asked for the traces.
  int tableVersion = 0;  ///< Of the relational mapping, if there are tables: CSV has no place to say it.
};

std::string toText(const Manifest& manifest);

/// Whether the text is just as `toText` gave it.
bool isSealed(std::string_view text);

/// Whether the text is meant as a manifest of some version, and is not another program's file of that name.
bool isManifest(std::string_view text);

/// Throws InputError, which names `path`, unless the text is a manifest of this version.
Manifest readManifest(std::string_view text, const std::string& path);

}  // namespace specimen
