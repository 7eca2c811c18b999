#include "write/html/page.hpp"
#include "write/html/trace_blocks.hpp"
#include "write/simulation.hpp"

namespace specimen {

std::string htmlReport(const SimulationReport& report, const PageFrame& frame) {
  Page page(frame, verdictOf(report));
  page.addSection("Trace", Blocks{traceBlock(report.trace, 0, page)});
  return page.finish();
}

}  // namespace specimen
