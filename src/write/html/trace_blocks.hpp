#pragma once

#include "model/trace.hpp"
#include "write/html/passage_blocks.hpp"

namespace specimen {

/// A block that steps through the states. It opens with the state after `opening` steps.
Json traceBlock(const Trace& trace, std::size_t opening, Page& page);

}  // namespace specimen
