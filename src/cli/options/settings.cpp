#include "cli/options/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pathKeys[] = {"model",       "constraints", "state",   "terms",   "target-terms", "bounds",
                                         "out",         "tests",       "junit",   "history", "merge",        "report",
                                         "report-json", "given",       "against", "like"};

constexpr std::string_view outputKeys[] = {"out", "report", "junit", "history", "report-json", "output"};

/// Their values are NAME=FILE.
constexpr std::string_view namedPathKeys[] = {"metamodel", "library", "input", "output"};

/// A key, and an option that makes it void: a section belongs to its bounds file, and the others are alternatives.
constexpr std::pair<std::string_view, std::string_view> displacedBy[] = {{"bounds", "scope"},  {"scope", "bounds"},
                                                                         {"section", "scope"}, {"section", "bounds"},
                                                                         {"count", "all"},     {"all", "count"}};

bool holdsPaths(const FileSetting& setting) {
  return std::ranges::count(pathKeys, setting.key) + std::ranges::count(namedPathKeys, setting.key) > 0;
}

/// Where the path begins in a value of the setting.
std::size_t startOfPath(const FileSetting& setting, const std::string& value) {
  return std::ranges::count(namedPathKeys, setting.key) > 0 ? value.find('=') + 1 : 0;
}

bool isWrittenTo(const FileSetting& setting, const CommandLine& line) {
  if (setting.key == "tests") return line.values.contains("update") || line.values.contains("strengthen");
  return std::ranges::find(outputKeys, setting.key) != std::end(outputKeys);
}

std::optional<Diagnostic> faultIn(const FileSetting& setting, const CommandKeys& keys) {
  std::vector<std::string> commands;
  std::vector<std::string> known;
  for (const auto& [command, taken] : keys) {
    commands.push_back(command);
    if (setting.section.empty() || setting.section == command) known.insert(known.end(), taken.begin(), taken.end());
  }
  if (std::ranges::find(known, setting.key) != known.end()) return std::nullopt;
  const Span place = setting.place;
  if (known.empty()) {
    return Diagnostic{Severity::Error, place,
                      fmt::format("the section [{}] names no command", printable(setting.section)),
                      suggestName(setting.section, commands)};
  }
  const std::string owner = setting.section.empty() ? "no command has an" : fmt::format("`{}` has no", setting.section);
  return Diagnostic{Severity::Error, place, fmt::format("{} option '{}'", owner, printable(setting.key)),
                    suggestName(setting.key, known)};
}

void displace(std::map<std::string, FileSetting>& chosen, const std::string& stronger) {
  chosen.erase(stronger);
  for (const auto& [key, by] : displacedBy) {
    if (by == stronger) chosen.erase(std::string(key));
  }
}

/// Whether the command line names a model, and the file names only others: for this command if it has one for it.
bool isOtherModel(const std::vector<FileSetting>& settings, const std::map<std::string, FileSetting>& chosen,
                  const CommandLine& line) {
  if (!line.values.contains("model")) return false;
  const auto resolved = [](const std::vector<std::string>& paths) {
    std::set<fs::path> files;
    std::error_code unreachable;
    for (const std::string& path : paths) files.insert(fs::weakly_canonical(path, unreachable));
    return files;
  };
  const std::set<fs::path> named = resolved(line.values.at("model"));
  if (chosen.contains("model")) return resolved(chosen.at("model").values) != named;
  bool hasModel = false;
  for (const FileSetting& setting : settings) {
    if (setting.key != "model") continue;
    if (resolved(setting.values) == named) return false;
    hasModel = true;
  }
  return hasModel;
}

/// The settings still serve, as another revision of a model needs them to, but its results must not replace those
/// of the file's own model, and the user must know where the inputs came from.
void adaptToOtherModel(std::map<std::string, FileSetting>& chosen, const SourceFile& file, const CommandLine& line,
                       std::ostream& notes) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  for (const auto& [key, setting] : chosen) {
    if (isWrittenTo(setting, line)) {
      outputs.push_back("--" + key);
    } else if (holdsPaths(setting)) {
      inputs.push_back(printable(fmt::format("--{} {}", key, fmt::join(setting.values, " "))));
    }
  }
  if (chosen.contains("out")) chosen.erase("format");
  std::erase_if(chosen, [&](const auto& entry) { return isWrittenTo(entry.second, line); });
  const std::string dropped = fmt::to_string(fmt::join(outputs, ", "));
  if (!inputs.empty()) {
    notes << fmt::format("note: {} names another model, but still supplies {}{}; --no-config turns it off\n", file.name,
                         fmt::join(inputs, " "), outputs.empty() ? "" : " (not its " + dropped + ")");
  } else if (!outputs.empty()) {
    notes << fmt::format("note: {} names another model, so this run does without its {}\n", file.name, dropped);
  }
}

/// The file may have come with a stranger's model.
void requireConsent(const FileSetting& setting, const SourceFile& file, const CommandLine& line) {
  if (setting.key == "run") {
    throw InputError(setting.place, "only the command line may ask for a program to be run",
                     "if you trust this command, give it with --run; to do without it, remove the key");
  }
  if (!isWrittenTo(setting, line) || line.values.contains("config")) return;
  for (const std::string& value : setting.values) {
    const std::string path = value.substr(startOfPath(setting, value));
    if (liesWithin(path, fs::path(file.name).parent_path())) continue;
    throw InputError(
        setting.place, fmt::format("'{}' leads out of the folder of {}", printable(path), file.name),
        fmt::format("to write there, give --{} or --config {} on the command line", setting.key, file.name));
  }
}

}  // namespace

std::vector<FileSetting> applicableSettings(const SourceFile& file, const CommandKeys& keys, const CommandLine& line,
                                            std::ostream& notes) {
  std::vector<FileSetting> settings = settingsIn(file);
  std::vector<Diagnostic> faults;
  std::map<std::string, FileSetting> chosen;
  std::map<std::string, FileSetting> ofCommand;
  for (FileSetting& setting : settings) {
    if (auto fault = faultIn(setting, keys)) faults.push_back(std::move(*fault));
    if (!keys.at(line.command).contains(setting.key)) continue;
    if (holdsPaths(setting)) {
      for (std::string& value : setting.values) {
        const std::size_t start = startOfPath(setting, value);
        value = value.substr(0, start) + (fs::path(file.name).parent_path() / value.substr(start)).string();
      }
    }
    if (setting.section.empty()) chosen[setting.key] = setting;
    if (setting.section == line.command) ofCommand[setting.key] = setting;
  }
  if (!faults.empty()) throw InputError(std::move(faults));

  for (const auto& [key, setting] : ofCommand) displace(chosen, key);
  chosen.merge(ofCommand);
  const bool otherModel = isOtherModel(settings, chosen, line);
  for (const auto& [key, values] : line.values) displace(chosen, key);
  if (otherModel) adaptToOtherModel(chosen, file, line, notes);

  for (const auto& [key, setting] : chosen) requireConsent(setting, file, line);
  return mapped(chosen, [](const auto& entry) { return entry.second; });
}

}  // namespace specimen
