#include "cli/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pathKeys[] = {"model",  "constraints", "state",       "terms", "target-terms",
                                         "bounds", "out",         "tests",       "junit", "history",
                                         "merge",  "report",      "report-json", "given", "against"};

/// A key, and an option that makes it void: a section belongs to its bounds file, and the others are alternatives.
constexpr std::pair<std::string_view, std::string_view> displacedBy[] = {{"bounds", "scope"},  {"scope", "bounds"},
                                                                         {"section", "scope"}, {"section", "bounds"},
                                                                         {"count", "all"},     {"all", "count"}};

bool holdsPaths(const FileSetting& setting) {
  return std::ranges::find(pathKeys, setting.key) != std::end(pathKeys);
}

std::optional<Diagnostic> faultIn(const SourceFile& file, const FileSetting& setting, const CommandKeys& keys) {
  std::vector<std::string> commands;
  std::vector<std::string> known;
  for (const auto& [command, taken] : keys) {
    commands.push_back(command);
    if (setting.section.empty() || setting.section == command) known.insert(known.end(), taken.begin(), taken.end());
  }
  if (std::ranges::find(known, setting.key) != known.end()) return std::nullopt;
  const Span place = placeOf(file, setting);
  if (known.empty()) {
    return Diagnostic{Severity::Error, place, fmt::format("the section [{}] names no command", setting.section),
                      suggestName(setting.section, commands)};
  }
  const std::string owner = setting.section.empty() ? "no command has an" : fmt::format("`{}` has no", setting.section);
  return Diagnostic{Severity::Error, place, fmt::format("{} option '{}'", owner, setting.key),
                    suggestName(setting.key, known)};
}

void displace(std::map<std::string, FileSetting>& chosen, const std::string& stronger) {
  chosen.erase(stronger);
  for (const auto& [key, by] : displacedBy) {
    if (by == stronger) chosen.erase(std::string(key));
  }
}

/// The settings still serve, as another revision of a model needs them to, but its results must not replace those
/// of the file's own model, and the user must know where the inputs came from.
void adaptToOtherModel(std::map<std::string, FileSetting>& chosen, const SourceFile& file, std::ostream& notes) {
  const bool droppedOut = chosen.erase("out") > 0;
  if (droppedOut) chosen.erase("format");
  chosen.erase("report");
  std::vector<std::string> inputs;
  for (const auto& [key, setting] : chosen) {
    if (holdsPaths(setting)) inputs.push_back(fmt::format("--{} {}", key, fmt::join(setting.values, " ")));
  }
  if (inputs.empty()) return;
  notes << fmt::format("note: {} names another model, but still supplies {}{}; --no-config turns it off\n", file.name,
                       fmt::join(inputs, " "), droppedOut ? " (not its --out)" : "");
}

}  // namespace

std::vector<FileSetting> applicableSettings(const SourceFile& file, const std::vector<FileSetting>& settings,
                                            const CommandKeys& keys, const CommandLine& line, std::ostream& notes) {
  std::vector<Diagnostic> faults;
  std::map<std::string, FileSetting> chosen;
  std::map<std::string, FileSetting> ofCommand;
  for (FileSetting setting : settings) {
    if (auto fault = faultIn(file, setting, keys)) faults.push_back(std::move(*fault));
    if (!keys.at(line.command).contains(setting.key)) continue;
    if (holdsPaths(setting)) {
      for (std::string& path : setting.values) path = (fs::path(file.name).parent_path() / path).string();
    }
    if (setting.section.empty()) chosen[setting.key] = setting;
    if (setting.section == line.command) ofCommand[setting.key] = setting;
  }
  if (!faults.empty()) throw InputError(std::move(faults));

  for (const auto& [key, setting] : ofCommand) displace(chosen, key);
  chosen.merge(ofCommand);
  std::error_code missing;
  const bool otherModel = chosen.contains("model") && line.values.contains("model") &&
                          std::ranges::none_of(chosen.at("model").values, [&](const std::string& path) {
                            return fs::equivalent(path, line.values.at("model").front(), missing);
                          });
  for (const auto& [key, values] : line.values) displace(chosen, key);
  if (otherModel) adaptToOtherModel(chosen, file, notes);

  std::vector<FileSetting> applicable;
  applicable.reserve(chosen.size());
  for (auto& [key, setting] : chosen) applicable.push_back(std::move(setting));
  return applicable;
}

// CLI11 keeps no positions, so this is the first line that starts with the key, after the section's heading.
Span placeOf(const SourceFile& file, const FileSetting& setting) {
  const std::size_t heading = setting.section.empty() ? 0 : file.text.find("[" + setting.section + "]");
  for (const std::uint32_t start : file.lineStarts) {
    const std::string_view line = lineOf({&file, start, start});
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    if (start >= heading && line.substr(indent).starts_with(setting.key)) {
      const auto begin = static_cast<std::uint32_t>(start + indent);
      return {&file, begin, static_cast<std::uint32_t>(begin + setting.key.size())};
    }
  }
  return {&file, 0, 0};
}

}  // namespace specimen
