#include "jobs/suite/update.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/system/files.hpp"
#include "formats/soil/write_script.hpp"
#include "formats/suite/locked_folder.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "formats/trace/trace_text.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

std::string expectationComment(std::span<const ConstraintVerdict> verdicts) {
  std::vector<std::string> violated;
  for (const ConstraintVerdict& verdict : verdicts) {
    if (verdict.holds == false) violated.push_back(verdict.constraint);
  }
  return soilComment(violated.empty() ? "expect: valid"
                                      : fmt::format("expect: violates {}", fmt::join(violated, ", ")));
}

/// "class1" for "class1.soil", and for "class1/Guest.csv".
fs::path caseOf(const fs::path& file) {
  return file.begin()->stem();
}

/// Changes to one manifest, and to the scripts that it lists.
struct Update {
  fs::path folder;
  Manifest manifest;
  std::map<std::string, std::string> contents;
  std::set<std::size_t, std::greater<>> lostTerms;

  void accept(const TestCase& test, const CaseResult& result) {
    const std::string& name = test.listedAs;
    const auto listed = std::ranges::find(manifest.files, name, &Manifest::File::name);
    if (listed == manifest.files.end() || listed->digest != test.digest)
      refuseToReplace(folder / manifestName, "another run has changed the suite meanwhile", "try again");
    for (Manifest::File& file : manifest.files) {
      if (caseOf(file.name) != caseOf(name)) continue;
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

std::vector<std::string> acceptChanges(const fs::path& folder, const Suite& suite, std::span<const CaseResult> results,
                                       const Control& control) {
  std::map<fs::path, std::vector<std::size_t>> changedIn;
  std::vector<std::string> accepted;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const CaseResult& result = results[index];
    const bool isRecorded = suite[index].expectation.kind == Expectation::Kind::Recorded;
    if (!isRecorded || result.changes.empty() || !result.objects || !result.undecided.empty()) continue;
    const std::string within = result.name.substr(0, result.name.size() - suite[index].listedAs.size());
    changedIn[(folder / within).parent_path()].push_back(index);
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
  if (manifest.command.empty()) manifest = {"mutate", model.name, "satisfiable"};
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

}  // namespace specimen
