#pragma once

#include <span>

#include "eval/violations.hpp"
#include "model/objects/trace.hpp"
#include "report/diagram/diagram.hpp"

namespace specimen {

/// The places with their tokens, the transitions, the arcs and the globals. `state` is of a net's model; if it is
/// empty, the net has no marking. All diagrams of one net have the same nodes and edges.
Diagram netDiagram(const ObjectModel& state, const Fireable& fireable = {}, std::span<const Violation> violations = {});

}  // namespace specimen
