#pragma once

#include "jobs/suite/replay.hpp"
#include "report/trace_results.hpp"
#include "report/wording/passage.hpp"

namespace specimen {

struct TestReport {
  std::string suite;                 ///< The folder.
  std::vector<CaseResult> cases;     ///< One a case, even if the run was stopped.
  std::vector<std::string> updated;  ///< The cases whose changes `--update` accepted.
  bool isUpdating = false;
  std::string undecided;
  std::vector<CoverageCount> coverage;  ///< Empty if the suite has no traces.
  std::map<std::string, Trace> traces;  ///< Only for a page: by case, as far as each was replayed.

  enum class Status { Passed, Failed, Updated, Undecided };
  Status statusOf(const CaseResult& result) const;
  std::size_t count(Status status) const;
};

/// One line, without its end.
std::string describe(const Change& change);

const char* nameOf(TestReport::Status status);
Tone toneOf(TestReport::Status status);
std::string verdictOf(const TestReport& report);
/// One for each case that did not pass.
std::vector<Passage> findingsOf(const TestReport& report);
std::string textReport(const TestReport& report);
std::string jsonReport(const TestReport& report);

inline constexpr std::string_view junitMark = "<testsuites name=\"specimen\"";
std::string junitReport(const TestReport& report);

}  // namespace specimen
