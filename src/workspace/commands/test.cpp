#include <fmt/core.h>

#include <algorithm>

#include "formats/suite/owned_files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "jobs/suite/update.hpp"
#include "report/test_report.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {

namespace {

/// Replays traces and, with `--update`, renews those that differ.
class TraceTester {
 public:
  TraceTester(Run& run, TestReport& report)
      : run_(run), report_(report), stepper_(run.model(), run.search()), coverage_(run.model()) {}

  const Coverage& coverage() const { return coverage_; }

  CaseResult test(const TestCase& trace) {
    CaseResult result{trace.name};
    try {
      const std::optional<TraceText> text = read(*trace.script, result);
      if (text) replay(*text, result);
    } catch (const LimitReached& limit) {
      result.undecided = limit.what();
    }
    return result;
  }

 private:
  static std::optional<TraceText> read(const SourceFile& file, CaseResult& result) {
    try {
      return readTraceText(file);
    } catch (const InputError& error) {
      const Diagnostic& fault = error.diagnostics().front();
      result.changes.push_back({Change::Kind::Script, "", "runs", "unreadable", fault.span,
                                fault.message + (fault.hint.empty() ? "" : "; " + fault.hint)});
      return std::nullopt;
    }
  }

  void replay(const TraceText& text, CaseResult& result) {
    Trace taken{ObjectModel(run_.model())};
    const bool isKept = run_.request().report.has_value();
    TraceReplay first = replayTrace(run_.model(), text, stepper_, run_.control(),
                                    {.coverage = &coverage_, .taken = isKept ? &taken : nullptr});
    if (isKept) report_.traces.emplace(result.name, std::move(taken));
    result.objects = std::move(first.state);
    if (!first.difference) return;
    result.changes.push_back(changeOf(*first.difference));
    if (!report_.isUpdating) return;
    const TraceReplay second = replayTrace(run_.model(), text, stepper_, run_.control(), {true, &coverage_});
    if (second.renewed) {
      renewTraceFile(text.file->name, *second.renewed, run_.control());
      report_.updated.push_back(result.name);
      return;
    }
    Change obstacle = changeOf(*second.obstacle);
    if (obstacle.step > 0) obstacle.detail = "it can no longer fire; " + obstacle.detail;
    if (obstacle.step == first.difference->step) result.changes.clear();
    result.changes.push_back(std::move(obstacle));
  }

  Run& run_;
  TestReport& report_;
  Stepper stepper_;
  Coverage coverage_;
};

}  // namespace

void answer(Run& run, const question::Test& asked) {
  TestReport report{.suite = *asked.tests, .isUpdating = asked.update};
  if (asked.junit) checkReportFile(*asked.junit, junitMark);
  Suite suite;
  std::size_t scripts = 0;
  attempt(report.undecided, [&] {
    Replayer replayer(run.loadModel(), run.sources(), run.control());
    suite = readSuite(report.suite, run.sources(), run.control());
    scripts = suite.size();
    std::ranges::move(tracesIn(report.suite, run.sources(), run.control()), std::back_inserter(suite));
    if (suite.empty()) {
      throw InputError({}, fmt::format("'{}' holds no test case", report.suite),
                       "a suite is a folder that --out wrote, or one with .soil, .cmd, .xmi, .json or .trace files");
    }
    TraceTester tester(run, report);
    for (const TestCase& test : suite) {
      const bool isTrace = report.cases.size() >= scripts;
      const CaseResult& result = report.cases.emplace_back(isTrace ? tester.test(test) : replayer.replay(test));
      if (!result.undecided.empty()) report.undecided = fmt::format("{} in {}", result.undecided, result.name);
    }
    if (suite.size() > scripts) report.coverage = coverageCounts(run.model(), tester.coverage());
    run.warn(replayer.warnings());
  });
  while (report.cases.size() < suite.size()) {
    report.cases.push_back({.name = suite[report.cases.size()].name, .undecided = report.undecided});
  }
  if (asked.update) {
    attempt(report.undecided, [&] {
      std::ranges::move(acceptChanges(report.suite, suite, std::span(report.cases).first(scripts), run.control()),
                        std::back_inserter(report.updated));
    });
  }
  if (asked.junit) writeReportFile(*asked.junit, junitMark, junitReport(report));
  run.deliver(report, report.undecided, report.count(TestReport::Status::Failed) == 0);
}

}  // namespace specimen
