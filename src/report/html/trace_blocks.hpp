#pragma once

#include "model/objects/trace.hpp"
#include "report/html/passage_blocks.hpp"
#include "report/trace_results.hpp"

namespace specimen {

/// As a finding, which begins with `when`.
Passage titleOf(const Breach& breach, const std::string& when = "");
/// A block that steps through the states. It opens with the state after `opening` steps.
Json traceBlock(const Trace& trace, std::size_t opening, Page& page);
Blocks coverageBlocks(const std::vector<CoverageCount>& counts);

}  // namespace specimen
