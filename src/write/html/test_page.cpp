#include <fmt/core.h>

#include "write/html/page.hpp"
#include "write/test_report.hpp"
#include "write/words.hpp"

namespace specimen {

std::string htmlReport(const TestReport& report, const PageFrame& frame) {
  using enum TestReport::Status;
  Page page(frame, verdictOf(report));
  for (const TestReport::Status status : {Passed, Failed, Updated, Undecided})
    page.addShare(nameOf(status), report.count(status), toneOf(status));
  page.addFindings(findingsOf(report));
  std::vector<Row> rows{{"case", "status", "objects"}};
  for (const CaseResult& result : report.cases)
    rows.push_back(
        {result.name, nameOf(report.statusOf(result)), result.objects ? std::to_string(result.objects->size()) : "-"});
  const auto detailOf = [&](std::size_t index) {
    const CaseResult& result = report.cases[index];
    Blocks blocks;
    for (const Change& change : result.changes) blocks.push_back(textBlock(describe(change)));
    if (result.objects) blocks.push_back(page.figure(*result.objects));
    return detail(result.name, nameOf(report.statusOf(result)), std::move(blocks), toneOf(report.statusOf(result)));
  };
  if (!report.cases.empty()) page.addSection("Cases", Blocks{browserBlock("cases", rows, detailOf)});
  return page.finish();
}

}  // namespace specimen
