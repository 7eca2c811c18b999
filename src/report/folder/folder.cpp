#include "report/folder/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "formats/json/json_state.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/suite/locked_folder.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "formats/trace/trace_text.hpp"
#include "formats/trace/write_trace.hpp"
#include "jobs/behaviour/explore.hpp"
#include "jobs/validate/validation.hpp"
#include "model/net.hpp"
#include "report/diagram/graphviz.hpp"
#include "report/diagram/render.hpp"
#include "report/diagram/trace.hpp"
#include "report/diagram/uml.hpp"
#include "report/folder/xmi_files.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sourceSuffix = "-source";
constexpr std::array<std::string_view, 5> formatNames{"soil", "json", "xmi", "dot", "svg"};

std::string_view prefixOf(const OutputFolder& folder) {
  return folder.command == "classify" ? "class" : folder.command == "validate" ? "case" : "model";
}

std::string stemOf(const OutputFolder& folder, std::size_t number) {
  return fmt::format("{}{}", prefixOf(folder), number);
}

std::string fileName(std::string_view stem, bool isSource, Format format) {
  return fmt::format("{}{}.{}", stem, isSource ? sourceSuffix : "", nameOf(format));
}

bool mayBeWritten(const OutputFolder& folder, std::string_view name, std::optional<std::size_t> count) {
  if (!name.starts_with(prefixOf(folder))) return false;
  std::size_t number = 0;
  std::from_chars(name.data() + prefixOf(folder).size(), name.data() + name.size(), number);
  const bool isSource = folder.command == "validate" && name.find(sourceSuffix) != std::string_view::npos;
  return number >= 1 && number <= count.value_or(number) && std::ranges::any_of(folder.formats, [&](Format format) {
           const std::string stem = stemOf(folder, number);
           const bool holdsSides = format == Format::Xmi && folder.command == "validate" && !isSource;
           return name == fileName(holdsSides ? stem + "-target" : stem, isSource, format);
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
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder.path), {})) {
    const std::string name = path.filename().string();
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
  Survey found = survey(folder, [&](const std::string& name) { return contents.contains(name); });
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

  /// The last file stands for the object model.
  void addXmi(const Manifest::File& whole, const XmiFiles& xmi, std::vector<std::string>& paths) {
    for (const Diagnostic& warning : xmi.warnings) {
      // One example for each attribute is enough.
      if (warned.insert(warning.span ? locationOf(warning.span) : warning.message).second) warnings.push_back(warning);
    }
    for (const auto& [name, text] : xmi.files) {
      const bool isLast = name == xmi.files.back().name;
      Manifest::File& file = manifest.files.emplace_back(isLast ? whole : Manifest::File());
      file.name = name;
      contents[name] = text;
      if (isLast) file.parts = xmi.parts;
      paths.push_back((folder.path / name).string());
    }
  }

  void add(const FolderCase& one, bool isSource, std::vector<std::string>& paths) {
    const ObjectModel& objects = isSource ? *one.source : *one.objects;
    Manifest::File file{.objects = countObjects(objects),
                        .values = toStrings(one.values),
                        .verdicts = verdictsOf(objects, folder.writing, isSource ? content.bindsSource : nullptr),
                        .isSource = isSource};
    const std::string script = scriptHeader(manifest.model, manifest.command) +
                               termComments(manifest.terms, file.values) + "\n" +
                               soilScript(objects, isSource ? nullptr : one.given);
    XmiFiles xmi = std::ranges::count(folder.formats, Format::Xmi) > 0 ? xmiOf(one, isSource) : XmiFiles();
    if (std::ranges::count(folder.formats, Format::Soil) > 0) {
      xmi.parts.clear();
    } else if (xmi.parts.empty()) {
      file.script = script;
    }
    for (const Format format : folder.formats) {
      if (format == Format::Xmi) {
        addXmi(file, xmi, paths);
        file.script.clear();
        continue;
      }
      file.name = fileName(one.stem, isSource, format);
      if (!isSource && one.source != nullptr) file.source = fileName(one.stem, true, format);
      if (isDiagram(format)) {
        addDiagram(file.name, format,
                   isSource ? objectDiagram(objects) : objectDiagram(objects, {one.given, content.sides}));
      } else {
        contents[file.name] = format == Format::Soil ? script : jsonObjectModel(objects);
      }
      paths.push_back((folder.path / file.name).string());
      manifest.files.push_back(file);
      file.script.clear();
    }
  }

  void addDiagram(const std::string& name, Format format, Diagram diagram) {
    contents[name] = format == Format::Dot ? dotFile(diagram) : "";
    if (format == Format::Svg) pictures.push_back(std::move(diagram));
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
      addDiagram(name, format, diagram);
      paths.push_back((folder.path / name).string());
    }
  }

  void finish() {
    std::vector<std::string> drawn = svgFiles(pictures, folder.drawing);
    for (auto next = drawn.begin(); Manifest::File & file : manifest.files) {
      if (file.name.ends_with(nameOf(Format::Svg))) contents[file.name] = std::move(*next++);
      file.digest = digestOf(asPlainText(contents[file.name]));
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
  checkNames(folder, [&](const std::string& name) { return mayBeWritten(folder, name, count); });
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
