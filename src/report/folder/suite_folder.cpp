#include "report/folder/suite_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/state_files.hpp"
#include "model/net.hpp"
#include "report/folder/locked_folder.hpp"
#include "report/folder/owned_files.hpp"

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

/// The folder may hold the files of two runs, and the staged ones that would complete it are gone.
void requireFinished(const Manifest& manifest, const fs::path& folder) {
  if (manifest.superseded.empty()) return;
  throw InputError({}, fmt::format("the run that wrote '{}' did not finish", (folder / manifestName).string()),
                   "repeat that run first");
}

/// Takes what the manifest accounts for out of `names`.
void addRecorded(const fs::path& root, const fs::path& within, std::set<std::string>& names, Sources& sources,
                 Suite& suite) {
  if (!names.contains(std::string(manifestName))) return;
  const SourceFile& text = sources.load(root / within / manifestName);
  if (!isManifest(text.text)) return;
  const Manifest manifest = readManifest(text.text, text.name);
  requireFinished(manifest, root / within);
  const std::set<std::string> present = names;
  for (const Manifest::File& file : manifest.files) {
    const bool exists = names.erase(file.name) > 0;
    if (file.isAttachment || (file.isAdded && !exists)) continue;
    if (file.script.empty() && file.parts.empty() && !isScript(file.name)) continue;
    TestCase test{(within / file.name).string(),
                  nullptr,
                  {Expectation::Kind::Recorded, file.verdicts, manifest.terms, file.values},
                  file.isSource};
    test.digest = file.digest;
    const fs::path path = root / test.name;
    if (exists)
      test.script =
          file.script.empty() ? &sources.load(path) : &sources.add(path.string() + " (as a script)", file.script);
    for (const std::string& part : file.parts) {
      if (!present.contains(part)) test.script = nullptr;
      if (test.script != nullptr && part != file.name) test.earlier.push_back(&sources.load(root / within / part));
    }
    suite.push_back(std::move(test));
  }
}

void addFolder(const fs::path& root, const fs::path& within, Sources& sources, const Control& control, Suite& suite) {
  const LockedFolder locked(root / within, LockedFolder::Access::Read, control);
  std::set<std::string> names;
  for (const fs::path& path : fs::directory_iterator(root / within)) names.insert(path.filename().string());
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
      const SourceFile& script = sources.load(root / path);
      suite.push_back({path.string(), &script, expectationOf(script, path.string())});
      for (const std::string& other : filesBefore(name, names))
        suite.back().earlier.push_back(&sources.load(root / within / other));
    }
  }
}

Manifest finishedManifest(const fs::path& folder) {
  Manifest manifest = ownManifest(folder).value_or(Manifest());
  requireFinished(manifest, folder);
  return manifest;
}

std::string expectationComment(std::span<const ConstraintVerdict> verdicts) {
  std::vector<std::string> violated;
  for (const ConstraintVerdict& verdict : verdicts) {
    if (verdict.holds == false) violated.push_back(verdict.constraint);
  }
  return soilComment(violated.empty() ? "expect: valid"
                                      : fmt::format("expect: violates {}", fmt::join(violated, ", ")));
}

/// Changes to one manifest, and to the scripts that it lists.
struct Update {
  fs::path folder;
  Manifest manifest;
  std::map<std::string, std::string> contents;
  std::set<std::size_t, std::greater<>> lostTerms;

  void accept(const TestCase& test, const CaseResult& result) {
    const std::string name = fs::path(test.name).filename().string();
    const auto listed = std::ranges::find(manifest.files, name, &Manifest::File::name);
    if (listed == manifest.files.end() || listed->digest != test.digest)
      refuseToReplace(folder / manifestName, "another run has changed the suite meanwhile", "try again");
    for (Manifest::File& file : manifest.files) {
      if (fs::path(file.name).stem() != fs::path(name).stem()) continue;
      const std::string before = commentsOn(file);
      for (std::size_t term = 0; term < std::min(result.values.size(), file.values.size()); ++term) {
        file.values[term] = result.values[term].value_or(file.values[term]);
        if (!result.values[term]) lostTerms.insert(term);
      }
      file.verdicts = result.verdicts;
      file.objects = countObjects(*result.objects);
      if (file.name == name) reword(file, before, commentsOn(file));
    }
  }

  std::string commentsOn(const Manifest::File& file) const {
    return file.isAdded ? expectationComment(file.verdicts) : termComments(manifest.terms, file.values);
  }

  void reword(Manifest::File& file, const std::string& before, const std::string& after) {
    std::optional<std::string> text = plainText(folder / file.name);
    if (before == after || !text || digestOf(*text) != file.digest) return;
    const std::size_t place = text->find(before);
    if (place == std::string::npos) return;
    manifest.superseded.push_back({file.name, file.digest});
    file.digest = digestOf(contents[file.name] = text->replace(place, before.size(), after));
  }

  void write(const LockedFolder& locked) {
    for (const std::size_t lost : lostTerms) {
      const auto position = static_cast<std::ptrdiff_t>(lost);
      manifest.terms.erase(manifest.terms.begin() + position);
      for (Manifest::File& file : manifest.files) {
        if (!file.values.empty()) file.values.erase(file.values.begin() + position);
      }
    }
    locked.replace(manifest, contents, {});
  }
};

}  // namespace

Suite readSuite(const fs::path& folder, Sources& sources, const Control& control) try {
  Suite suite;
  addFolder(folder, {}, sources, control, suite);
  return suite;
} catch (const fs::filesystem_error& error) {
  throw InputError({}, fmt::format("cannot read the suite '{}': {}", folder.string(), error.code().message()));
}

std::vector<std::string> acceptChanges(const fs::path& folder, const Suite& suite, std::span<const CaseResult> results,
                                       const Control& control) {
  std::map<fs::path, std::vector<std::size_t>> changedIn;
  std::vector<std::string> accepted;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const CaseResult& result = results[index];
    const bool isRecorded = suite[index].expectation.kind == Expectation::Kind::Recorded;
    if (!isRecorded || result.changes.empty() || !result.objects || !result.undecided.empty()) continue;
    changedIn[(folder / result.name).parent_path()].push_back(index);
    accepted.push_back(result.name);
  }
  for (const auto& [place, changed] : changedIn) {
    const LockedFolder locked(place, LockedFolder::Access::Write, control);
    Update update{place, finishedManifest(place)};
    for (const std::size_t index : changed) update.accept(suite[index], results[index]);
    update.write(locked);
  }
  return accepted;
}

void checkAdding(const fs::path& folder, const Control& control) {
  requireWritable(folder);
  const LockedFolder locked(folder, LockedFolder::Access::Read, control);
  finishedManifest(folder);
}

std::vector<std::string> addTests(const fs::path& folder, const Model& model, std::span<const NewTest> tests,
                                  const Control& control) {
  const LockedFolder locked(folder, LockedFolder::Access::Write, control);
  Manifest manifest = finishedManifest(folder);
  if (manifest.command.empty()) manifest = {"mutate", model.name, Status::Satisfiable};
  std::error_code reportedByWriting;
  const auto isTaken = [&](const std::string& name) {
    return fs::exists(fs::symlink_status(folder / name, reportedByWriting)) ||
           std::ranges::count(manifest.files, name, &Manifest::File::name) > 0;
  };
  std::vector<std::string> names;
  std::map<std::string, std::string> scripts;
  std::size_t number = 0;
  for (const NewTest& test : tests) {
    std::string& name = names.emplace_back();
    while (name.empty() || isTaken(name))
      name = fmt::format("added{}{}", ++number, test.isTrace ? traceExtension : ".soil");
    if (test.isTrace) {
      // No manifest lists it: a trace is a whole case by itself.
      writeFile(folder / name, test.script);
      continue;
    }
    const std::string script = scriptHeader(model.name, "mutate") +
                               soilComment(fmt::format("It kills mutants of {}.", fmt::join(test.sites, ", "))) +
                               expectationComment(test.verdicts) + "\n" + test.script;
    scripts[name] = script;
    manifest.files.push_back({.name = name,
                              .digest = digestOf(script),
                              .objects = test.objects,
                              .verdicts = test.verdicts,
                              .isAdded = true});
  }
  if (!scripts.empty()) locked.replace(std::move(manifest), scripts, {});
  return names;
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
