#include <fmt/format.h>

#include <array>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/soil/write_script.hpp"
#include "report/generation/generation_report.hpp"
#include "report/text.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

// The page and the JSON have them all.
constexpr std::size_t shownAttributes = 40;
constexpr std::size_t shownEnds = 15;
constexpr std::size_t shownUnmetRules = 5;

std::string sparklineOf(const Chart& chart) {
  constexpr std::size_t widest = 16;
  constexpr std::array<std::string_view, 9> levels{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (chart.bars.size() < 2 || chart.bars.size() > widest) return "";
  const std::int64_t top = std::max<std::int64_t>(1, std::ranges::max(chart.bars, {}, &Chart::Bar::count).count);
  std::string line;
  for (const Chart::Bar& bar : chart.bars) line += levels[(bar.count * (std::ssize(levels) - 1) + top - 1) / top];
  return line;
}

/// `rows` starts with the headings.
std::string shortTable(std::vector<Row> rows, std::size_t most) {
  if (rows.size() == 1) return "";
  const std::size_t omitted = rows.size() - std::min(rows.size(), most + 1);
  rows.resize(rows.size() - omitted);
  return "\n" + table(std::move(rows)) +
         (omitted > 0 ? fmt::format("  and {} more, which --report shows\n", omitted) : "");
}

std::string profileTables(const Generation& result) {
  const Model& model = result.objects->model();
  const auto isWorthARow = [](const ReachedShare& share) { return !share.label.isFromSample || !share.isMet(); };
  std::vector<Row> attributes{{"attribute", "distinct", "histogram", "values"}};
  for (const AttributeProfile& profile : result.profile.attributes) {
    const Chart chart = chartOf(model, profile);
    attributes.push_back({chart.name, std::to_string(profile.distinct), sparklineOf(chart), chart.range});
  }
  std::vector<Row> ends{{"role", "histogram", "links of an object"}};
  for (const EndProfile& profile : result.profile.ends) {
    if (model.ends[profile.end].multiplicity.lower() == model.ends[profile.end].multiplicity.upper()) continue;
    const Chart chart = chartOf(model, profile);
    ends.push_back({chart.name, sparklineOf(chart), chart.range});
  }
  return shortTable(shareRows(model, filtered(result.shares, isWorthARow)), shownAttributes) +
         shortTable(std::move(attributes), shownAttributes) + shortTable(std::move(ends), shownEnds);
}

std::string remarksOn(const Generation& result) {
  const Model& model = result.objects->model();
  std::string text;
  if (result.isBySolver)
    text += "The search for varied data gave up, so the solver built this. It is valid, but plain and not steered.\n";
  if (result.violated) {
    const std::vector<std::string> names = violatorNames(result);
    text += fmt::format("{} is violated{}{}, and every other rule holds.\n", printable(model.nameOf(*result.violated)),
                        names.empty() ? "" : " by ", listed(names));
    if (std::ssize(names) != result.violatorsAsked && !model.invariants[*result.violated].existential) {
      text += fmt::format("The search aimed at {}, and reached {}.\n", counted(result.violatorsAsked, "violator"),
                          names.size());
    }
  }
  if (!result.unpopulated.empty()) {
    text += fmt::format("Left empty: {}.\n",
                        listed(mapped(result.unpopulated, [&](ClassId cls) { return model.classes[cls].name; })));
  }
  const auto met = static_cast<std::size_t>(std::ranges::count_if(result.shares, &ReachedShare::isMet));
  if (met < result.shares.size()) {
    text += fmt::format("Missed by more than one percentage point: {} of {}.\n", result.shares.size() - met,
                        counted(result.shares.size(), "share"));
  } else if (met > 0) {
    text += "Every share is met.\n";
  }
  return text;
}

}  // namespace

FindReport asFound(const GenerationReport& report) {
  const Generation& result = report.result;
  FindReport found{.result = FindResult{result.outcome}, .files = report.files};
  if (result.objects) found.result.models.push_back(*result.objects);
  found.result.unpopulated = result.unpopulated;
  found.result.unpopulatedIsProved = result.unpopulated.empty();
  return found;
}

std::vector<std::string> violatorNames(const Generation& result) {
  return mapped(result.violators, [&](ObjectId id) { return (*result.objects)[id].identity->name; });
}

std::vector<Row> shareRows(const Model& model, const std::vector<ReachedShare>& shares) {
  std::vector<Row> rows{{"share", "asked", "reached", "objects"}};
  for (const ReachedShare& share : shares) {
    rows.push_back({model.classes[share.cls].name + ": " + share.label.condition,
                    fmt::format("{:.1f}%", 100 * share.asked),
                    fmt::format("{:.1f}%{}", 100 * share.part(), share.isMet() ? "" : ", missed"),
                    fmt::format("{} of {}", share.holding, share.among)});
  }
  return rows;
}

std::string verdictOf(const GenerationReport& report) {
  const Generation& result = report.result;
  if (result.objects)
    return fmt::format("Generated {}.\n", describeContent(*result.objects, nullptr)) + remarksOn(result);
  if (result.outcome.status != Status::Unsatisfiable) return "Unknown: no object model was found.\n";
  const std::string_view extent = result.outcome.forAnyNumber ? "of any size" : "as it was asked for";
  if (!result.blamesViolation) return fmt::format("Unsatisfiable: there is no object model {}.\n", extent);
  return fmt::format("Unsatisfiable: that invariant cannot be violated alone in an object model {}.\n", extent);
}

std::vector<Passage> findingsOf(const GenerationReport& report) {
  const auto& unmet = report.result.unmet;
  if (unmet.empty()) return findingsOf(report.result.outcome.conflicts);
  std::vector<Cause> causes;
  std::string text;
  for (const auto& [rule, times] : std::span(unmet).first(std::min(unmet.size(), shownUnmetRules))) {
    causes.push_back(rule);
    causes.back().detail += fmt::format("{}broken {}", rule.detail.empty() ? "" : "; ", counted(times, "time"));
    text += "\n" + describe(causes.back());
  }
  return {
      Passage("\n", Passage::Title{Tone::Open, "unmet", listed(mapped(causes, &Cause::name))}) +
      "These rules were still broken when the search gave up. Other numbers of objects may leave them more room:\n" +
      Passage(std::move(text), causes)};
}

std::string textReport(const GenerationReport& report) {
  const Generation& result = report.result;
  if (!result.objects) return verdictOf(report) + textOf(findingsOf(report));
  const std::string summary = verdictOf(report) + profileTables(result);
  if (report.hasFolder)
    return summary + (report.files.empty() ? "" : "\nWrote " + listed(report.files.front()) + ".\n");
  std::string comments;
  for (const std::string& line : linesOf(summary)) comments += line.empty() ? "--\n" : soilComment(line);
  return comments + "\n" + soilScript(*result.objects);
}

}  // namespace specimen
