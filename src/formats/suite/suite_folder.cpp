#include "formats/suite/suite_folder.hpp"

#include <fmt/format.h>

#include <set>

#include "base/diagnostic.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/state_files.hpp"
#include "formats/suite/locked_folder.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/trace/trace_text.hpp"
#include "formats/trace/write_trace.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

constexpr int scriptVersion = 1;

bool isScript(const fs::path& path) {
  const fs::path extension = path.extension();
  return extension == ".soil" || extension == ".cmd" || extension == ".SOIL" || extension == ".CMD";
}

bool isXmiFile(const fs::path& path) {
  return path.extension() == ".xmi" || path.extension() == ".XMI";
}

/// The XMI files that go before "NAME-target.xmi" in one case.
std::vector<std::string> filesBefore(const std::string& name, const std::set<std::string>& names) {
  constexpr std::string_view last = "-target.xmi";
  if (!name.ends_with(last)) return {};
  const std::string stem = name.substr(0, name.size() - last.size());
  std::vector<std::string> before{stem + "-source.xmi", stem + "-correspondence.xmi"};
  std::erase_if(before, [&](const std::string& other) { return !names.contains(other); });
  return before;
}

/// Takes what the manifest accounts for out of `names`.
void addRecorded(const fs::path& root, const fs::path& within, std::set<std::string>& names, Sources& sources,
                 Suite& suite) {
  if (!names.contains(std::string(manifestName))) return;
  const SourceFile& text = sources.load(root / within / manifestName);
  if (!isManifest(text.text)) return;
  const Manifest manifest = readManifest(text.text, text.name);
  requireFinished(manifest, root / within);
  const std::set<std::string> present = namesIn(root / within, innerFoldersOf(manifest));
  for (const Manifest::File& file : manifest.files) {
    names.erase(file.name);
    const bool exists = present.contains(file.name);
    if (file.isAttachment || (file.isAdded && !exists)) continue;
    if (file.script.empty() && file.parts.empty() && !isScript(file.name)) continue;
    TestCase test{(within / file.name).string(),
                  nullptr,
                  {Expectation::Kind::Recorded, file.verdicts, manifest.terms, file.values},
                  file.isSource};
    test.digest = file.digest;
    test.listedAs = file.name;
    const fs::path path = root / test.name;
    if (exists)
      test.script =
          file.script.empty() ? &sources.loadData(path) : &sources.add(path.string() + " (as a script)", file.script);
    for (const std::string& part : file.parts) {
      if (!present.contains(part)) test.script = nullptr;
      if (test.script != nullptr && part != file.name) test.earlier.push_back(&sources.loadData(root / within / part));
    }
    suite.push_back(std::move(test));
  }
}

void addFolder(const fs::path& root, const fs::path& within, Sources& sources, const Control& control, Suite& suite) {
  const LockedFolder locked(root / within, LockedFolder::Access::Read, control);
  std::set<std::string> names = namesIn(root / within, {});
  addRecorded(root, within, names, sources, suite);
  std::set<std::string> companions;
  for (const std::string& name : names) {
    for (std::string& other : filesBefore(name, names)) companions.insert(std::move(other));
  }
  for (const std::string& name : names) {
    if (name.starts_with('.') || name.starts_with('_')) continue;
    const fs::path path = within / name;
    if (fs::is_directory(fs::symlink_status(root / path))) {
      addFolder(root, path, sources, control, suite);
    } else if (isScript(path) || (isXmiFile(path) && !companions.contains(name)) || holdsJsonState(root / path)) {
      const SourceFile& script = sources.loadData(root / path);
      suite.push_back({path.string(), &script, expectationOf(script, path.string())});
      for (const std::string& other : filesBefore(name, names))
        suite.back().earlier.push_back(&sources.loadData(root / within / other));
    }
  }
}

void addTraces(const fs::path& root, const fs::path& within, Sources& sources, const Control& control, Suite& suite) {
  const LockedFolder locked(root / within, LockedFolder::Access::Read, control);
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(root / within), {})) {
    const std::string name = path.filename().string();
    if (name.starts_with('.') || name.starts_with('_')) continue;
    if (fs::is_directory(fs::symlink_status(path))) {
      addTraces(root, within / name, sources, control, suite);
    } else if (name.ends_with(traceExtension) && !fs::is_directory(path)) {
      suite.push_back({(within / name).string(), &sources.loadData(path)});
    }
  }
}

Suite casesBy(decltype(addFolder)& add, const fs::path& folder, Sources& sources, const Control& control) try {
  Suite suite;
  add(folder, {}, sources, control, suite);
  return suite;
} catch (const fs::filesystem_error& error) {
  throw InputError({}, fmt::format("cannot read the suite '{}': {}", folder.string(), error.code().message()));
}

}  // namespace

Suite readSuite(const fs::path& folder, Sources& sources, const Control& control) {
  return casesBy(addFolder, folder, sources, control);
}

Suite tracesIn(const fs::path& folder, Sources& sources, const Control& control) {
  return casesBy(addTraces, folder, sources, control);
}

Manifest finishedManifest(const fs::path& folder) {
  Manifest manifest = ownManifest(folder).value_or(Manifest());
  requireFinished(manifest, folder);
  return manifest;
}

void renewTraceFile(const std::filesystem::path& path, const Trace& trace, const Control& control) {
  const LockedFolder locked(path.parent_path(), LockedFolder::Access::Write, control);
  const std::string text = traceFile(trace);
  const std::string digest = digestOf(plainText(path).value_or(""));
  const std::optional<std::string> listing = plainText(path.parent_path() / manifestName);
  if (listing && isSealed(*listing)) {
    Manifest manifest = *ownManifest(path.parent_path());
    for (Manifest::File& file : manifest.files) {
      if (file.name != path.filename() || file.digest != digest) continue;
      manifest.superseded.push_back({file.name, file.digest});
      file.digest = digestOf(text);
      return locked.replace(manifest, {{file.name, text}}, {});
    }
  }
  writeReportFile(path, traceMark, text);
}

std::string scriptHeader(std::string_view model, std::string_view command) {
  return soilComment(
      fmt::format("An object model of {}, from `specimen {}` (script format {}).", model, command, scriptVersion));
}

std::string termComments(std::span<const TermText> terms, std::span<const std::string> values) {
  std::string comments;
  for (std::size_t term = 0; term < values.size(); ++term) {
    comments += soilComment(fmt::format("{} = {}", terms[term].name, values[term]));
  }
  return comments;
}

}  // namespace specimen
