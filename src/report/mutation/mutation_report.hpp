#pragma once

#include "jobs/mutation/metrics.hpp"
#include "report/wording/text_parts.hpp"

namespace specimen {

struct MutationReport {
  std::vector<const SourceFile*> files;  ///< Those of the model.
  std::vector<std::string> tests;
  std::vector<MutantResult> mutants;
  MutationMetrics metrics;
  std::optional<ScoreRange> scoreBefore;  ///< Set with `--strengthen`; all else is of the suite with the added tests.
  std::vector<std::string> added;
  std::optional<std::vector<std::size_t>> neededTests;  ///< Set with `--minimize`.
  bool showsMatrix = false;
  std::string undecided;

  std::vector<std::string> namesOf(const std::vector<std::size_t>& indices) const;
};

std::string_view equivalenceInWords(const MutantResult& result);

/// Whether it calls for the user's attention: it survived, or the solver gave up on it.
bool isNotable(const MutantResult& result, const MutationReport& report);
/// The headings, and a row for each operator that has mutants.
std::vector<Row> operatorRows(const MutationMetrics& metrics);
/// The score, the counts, and what `--strengthen` and `--minimize` did.
std::string verdictOf(const MutationReport& report);
std::string textReport(const MutationReport& report);
std::string jsonReport(const MutationReport& report);

/// In the format of mutation-testing-report-schema, which mutation-testing-elements and the Stryker dashboard show.
std::string viewerReport(const MutationReport& report);
inline constexpr std::string_view viewerReportMark = R"("name": "Specimen")";

}  // namespace specimen
