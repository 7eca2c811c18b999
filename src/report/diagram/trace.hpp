#pragma once

#include "eval/violations.hpp"
#include "model/objects/trace.hpp"
#include "report/diagram/diagram.hpp"

namespace specimen {

/// What is wrong with the state that a faulty call would have left.
std::vector<Violation> violationsAfter(const TraceStep& step);
/// Empty if it is not stated, or if the diagram shows a state that was rejected.
std::optional<Fireable> fireableAfter(const Trace& trace, std::size_t count);

/// The state after so many steps. After a faulty call, it is the state that the call would have left.
Diagram diagramAfter(const Trace& trace, std::size_t count);

}  // namespace specimen
