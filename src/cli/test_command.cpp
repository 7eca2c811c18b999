#include <fmt/core.h>

#include "cli/commands.hpp"
#include "write/owned_files.hpp"
#include "write/suite_folder.hpp"
#include "write/test_report.hpp"

namespace specimen {

ExitCode runTest(Run& run) {
  const Options& options = run.options();
  TestReport report{.suite = *options.tests, .isUpdating = options.update};
  if (options.junit) checkReportFile(*options.junit, junitMark);
  Suite suite;
  run.attempt(report.undecided, [&] {
    Replayer replayer(run.loadModel(), run.sources(), run.control());
    suite = readSuite(report.suite, run.sources());
    if (suite.empty()) {
      throw InputError({}, fmt::format("'{}' holds no test case", report.suite),
                       "a suite is a folder that --out wrote, or one with .soil, .cmd or .xmi files");
    }
    for (const TestCase& test : suite) {
      const CaseResult& result = report.cases.emplace_back(replayer.replay(test));
      if (!result.undecided.empty()) report.undecided = fmt::format("{} in {}", result.undecided, result.name);
    }
    run.warn(replayer.warnings());
  });
  while (report.cases.size() < suite.size()) {
    report.cases.push_back({.name = suite[report.cases.size()].name, .undecided = report.undecided});
  }
  if (options.update) report.updated = acceptChanges(report.suite, suite, report.cases);
  if (options.junit) writeReportFile(*options.junit, junitMark, junitReport(report));
  return run.deliver(report, report.undecided, report.count(TestReport::Status::Failed) == 0);
}

}  // namespace specimen
