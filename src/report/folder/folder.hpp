#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "jobs/suite/verdicts.hpp"
#include "report/report.hpp"

/// The folder that `--out` names. Specimen owns a file there only while it is just as the manifest recorded it.
/// All functions throw InputError, before they change anything, if they would lose a file that it does not own, or
/// the results of another command or question. Stopped, too, leaves the folder as it was.
namespace specimen {

enum class Format { Soil, Json, Xmi, Dot, Svg, Csv, Sql, JsonLines };

/// As `--format` and the file's extension spell it.
std::string_view nameOf(Format format);
std::optional<Format> formatNamed(std::string_view name);
inline bool isDiagram(Format format) {
  return format == Format::Dot || format == Format::Svg;
}

struct Difference;
struct Sides;

struct OutputFolder {
  std::filesystem::path path;
  std::string command;  ///< It decides what the files are called.
  std::vector<Format> formats;
  std::vector<std::filesystem::path> inputs;  ///< Never replaced or removed, even if Specimen wrote them.
  std::string question;                       ///< Of `simulate`: "reach", "verify" or "cover".
  /// Unless the user named the folder for this run: the model whose results alone may be replaced.
  std::optional<std::string> onlyModel;
  Control waiting;  ///< Ends the wait for another run.
  Control drawing;
  Control writing;
  /// Is told of what the files cannot hold as it is meant.
  std::function<void(const std::vector<Diagnostic>&)> warn;
  const Model* model = nullptr;  ///< Tells `checkFolder` the names of the tables.
};

/// Whether the folder gets just one object model, which may be too large to keep a copy of in the manifest.
inline bool holdsDataSet(const OutputFolder& folder) {
  return folder.command == "generate";
}

/// Changes nothing: asks before a search whether up to `count` object models, or any number, could be written.
void checkFolder(const OutputFolder& folder, std::optional<std::size_t> count);

/// One result. `checkFolder` expects the stems "class1", "case1" (for `validate`) or "model1", and so on.
struct FolderCase {
  std::string stem;
  const ObjectModel* objects = nullptr;        ///< Goes to STEM.soil. Null for a source without a completion.
  std::vector<Value> values;                   ///< One a term, or none.
  const ObjectModel* given = nullptr;          ///< What `objects` completes, if its script should have two parts.
  const ObjectModel* source = nullptr;         ///< The source side alone. Goes to STEM-source.soil.
  std::vector<const Difference*> differences;  ///< Go to STEM-difference1.svg and so on, if diagrams are written.
  /// Further files by name, which are no cases of the suite. One whose name is taken by then is left out.
  std::map<std::string, std::string> attachments;
  /// Those on `objects`, if they are known. To find them takes as long as `check` does.
  std::optional<std::vector<ConstraintVerdict>> verdicts;
};

struct FolderContent {
  Status status = Status::Unknown;
  bool exhaustive = false;
  std::span<const Term> terms;
  std::vector<FolderCase> cases;
  ConstraintFilter bindsSource;  ///< Which constraints have a verdict on a source alone; by default all.
  const Sides* sides = nullptr;
};

/// Replaces the folder's earlier results by these. A case's paths are those of `objects`, then those of `source`.
WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const FolderContent& content);
WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const FindReport& report);
WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const ClassifyReport& report);

struct Exploration;

/// The same for the traces of a search, which are called "trace1.trace" and so on. Returns their paths.
void checkTraceFolder(const OutputFolder& folder);
std::vector<std::string> writeFolder(const OutputFolder& folder, const Model& model, const Exploration& found);

}  // namespace specimen
