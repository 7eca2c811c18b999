#include <algorithm>

#include "model/net.hpp"
#include "report/html/page.hpp"
#include "report/html/trace_blocks.hpp"
#include "report/test_report.hpp"
#include "report/wording/words.hpp"

namespace specimen {
namespace {

std::string sizeOfCase(const TestReport& report, const CaseResult& result) {
  if (report.traces.contains(result.name)) return counted(report.traces.at(result.name).steps.size(), "step");
  return result.objects ? counted(countObjects(*result.objects), "object") : "-";
}

Json detailOfCase(const TestReport& report, const CaseResult& result, Page& page) {
  Blocks blocks;
  for (const Change& change : result.changes) blocks.push_back(textBlock(describe(change)));
  if (report.traces.contains(result.name)) {
    // A replay ends where it departs from its trace.
    const Trace& trace = report.traces.at(result.name);
    blocks.push_back(traceBlock(trace, result.changes.empty() ? 0 : trace.steps.size(), page));
  } else if (result.objects) {
    std::vector<Violation> violations;
    for (const ConstraintVerdict& verdict : result.verdicts)
      std::ranges::copy(verdict.violations, std::back_inserter(violations));
    blocks.push_back(page.figure(*result.objects, {.violations = violations}));
  }
  const TestReport::Status status = report.statusOf(result);
  return detail(result.name, nameOf(status), std::move(blocks), toneOf(status));
}

}  // namespace

std::string htmlReport(const TestReport& report, const PageFrame& frame) {
  using enum TestReport::Status;
  Page page(frame, verdictOf(report));
  for (const TestReport::Status status : {Passed, Failed, Updated, Undecided})
    page.addShare(nameOf(status), report.count(status), toneOf(status));
  page.addFindings(findingsOf(report));
  std::vector<Row> rows{{"case", "status", "size"}};
  for (const CaseResult& result : report.cases)
    rows.push_back({result.name, nameOf(report.statusOf(result)), sizeOfCase(report, result)});
  const auto detailOf = [&](std::size_t index) { return detailOfCase(report, report.cases[index], page); };
  if (!report.cases.empty()) page.addSection("Cases", Blocks{browserBlock("cases", rows, detailOf)});
  page.addSection("Coverage", coverageBlocks(report.coverage));
  return page.finish();
}

}  // namespace specimen
