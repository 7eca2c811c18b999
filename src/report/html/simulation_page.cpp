#include <fmt/core.h>

#include "base/vectors.hpp"
#include "report/exploration.hpp"
#include "report/html/page.hpp"
#include "report/html/trace_blocks.hpp"
#include "report/simulation.hpp"

namespace specimen {
namespace {

Json coveringTraces(const ExplorationReport& report, Page& page) {
  const std::vector<FoundTrace>& traces = report.result.traces;
  std::vector<Row> rows{{"trace", "steps", "calls"}};
  for (const FoundTrace& found : traces) {
    std::vector<std::string> calls = mapped(found.trace.steps, [&](const TraceStep& step) {
      return eventName(found.trace.start.model(), step.call.operation, step.call.receiver());
    });
    rows.push_back({report.files.empty() ? std::to_string(rows.size()) : report.files[rows.size() - 1],
                    std::to_string(calls.size()), listed(calls)});
  }
  return browserBlock("traces", rows, [&](std::size_t index) {
    return detail("Trace " + rows[index + 1].front(), "", Blocks{traceBlock(traces[index].trace, 0, page)});
  });
}

}  // namespace

std::string htmlReport(const ExplorationReport& report, const PageFrame& frame) {
  Page page(frame, verdictOf(report));
  page.addFindings(findingsOf(report));
  page.addSection("Coverage", coverageBlocks(countsOfGoals(report.result.goals)));
  if (report.result.question == Exploration::Question::Cover && !report.result.traces.empty())
    page.addSection("Traces", Blocks{coveringTraces(report, page)});
  return page.finish();
}

std::string htmlReport(const SimulationReport& report, const PageFrame& frame) {
  std::vector<Passage> findings =
      mapped(report.ofStart, [&](const Breach& breach) { return titleOf(breach, "in the starting state, "); });
  for (const Trace& trace : report.traces) {
    for (std::size_t number = 1; number <= trace.steps.size(); ++number) {
      if (const std::optional<Breach>& breach = trace.steps[number - 1].breach)
        findings.push_back(titleOf(*breach, fmt::format("step {}: ", number)));
    }
  }
  Page page(frame, verdictOf(report));
  page.addFindings(findings);
  for (const Trace& trace : report.traces) {
    if (!trace.steps.empty() || &trace == &report.traces.back())
      page.addSection("Trace", Blocks{traceBlock(trace, 0, page)});
  }
  return page.finish();
}

}  // namespace specimen
