#pragma once

#include "jobs/validate/implementation/command.hpp"
#include "jobs/validate/validate.hpp"
#include "report/report.hpp"
#include "report/wording/passage.hpp"

namespace specimen {

struct OutputFolder;

struct ValidationReport {
  std::optional<Transformation> transformation;  ///< Empty if the work ended before the model was read.
  ValidationPlan plan;
  Validation result;
  WrittenFiles files;

  std::size_t faults() const;
  /// The names of the classes, associations or invariants on one side.
  std::vector<std::string> classesOn(Side side) const;
  std::vector<std::string> associationsOn(Side side) const;
  std::vector<std::string> invariantsOn(Side side) const;
  std::vector<std::string> namesOf(std::vector<std::size_t> cases) const;
  /// For a finding on an implementation: the nearest right target, or else any, if one is known.
  std::optional<ObjectModel> rightTargetOf(const Finding& finding) const;
};

std::string_view nameOf(FindingKind kind);
std::string_view nameOf(Direction direction);
std::string_view nameOf(DifferenceKind kind);
std::string_view nameOf(Completions completions);
std::string_view nameOf(RunVerdict verdict);
std::string_view nameOf(Execution::Failure failure);

/// The parts of the text. All but the verdict need the transformation.
std::string verdictOf(const ValidationReport& report);
Passage describeSplit(const ValidationReport& report);
std::string describeOriginOfCases(const ValidationReport& report);
/// The headings, and a row a case.
std::vector<Row> caseRows(const ValidationReport& report);
std::string describeIllFormed(const ValidationReport& report);
std::vector<Passage> findingsOf(const ValidationReport& report);
std::string_view extentOf(const ClassMapping& mapping);
/// Which terms follow which, and what is not reached.
Passage remarksOn(const ClassMapping& mapping, const ValidationPlan& plan);
Passage describeDecision(const ValidationReport& report, const Decision& decision);

std::string textReport(const ValidationReport& report);
std::string jsonReport(const ValidationReport& report);
/// Each case's source, and its pair if it has a completion. For an implementation's fault, also the output and a
/// right target.
WrittenFiles writeFolder(const OutputFolder& folder, const ValidationReport& report);

}  // namespace specimen
