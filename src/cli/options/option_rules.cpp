#include "cli/options/option_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

/// A hint for a file that was named without its option.
std::string optionForFile(std::string_view path) {
  constexpr std::pair<std::string_view, std::string_view> options[] = {
      {".soil", "--state"},        {".cmd", "--state"}, {".xmi", "--state"},       {".json", "--state"},
      {".properties", "--bounds"}, {".ct", "--terms"},  {".invs", "--constraints"}};
  for (const auto& [extension, option] : options) {
    if (path.ends_with(extension)) return fmt::format("did you mean {} {}?", option, path);
  }
  return "";
}

}  // namespace

void refuseUsage(std::string_view command, std::string message, const std::string& suggestion) {
  const std::string help = fmt::format("see `specimen {}{}--help`", command, command.empty() ? "" : " ");
  throw InputError({}, std::move(message), suggestion.empty() ? help : suggestion);
}

bool isPartOfEcoreModel(const std::string& path) {
  return path.ends_with(".ecore") || path.ends_with(".ocl");
}

void checkOptions(const Options& options) {
  const auto require = [&](bool holds, std::string_view complaint) {
    if (!holds) refuseUsage(options.command, fmt::format("`{}` {}", options.command, complaint));
  };
  const bool needsNoModel = options.command == "eval" && options.state.empty() && options.constraints.empty();
  const MutateOptions& mutate = options.mutate;
  require(!options.model.empty() || needsNoModel || (mutate.show && mutate.history), "needs a MODEL");
  for (const std::string& further : options.model | std::views::drop(1)) {
    if (isPartOfEcoreModel(further)) continue;
    refuseUsage(options.command, fmt::format("`{}` does not take '{}' here", options.command, further),
                optionForFile(further));
  }
  require(options.expr || options.command != "eval", "needs --expr");
  require(options.terms || options.command != "classify", "needs --terms");
  require(!options.state.empty() || options.command != "complete", "needs --state");
  require(options.tests || options.command != "test", "needs a DIR with the suite");
  require((!options.source.empty() && !options.target.empty()) || options.command != "validate",
          "needs --source and --target");
  require(options.tests || mutate.show || options.command != "mutate", "needs --tests");
  require(options.source.empty() == options.target.empty(), "takes --source and --target together");
  require(mutate.shards == 1 || !(mutate.strengthen || mutate.minimize),
          "takes --strengthen and --minimize with --merge, not with --shard");
  require(!options.state.empty() || !(options.draw.given || options.draw.against),
          "takes --given and --against only with --state");
  require(options.count != 0, "needs a --count of at least 1");
  require(!options.bounds || !options.scope, "takes --bounds or --scope, not both");
  require(options.bounds || !options.section, "takes --section only with --bounds");
  const SimulateOptions& simulate = options.simulate;
  require(std::ranges::count(std::array{simulate.reach.has_value(), simulate.verify, simulate.cover}, true) <= 1,
          "takes only one of --reach, --verify and --cover");
  require(simulate.asksSolver() || !options.out || options.command != "simulate",
          "takes --out only with --reach, --verify or --cover");
}

std::vector<Format> formatsFor(const Options& options, const std::vector<std::string>& names) {
  const bool draws = options.command == "draw";
  std::vector<Format> formats;
  for (const std::string& name : names) {
    const std::optional<Format> format = formatNamed(name);
    if (!format) refuseUsage(options.command, fmt::format("'{}' is not a --format", name));
    if (format != Format::Soil && !options.out && !draws) {
      refuseUsage(options.command, fmt::format("--format {} needs --out", name));
    }
    if (std::ranges::find(formats, format) == formats.end()) formats.push_back(*format);
  }
  return formats.empty() && !draws ? std::vector{Format::Soil} : formats;
}

std::optional<std::chrono::steady_clock::time_point> deadlineOf(const Options& options,
                                                                std::chrono::steady_clock::time_point start) {
  if (!options.timeout) return std::nullopt;
  const std::chrono::duration<double> timeout(*options.timeout);
  return start + std::chrono::duration_cast<std::chrono::steady_clock::duration>(timeout);
}

}  // namespace specimen
