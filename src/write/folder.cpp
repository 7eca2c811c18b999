#include "write/folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <set>

#include "base/diagnostic.hpp"
#include "base/files.hpp"
#include "write/json.hpp"
#include "write/manifest.hpp"
#include "write/soil.hpp"
#include "write/words.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

constexpr int scriptVersion = 1;
constexpr std::size_t anySize = std::numeric_limits<std::size_t>::max();

struct Entry {
  const ObjectModel* objects = nullptr;
  const ObjectModel* given = nullptr;
  std::vector<std::string> values;
};

std::string_view stemOf(const OutputFolder& folder) {
  return folder.command == "classify" ? "class" : "model";
}

std::string fileName(const OutputFolder& folder, std::size_t number, Format format) {
  return fmt::format("{}{}.{}", stemOf(folder), number, nameOf(format));
}

bool mayBeWritten(const OutputFolder& folder, std::string_view name, std::optional<std::size_t> count) {
  if (!name.starts_with(stemOf(folder))) return false;
  std::size_t number = 0;
  std::from_chars(name.data() + stemOf(folder).size(), name.data() + name.size(), number);
  return number >= 1 && number <= count.value_or(number) &&
         std::ranges::any_of(folder.formats, [&](Format format) { return name == fileName(folder, number, format); });
}

[[noreturn]] void refuse(const fs::path& file, std::string_view because) {
  throw InputError({}, fmt::format("will not replace '{}': {}", file.string(), because),
                   "move the file away, or give --out another folder");
}

void requireWritable(const fs::path& folder) {
  fs::path nearest = fs::absolute(folder);
  while (!fs::exists(fs::symlink_status(nearest))) nearest = nearest.parent_path();
  const bool isFolder = fs::is_directory(nearest);
  if (isFolder && access(nearest.c_str(), W_OK | X_OK) == 0) return;
  throw InputError({}, fmt::format("cannot write to '{}': '{}' is {}", folder.string(), nearest.string(),
                                   isFolder ? "read-only" : "not a folder"));
}

/// Specimen writes no links, so a link is the user's whatever it points to.
bool isPlainFile(const fs::path& path) {
  return fs::is_regular_file(fs::symlink_status(path));
}

bool isAnInput(const OutputFolder& folder, const fs::path& path) {
  std::error_code notComparable;
  return std::ranges::any_of(folder.inputs,
                             [&](const fs::path& input) { return fs::equivalent(input, path, notComparable); });
}

std::multimap<std::string, std::string> recordedDigests(const fs::path& manifest) {
  std::multimap<std::string, std::string> digests;
  if (!fs::exists(fs::symlink_status(manifest))) return digests;
  const auto files = isPlainFile(manifest) ? filesListedIn(readFile(manifest, {}, anySize)) : std::nullopt;
  if (!files) refuse(manifest, "this version of Specimen did not write it, or it was changed since");
  for (const Manifest::File& file : *files) digests.emplace(file.name, file.digest);
  return digests;
}

/// The files that Specimen owns, having made sure that no other is in the way of `count` object models.
std::vector<Manifest::File> survey(const OutputFolder& folder, std::optional<std::size_t> count) {
  requireWritable(folder.path);
  if (!fs::exists(folder.path)) return {};
  const auto digests = recordedDigests(folder.path / manifestName);
  std::vector<Manifest::File> owned;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder.path), {})) {
    const std::string name = path.filename().string();
    const auto [first, last] = digests.equal_range(name);
    const std::string digest = first != last && isPlainFile(path) ? digestOf(readFile(path, {}, anySize)) : "";
    if (std::any_of(first, last, [&](const auto& recorded) { return recorded.second == digest; })) {
      if (isAnInput(folder, path)) refuse(path, "it is an input of this run");
      owned.push_back({.name = name, .digest = digest});
    } else if (mayBeWritten(folder, name, count)) {
      refuse(path, first != last ? "it was changed since Specimen wrote it" : "Specimen did not write it");
    }
  }
  return owned;
}

std::string contentOf(const Entry& entry, const Manifest& manifest, Format format) {
  if (format == Format::Json) return jsonObjectModel(*entry.objects);
  std::string header = soilComment(fmt::format("An object model of {}, from `specimen {}` (script format {}).",
                                               manifest.model, manifest.command, scriptVersion));
  for (std::size_t term = 0; term < entry.values.size(); ++term) {
    header += soilComment(fmt::format("{} = {}", manifest.terms[term].name, entry.values[term]));
  }
  return header + "\n" + soilScript(*entry.objects, entry.given);
}

/// The manifest goes first and lists both the old and the new files, so that wherever a run is killed, the next
/// still knows every file as Specimen's own.
void replaceFiles(const fs::path& folder, Manifest manifest, const std::map<std::string, std::string>& contents) {
  fs::create_directories(folder);
  if (!manifest.superseded.empty() || !contents.empty()) {
    Manifest unfinished = manifest;
    unfinished.status = Status::Unknown;
    unfinished.exhaustive = false;
    writeFile(folder / manifestName, toText(unfinished));
  }
  for (const auto& [name, content] : contents) writeFile(folder / name, content);
  for (const Manifest::File& old : manifest.superseded) {
    if (!contents.contains(old.name)) fs::remove(folder / old.name);
  }
  manifest.superseded.clear();
  writeFile(folder / manifestName, toText(manifest));
}

[[noreturn]] void rethrowAsInputError(const OutputFolder& folder, const fs::filesystem_error& error) {
  throw InputError({}, fmt::format("cannot write to '{}': {}", folder.path.string(), error.code().message()));
}

WrittenFiles writeEntries(const OutputFolder& folder, const Model& model, const Outcome& outcome,
                          std::span<const Term> terms, const std::vector<Entry>& entries) {
  Manifest manifest{folder.command, model.name, outcome.status, outcome.exhaustive};
  for (const Term& term : terms) manifest.terms.push_back({term.name, std::string(textOf(term.expr.span))});
  std::map<std::string, std::string> contents;
  WrittenFiles written;
  for (const Entry& entry : entries) {
    std::vector<std::string>& paths = written.emplace_back();
    for (const Format format : folder.formats) {
      const std::string name = fileName(folder, written.size(), format);
      const std::string& content = contents[name] = contentOf(entry, manifest, format);
      manifest.files.push_back({name, digestOf(content), entry.objects->size(), entry.values});
      paths.push_back((folder.path / name).string());
    }
  }
  try {
    manifest.superseded = survey(folder, entries.size());
    replaceFiles(folder.path, std::move(manifest), contents);
  } catch (const fs::filesystem_error& error) {
    rethrowAsInputError(folder, error);
  }
  return written;
}

}  // namespace

std::string_view nameOf(Format format) {
  return format == Format::Soil ? "soil" : "json";
}

void checkFolder(const OutputFolder& folder, std::optional<std::size_t> count) {
  try {
    survey(folder, count);
  } catch (const fs::filesystem_error& error) {
    rethrowAsInputError(folder, error);
  }
}

WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const FindReport& report) {
  std::vector<Entry> entries;
  entries.reserve(report.result.models.size());
  for (const ObjectModel& found : report.result.models) entries.push_back({&found, report.given});
  return writeEntries(folder, model, report.result.outcome, {}, entries);
}

WrittenFiles writeFolder(const OutputFolder& folder, const Model& model, const ClassifyReport& report) {
  std::vector<Entry> entries;
  entries.reserve(report.result.classes.size());
  for (const EquivalenceClass& found : report.result.classes) {
    entries.push_back({&found.representative, nullptr, toStrings(found.values)});
  }
  return writeEntries(folder, model, report.result.outcome, report.terms, entries);
}

}  // namespace specimen
