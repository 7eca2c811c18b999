#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "report/mutation/mutation_report.hpp"
#include "report/wording/text_parts.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

std::string marked(char mark, const std::string& lines) {
  std::string text;
  for (const std::string& line : printableLines(lines)) text += fmt::format("  {} {}\n", mark, line);
  return text;
}

std::string diffOf(const Mutant& mutant) {
  const std::string& file = mutant.span.file->text;
  const auto begin = static_cast<std::size_t>(lineOf(mutant.span).data() - file.data());
  const std::string before = file.substr(begin, file.find('\n', mutant.span.end) - begin);
  const std::string after =
      std::string(before).replace(mutant.span.begin - begin, mutant.span.end - mutant.span.begin, mutant.replacement);
  return marked('-', before) + marked('+', after);
}

std::string describe(const MutantResult& result) {
  const Mutant& mutant = *result.mutant;
  const std::string why = result.fate == Fate::Undecided ? ": " + printable(result.detail) : "";
  return fmt::format("{}: {} ({} in {}) {}{}\n{}\n", printable(locationOf(mutant.span)), mutant.id, mutant.operatorName,
                     mutant.site().name, result.fate == Fate::Undecided ? "is undecided" : "survived", why,
                     diffOf(mutant));
}

std::string figure(std::optional<double> value) {
  const std::string text = value ? fmt::format("{:.3f}", *value) : "-";
  return text == "-0.000" ? text.substr(1) : text;
}

std::string figures(const std::optional<ScoreRange>& score) {
  if (!score) return "-";
  if (score->least == score->most) return figure(score->least);
  // Rounded outwards, so that the ends never look alike.
  constexpr double steps = 1000;
  constexpr double slack = 1e-9;
  return figure(std::floor(score->least * steps + slack) / steps) + " to " +
         figure(std::ceil(score->most * steps - slack) / steps);
}

std::string killMatrix(const MutationReport& report) {
  std::vector<Row> columns{{"column", "test"}};
  for (const std::string& test : report.tests) columns.push_back({std::to_string(columns.size()), test});
  std::vector<Row> rows{{"mutant", "operator", "constraint", "status", "killed by"}};
  for (const MutantResult& result : report.mutants) {
    std::string marks(report.tests.size(), '.');
    for (const std::size_t test : result.killers) marks[test] = 'x';
    rows.push_back({result.mutant->id, result.mutant->operatorName, result.mutant->site().name,
                    std::string(nameOf(result.fate)), marks});
  }
  return table(std::move(columns)) + "\n" + table(std::move(rows)) + "\n";
}

std::string describeChangesToSuite(const MutationReport& report) {
  std::string text;
  if (report.scoreBefore) {
    text += fmt::format("The score was {}. Added {}{}{}.\n", figures(report.scoreBefore),
                        counted(report.added.size(), "test"), report.added.empty() ? "" : ": ", listed(report.added));
  }
  if (report.neededTests) {
    text += fmt::format("The same mutants are killed by {} of the {}:\n", report.neededTests->size(),
                        counted(report.tests.size(), "test"));
    for (const std::string& name : report.namesOf(*report.neededTests)) text += fmt::format("  {}\n", printable(name));
  }
  return text;
}

std::string describeCounts(const MutationReport& report) {
  const FateCounts& counts = report.metrics.overall;
  const auto bounded = static_cast<std::size_t>(std::ranges::count_if(report.mutants, [](const MutantResult& result) {
    return result.fate == Fate::Equivalent && !result.forAnyNumber;
  }));
  const std::string proviso = bounded == 0 ? ""
                              : bounded == counts.equivalent
                                  ? " within the bounds"
                                  : fmt::format(" ({} of them only within the bounds)", bounded);
  return fmt::format("{} against {}: {} killed, {} survived, {} equivalent{}, {} undecided.\n",
                     counted(counts.all(), "mutant"), counted(report.tests.size(), "test"), counts.killed,
                     counts.survived, counts.equivalent, proviso, counts.undecided);
}

std::string describeScore(const MutationReport& report) {
  return fmt::format("Score: {}\n", figures(report.metrics.score()));
}

}  // namespace

std::vector<std::string> MutationReport::namesOf(const std::vector<std::size_t>& indices) const {
  return mapped(indices, [&](const std::size_t index) { return tests[index]; });
}

std::string_view equivalenceInWords(const MutantResult& result) {
  return result.forAnyNumber ? "Equivalent: no test of any size, with any values, tells it from the original."
                             : "Equivalent: no test within the bounds tells it from the original.";
}

bool isNotable(const MutantResult& result, const MutationReport& report) {
  return result.fate == Fate::Survived || (result.fate == Fate::Undecided && result.detail != report.undecided);
}

std::vector<Row> operatorRows(const MutationMetrics& metrics) {
  std::vector<Row> rows{
      {"operator", "mutants", "killed", "survived", "equivalent", "undecided", "contribution", "score", "impact"}};
  for (const auto& [name, counts, contribution, impact] : metrics.operators) {
    if (counts.all() == 0) continue;
    Row& row = rows.emplace_back(Row{name});
    for (const std::size_t count : {counts.all(), counts.killed, counts.survived, counts.equivalent, counts.undecided})
      row.push_back(std::to_string(count));
    row.insert(row.end(), {figure(contribution), figures(counts.score()), figure(impact)});
  }
  return rows;
}

std::string verdictOf(const MutationReport& report) {
  if (report.mutants.empty())
    return report.undecided.empty() ? "These operators find nothing to mutate.\n" : "No mutant was run.\n";
  return describeScore(report) + describeCounts(report) + describeChangesToSuite(report);
}

std::string textReport(const MutationReport& report) {
  if (report.mutants.empty()) return verdictOf(report);
  std::string text;
  for (const MutantResult& result : report.mutants) {
    if (isNotable(result, report)) text += describe(result);
  }
  if (report.showsMatrix) text += killMatrix(report);
  return text + table(operatorRows(report.metrics)) + "\n" + describeChangesToSuite(report) + describeCounts(report) +
         describeScore(report);
}

}  // namespace specimen
