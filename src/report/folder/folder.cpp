#include "report/folder/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/json/json_state.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/suite/locked_folder.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "formats/table/schema.hpp"
#include "formats/trace/trace_text.hpp"
#include "formats/trace/write_trace.hpp"
#include "jobs/behaviour/explore.hpp"
#include "jobs/validate/validation.hpp"
#include "model/net.hpp"
#include "report/diagram/graphviz.hpp"
#include "report/diagram/render.hpp"
#include "report/diagram/trace.hpp"
#include "report/diagram/uml.hpp"
#include "report/folder/table_files.hpp"
#include "report/folder/xmi_files.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sourceSuffix = "-source";
constexpr std::array<std::string_view, 8> formatNames{"soil", "json", "xmi", "dot", "svg", "csv", "sql", "jsonl"};

std::string_view prefixOf(const OutputFolder& folder) {
  return folder.command == "classify" ? "class" : folder.command == "validate" ? "case" : "model";
}

std::string stemOf(const OutputFolder& folder, std::size_t number) {
  return fmt::format("{}{}", prefixOf(folder), number);
}

std::string fileName(std::string_view stem, bool isSource, Format format) {
  return fmt::format("{}{}.{}", stem, isSource ? sourceSuffix : "", nameOf(format));
}

/// An inner folder's name ends in '/'.
bool mayBeWritten(const OutputFolder& folder, const std::string& name, std::optional<std::size_t> count,
                  const std::vector<std::string>& tableFiles) {
  if (holdsDataSet(folder) && std::ranges::count(tableFiles, name) > 0) return true;
  if (!name.starts_with(prefixOf(folder))) return false;
  std::size_t number = 0;
  std::from_chars(name.data() + prefixOf(folder).size(), name.data() + name.size(), number);
  if (number < 1 || number > count.value_or(number)) return false;
  const std::string stem = stemOf(folder, number);
  const bool isSource = folder.command == "validate" && name.starts_with(stem + std::string(sourceSuffix));
  const std::string inner = tablePrefixOf(folder, stem + std::string(isSource ? sourceSuffix : ""));
  if (!inner.empty() && name.starts_with(inner))
    return name == inner ? !tableFiles.empty() : std::ranges::count(tableFiles, name.substr(inner.size())) > 0;
  return std::ranges::any_of(folder.formats, [&](Format format) {
    const bool holdsSides = format == Format::Xmi && folder.command == "validate" && !isSource;
    return format != Format::Csv && format != Format::JsonLines &&
           name == fileName(holdsSides ? stem + "-target" : stem, isSource, format);
  });
}

bool isAnInput(const OutputFolder& folder, const fs::path& path) {
  std::error_code notComparable;
  return std::ranges::any_of(folder.inputs,
                             [&](const fs::path& input) { return fs::equivalent(input, path, notComparable); });
}

/// Only a rerun may replace results.
void requireSameOrigin(const OutputFolder& folder, const Manifest& before) {
  if (folder.onlyModel && before.model != folder.onlyModel) {
    throw InputError({},
                     fmt::format("'{}' holds results for the model {}, which this run would delete",
                                 folder.path.string(), printable(before.model)),
                     "name another folder with --out, or this one to replace them");
  }
  if (before.command == folder.command && (before.question.empty() || before.question == folder.question)) return;
  throw InputError(
      {},
      fmt::format("'{}' holds the results of `specimen {}{}{}`, which this run would delete", folder.path.string(),
                  before.command, before.question.empty() ? "" : " --", before.question),
      "name another folder with --out, or remove this one");
}

struct Survey {
  std::vector<Manifest::File> replaceable;
  std::vector<Manifest::File> lasting;
};

/// The files that Specimen owns, having made sure that no other has a name that `isNeeded`.
/// That is also asked of inner folders, as "name/".
Survey survey(const OutputFolder& folder, const std::function<bool(const std::string&)>& isNeeded) try {
  if (!fs::exists(folder.path)) return {};
  Survey found;
  const Manifest before = ownManifest(folder.path).value_or(Manifest());
  std::multimap<std::string, std::string> digests;
  for (const Manifest::File& file : before.superseded) digests.emplace(file.name, file.digest);
  for (const Manifest::File& file : before.files) {
    if (!file.isAdded) digests.emplace(file.name, file.digest);
    if (file.isAdded && fs::exists(folder.path / file.name)) found.lasting.push_back(file);
  }
  std::set<std::string> innerFolders = innerFoldersOf(before);
  for (const std::string& name : namesIn(folder.path, {})) {
    if (!isNeeded(name + "/")) continue;
    if (!isPlainFolder(folder.path / name)) refuseToReplace(folder.path / name, "it is not a plain folder");
    requireWritable(folder.path / name);
    innerFolders.insert(name);
  }
  for (const std::string& name : namesIn(folder.path, innerFolders)) {
    const fs::path path = folder.path / name;
    folder.writing.progress("looking at the earlier files");
    const auto [first, last] = digests.equal_range(name);
    const std::optional<std::string> text = first != last ? plainText(path) : std::nullopt;
    const std::string digest = text ? digestOf(*text) : "";
    if (std::any_of(first, last, [&](const auto& recorded) { return recorded.second == digest; })) {
      if (isAnInput(folder, path)) refuseToReplace(path, "it is an input of this run");
      found.replaceable.push_back({.name = name, .digest = digest});
    } else if (isNeeded(name)) {
      refuseToReplace(path, first != last ? "it was changed since Specimen wrote it" : "Specimen did not write it");
    }
  }
  if (!found.replaceable.empty()) requireSameOrigin(folder, before);
  return found;
} catch (const fs::filesystem_error& error) {
  refuseToWrite(folder.path, error);
}

void checkNames(const OutputFolder& folder, const std::function<bool(const std::string&)>& isNeeded) {
  if (std::ranges::count(folder.formats, Format::Svg) > 0) drawing::requireGraphviz();
  requireWritable(folder.path);
  const LockedFolder locked(folder.path, LockedFolder::Access::Read, folder.waiting);
  survey(folder, isNeeded);
}

void replaceResults(const OutputFolder& folder, Manifest manifest, const std::map<std::string, std::string>& contents) {
  const LockedFolder locked(folder.path, LockedFolder::Access::Write, folder.waiting);
  Survey found = survey(folder, [&](const std::string& name) {
    const auto next = contents.lower_bound(name);
    return next != contents.end() && (name.ends_with('/') ? next->first.starts_with(name) : next->first == name);
  });
  std::ranges::move(found.lasting, std::back_inserter(manifest.files));
  manifest.superseded = std::move(found.replaceable);
  manifest.question = folder.question;
  locked.replace(std::move(manifest), contents, folder.writing);
}

/// The files of a run, before any is written.
struct Batch {
  const OutputFolder& folder;
  const FolderContent& content;
  Manifest manifest;
  std::map<std::string, std::string> contents;
  std::vector<Diagram> pictures;  ///< One for each SVG file of the manifest. They are quicker to draw together.
  std::vector<Diagnostic> warnings;
  std::set<std::string> warned;

  void attach(const std::string& name, const std::string& text, std::vector<std::string>& paths) {
    if (!contents.emplace(name, text).second) return;
    manifest.files.push_back({.name = name, .isAttachment = true});
    paths.push_back((folder.path / name).string());
  }

  XmiFiles xmiOf(const FolderCase& one, bool isSource) const {
    if (one.source == nullptr) return xmiFilesOf(*one.objects, one.stem, folder.path);
    return isSource ? xmiFileOfSide(*one.source, one.stem, *content.sides)
                    : xmiFilesOfPair(*one.objects, *one.source, one.stem, *content.sides);
  }

  /// One example for each attribute is enough.
  void warn(Format format, const std::vector<Diagnostic>& more) {
    for (const Diagnostic& warning : more) {
      const bool namesExample = format == Format::Xmi && warning.span;
      if (warned.insert(namesExample ? locationOf(warning.span) : warning.message).second) warnings.push_back(warning);
    }
  }

  /// The last file stands for the object model.
  void addFiles(const Manifest::File& whole, std::vector<NamedText> files, std::vector<std::string>& paths) {
    for (NamedText& each : files) {
      requireReadable(each.name, each.text.size());
      manifest.files.emplace_back(&each == &files.back() ? whole : Manifest::File()).name = each.name;
      contents[each.name] = std::move(each.text);
      paths.push_back((folder.path / each.name).string());
    }
  }

  std::string scriptOf(const FolderCase& one, bool isSource) const {
    return scriptHeader(manifest.model, manifest.command) + termComments(manifest.terms, toStrings(one.values)) + "\n" +
           (isSource ? soilScript(*one.source, nullptr) : soilScript(*one.objects, one.given));
  }

  std::vector<NamedText> filesOf(const FolderCase& one, bool isSource, Format format) {
    const ObjectModel& objects = isSource ? *one.source : *one.objects;
    if (isOfTables(format)) {
      std::vector<Diagnostic> inexact;
      const std::string stem = one.stem + std::string(isSource ? sourceSuffix : "");
      std::vector<NamedText> files = tableFilesOf(objects, format, folder, stem, inexact);
      warn(format, inexact);
      manifest.tableVersion = relational::mappingVersion;
      return files;
    }
    std::vector<NamedText> files{NamedText{fileName(one.stem, isSource, format)}};
    if (isDiagram(format)) {
      files.front().text =
          textOrLater(format, isSource ? objectDiagram(objects) : objectDiagram(objects, {one.given, content.sides}));
    } else {
      files.front().text = format == Format::Soil ? scriptOf(one, isSource) : jsonObjectModel(objects);
    }
    return files;
  }

  void add(const FolderCase& one, bool isSource, std::vector<std::string>& paths) {
    const ObjectModel& objects = isSource ? *one.source : *one.objects;
    Manifest::File file{.objects = countObjects(objects), .values = toStrings(one.values), .isSource = isSource};
    file.verdicts = one.verdicts && !isSource
                        ? *one.verdicts
                        : verdictsOf(objects, folder.writing, isSource ? content.bindsSource : nullptr);
    XmiFiles xmi = std::ranges::count(folder.formats, Format::Xmi) > 0 ? xmiOf(one, isSource) : XmiFiles();
    warn(Format::Xmi, xmi.warnings);
    // `test` replays the object model from just one of its forms.
    bool isReplayable = std::ranges::count(folder.formats, Format::Soil) > 0;
    if (!isReplayable && xmi.parts.empty() && !holdsDataSet(folder)) file.script = scriptOf(one, isSource);
    for (const Format format : folder.formats) {
      std::vector<NamedText> files = format == Format::Xmi ? std::move(xmi.files) : filesOf(one, isSource, format);
      if (files.empty()) continue;
      const bool readsBack = holdsDataSet(folder) && (format == Format::Csv || format == Format::Json);
      if (!isReplayable && format == Format::Xmi) file.parts = xmi.parts;
      if (!isReplayable && readsBack) file.parts = mapped(files, &NamedText::name);
      const bool hasOneFile = files.size() == 1 && files.front().name == fileName(one.stem, false, format);
      file.source = hasOneFile && one.source != nullptr ? fileName(one.stem, true, format) : "";
      addFiles(file, std::move(files), paths);
      isReplayable = isReplayable || !file.parts.empty();
      file.script.clear();
      file.parts.clear();
    }
  }

  /// SVG is left to `finish`.
  std::string textOrLater(Format format, Diagram diagram) {
    if (format == Format::Dot) return dotFile(diagram);
    pictures.push_back(std::move(diagram));
    return "";
  }

  void addDifferences(const FolderCase& one, std::vector<std::string>& paths) {
    std::set<std::string> drawn;
    for (const Difference* difference : one.differences) {
      const Diagram diagram = differenceDiagram(difference->one, difference->other);
      // One pair of targets may be the example for several kinds of difference.
      if (!drawn.insert(dotFile(diagram)).second) continue;
      addPicture(fmt::format("{}-difference{}", one.stem, drawn.size()), diagram, paths);
    }
  }

  /// One that is no test case, in each format that was asked for.
  void addPicture(const std::string& stem, const Diagram& diagram, std::vector<std::string>& paths) {
    for (const Format format : folder.formats) {
      if (!isDiagram(format)) continue;
      const std::string& name = manifest.files.emplace_back(Manifest::File{fileName(stem, false, format)}).name;
      contents[name] = textOrLater(format, diagram);
      paths.push_back((folder.path / name).string());
    }
  }

  void finish() {
    std::vector<std::string> drawn = svgFiles(pictures, folder.drawing);
    for (auto next = drawn.begin(); Manifest::File & file : manifest.files) {
      if (file.name.ends_with(nameOf(Format::Svg))) contents[file.name] = std::move(*next++);
      folder.writing.throwIfStopped();
      file.digest = plainDigestOf(contents[file.name]);
    }
  }
};

}  // namespace

std::string_view nameOf(Format format) {
  return formatNames[static_cast<std::size_t>(format)];
}

std::optional<Format> formatNamed(std::string_view name) {
  const auto* found = std::ranges::find(formatNames, name);
  if (found == formatNames.end()) return std::nullopt;
  return static_cast<Format>(found - formatNames.begin());
}

void checkFolder(const OutputFolder& folder, std::optional<std::size_t> count) {
  const auto tableFiles =
      folder.model != nullptr ? possibleTableFiles(folder, *folder.model) : std::vector<std::string>();
  checkNames(folder, [&](const std::string& name) { return mayBeWritten(folder, name, count, tableFiles); });
}

WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const FolderContent& content) {
  Batch batch{folder, content, {folder.command, model.name, std::string(nameOf(content.status)), content.exhaustive}};
  for (const Term& term : content.terms)
    batch.manifest.terms.push_back({term.name, std::string(textOf(term.expr.span))});
  WrittenFiles written;
  for (const FolderCase& one : content.cases) {
    folder.writing.progress("preparing files");
    std::vector<std::string>& paths = written.emplace_back();
    if (one.objects != nullptr) batch.add(one, false, paths);
    if (one.source != nullptr) batch.add(one, true, paths);
    batch.addDifferences(one, paths);
    for (const auto& [name, text] : one.attachments) batch.attach(name, text, paths);
  }
  batch.finish();
  replaceResults(folder, std::move(batch.manifest), batch.contents);
  if (folder.warn) folder.warn(batch.warnings);
  return written;
}

WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const FindReport& report) {
  FolderContent content{report.result.outcome.status, report.result.outcome.exhaustive};
  for (const ObjectModel& found : report.result.models) {
    content.cases.push_back({stemOf(folder, content.cases.size() + 1), &found, {}, report.given});
  }
  return writeFolder(folder, model, content);
}

WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const ClassifyReport& report) {
  FolderContent content{report.result.outcome.status, report.result.outcome.exhaustive, report.terms};
  for (const EquivalenceClass& found : report.result.classes) {
    content.cases.push_back({stemOf(folder, content.cases.size() + 1), &found.representative, found.values});
  }
  return writeFolder(folder, model, content);
}

void checkTraceFolder(const OutputFolder& folder) {
  checkNames(folder, [](const std::string& name) { return name == fmt::format("trace1{}", traceExtension); });
}

std::vector<std::string> writeFolder(const OutputFolder& folder, const Model& model, const Exploration& found) {
  const bool isDecided = found.undecided.empty();
  const Status none = isDecided ? Status::Unsatisfiable : Status::Unknown;
  const FolderContent content{found.traces.empty() ? none : Status::Satisfiable, isDecided};
  Batch batch{folder, content, {folder.command, model.name, std::string(nameOf(content.status)), content.exhaustive}};
  std::vector<std::string> paths;
  std::vector<std::string> pictures;
  for (const FoundTrace& one : found.traces) {
    const std::string stem = fmt::format("trace{}", paths.size() + 1);
    const std::string name = stem + std::string(traceExtension);
    batch.contents[name] = traceFile(one.trace);
    batch.manifest.files.push_back({.name = name, .objects = one.trace.start.size()});
    paths.push_back((folder.path / name).string());
    if (std::ranges::any_of(folder.formats, isDiagram))
      batch.addPicture(stem, diagramAfter(one.trace, one.trace.steps.size()), pictures);
  }
  batch.finish();
  replaceResults(folder, std::move(batch.manifest), batch.contents);
  return paths;
}

}  // namespace specimen
