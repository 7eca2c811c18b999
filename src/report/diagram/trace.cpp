#include "report/diagram/trace.hpp"

#include "jobs/check.hpp"
#include "report/diagram/net.hpp"
#include "report/diagram/uml.hpp"

namespace specimen {

std::vector<Violation> violationsAfter(const TraceStep& step) {
  return step.rejected ? checkState(step.rejected->state, {}).violations : std::vector<Violation>();
}

std::optional<Fireable> fireableAfter(const Trace& trace, std::size_t count) {
  if (count > 0 && trace.steps[count - 1].rejected) return std::nullopt;
  return count < trace.steps.size() ? trace.steps[count].fireable : trace.fireableAtEnd;
}

Diagram diagramAfter(const Trace& trace, std::size_t count) {
  if (count > 0 && trace.steps[count - 1].rejected) {
    const TraceStep& step = trace.steps[count - 1];
    return objectDiagram(step.rejected->state, {.violations = violationsAfter(step)});
  }
  const ObjectModel& state = trace.stateAfter(count);
  return state.model().net ? netDiagram(state, fireableAfter(trace, count).value_or(Fireable())) : objectDiagram(state);
}

}  // namespace specimen
