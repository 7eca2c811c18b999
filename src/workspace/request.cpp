#include "workspace/request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/overloaded.hpp"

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

bool isAtl(const ModelFiles& files) {
  return !files.model.empty() && files.model.front().ends_with(".atl");
}

bool isPartOfEcoreModel(const std::string& path) {
  return path.ends_with(".ecore") || path.ends_with(".ocl");
}

const char* Request::command() const {
  return std::visit([](const auto& asked) { return asked.name; }, question);
}

void checkRequest(const ModelFiles& files, const Request& request) {
  const auto require = [&](bool holds, std::string_view complaint) {
    if (!holds) refuseUsage(request.command(), fmt::format("`{}` {}", request.command(), complaint));
  };
  const auto needsNoModel = Overloaded{
      [&](const question::Eval&) { return request.state.empty() && files.constraints.empty(); },
      [](const question::Mutate& asked) { return asked.show && asked.history; }, [](const auto&) { return false; }};
  require(!files.model.empty() || std::visit(needsNoModel, request.question), "needs a MODEL");
  if (std::holds_alternative<question::Transform>(request.question)) require(isAtl(files), "needs an .atl file");
  if (isAtl(files)) {
    require(std::holds_alternative<question::Transform>(request.question) ||
                std::holds_alternative<question::Check>(request.question),
            "does not take an .atl file");
    require(files.model.size() == 1 && files.constraints.empty() && request.state.empty() && !request.report,
            "takes an .atl file without further models, --constraints, --state or --report");
  }
  for (const std::string& further : files.model | std::views::drop(1)) {
    if (isPartOfEcoreModel(further)) continue;
    refuseUsage(request.command(), fmt::format("`{}` does not take '{}' here", request.command(), further),
                optionForFile(further));
  }
  const auto checkOwn = Overloaded{
      [&](const question::Eval& asked) { require(asked.expr.has_value(), "needs --expr"); },
      [&](const question::Classify& asked) { require(asked.terms.has_value(), "needs --terms"); },
      [&](const question::Find& asked) { require(asked.count != 0, "needs a --count of at least 1"); },
      [&](const question::Complete& asked) {
        require(!request.state.empty(), "needs --state");
        require(asked.count != 0, "needs a --count of at least 1");
      },
      [&](const question::Generate& asked) {
        require(!asked.order.objects.empty(), "needs --objects");
        require(asked.order.violators != 0, "needs --violators of at least 1");
        require(asked.order.violate || !asked.order.violators, "takes --violators only with --violate");
      },
      [&](const question::Test& asked) { require(asked.tests.has_value(), "needs a DIR with the suite"); },
      [&](const question::Validate&) {
        require(!request.source.empty() && !request.target.empty(), "needs --source and --target");
      },
      [&](const question::Mutate& asked) {
        require(asked.tests || asked.show, "needs --tests");
        require(asked.shards == 1 || !(asked.strengthen || asked.minimize),
                "takes --strengthen and --minimize with --merge, not with --shard");
      },
      [&](const question::Draw& asked) {
        require(!request.state.empty() || !(asked.given || asked.against),
                "takes --given and --against only with --state");
      },
      [&](const question::Simulate& asked) {
        require(std::ranges::count(std::array{asked.reach.has_value(), asked.verify, asked.cover}, true) <= 1,
                "takes only one of --reach, --verify and --cover");
        require(asked.asksSolver() || !request.out, "takes --out only with --reach, --verify or --cover");
      },
      [](const auto&) {}};
  std::visit(checkOwn, request.question);
  require(request.source.empty() == request.target.empty(), "takes --source and --target together");
  require(!request.bounds || !request.scope, "takes --bounds or --scope, not both");
  require(request.bounds || !request.section, "takes --section only with --bounds");
}

std::vector<Format> formatsOf(const Request& request) {
  const bool draws = std::holds_alternative<question::Draw>(request.question);
  std::vector<Format> formats;
  for (const std::string& name : request.formats) {
    const std::optional<Format> format = formatNamed(name);
    if (!format) refuseUsage(request.command(), fmt::format("'{}' is not a --format", name));
    if (format != Format::Soil && !request.out && !draws) {
      refuseUsage(request.command(), fmt::format("--format {} needs --out", name));
    }
    if (std::ranges::find(formats, format) == formats.end()) formats.push_back(*format);
  }
  return formats.empty() && !draws ? std::vector{Format::Soil} : formats;
}

std::optional<std::chrono::steady_clock::time_point> deadlineAfter(std::optional<double> seconds,
                                                                   std::chrono::steady_clock::time_point start) {
  if (!seconds) return std::nullopt;
  const std::chrono::duration<double> timeout(*seconds);
  return start + std::chrono::duration_cast<std::chrono::steady_clock::duration>(timeout);
}

}  // namespace specimen
