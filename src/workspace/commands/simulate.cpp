#include <fmt/core.h>

#include "workspace/commands/commands.hpp"
#include "workspace/simulator.hpp"

namespace specimen {
namespace {

std::optional<Expr> targetOf(Run& run, const std::optional<std::string>& text, const ObjectModel& start) {
  if (!text) return std::nullopt;
  Expr target = run.loadExpression("--reach", *text, {start});
  if (!target.type.is(TypeKind::Boolean)) {
    throw InputError(target.span,
                     fmt::format("the target must be Boolean, but this is {}", toString(run.model(), target.type)));
  }
  return target;
}

void askSolver(Run& run, const question::Simulate& own) {
  const Request& request = run.request();
  const std::vector<Criterion> criteria = criteriaNamed(own.criteria);
  ExplorationReport report = explorationFor(own);
  const std::size_t steps = own.steps.value_or(defaultSteps);
  Exploration& result = report.result;
  attempt(result.undecided, [&] {
    run.loadModel();
    ObjectModel start = run.loadStart();
    const std::optional<Expr> target = targetOf(run, own.reach, start);
    const Problem problem = behaviourProblem(std::move(start), run.loadBounds(), request.scope);
    if (request.out) checkTraceFolder(run.outputFolder());
    result = own.reach    ? reach(problem, *target, steps, run.search())
             : own.verify ? verify(problem, steps, run.search())
                          : cover(problem, criteria, steps, run.search());
  });
  // A run that was cut short with nothing to show leaves the earlier traces.
  if (request.out && (result.undecided.empty() || !result.traces.empty()))
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, run.model(), result); });
  run.deliver(report, report.undecided(), report.isYes());
}

}  // namespace

ExplorationReport explorationFor(const question::Simulate& asked) {
  using Kind = Exploration::Question;
  return {{asked.reach ? Kind::Reach : asked.verify ? Kind::Verify : Kind::Cover, asked.steps.value_or(defaultSteps)}};
}

void answer(Run& run, const question::Simulate& asked) {
  if (asked.asksSolver()) return askSolver(run, asked);
  Simulator* simulator = nullptr;
  std::string undecided;
  attempt(undecided, [&] {
    run.loadModel();
    simulator = &run.keep<Simulator>(run);
    if (!asked.converse) simulator->follow(asked.script);
  });
  if (simulator == nullptr) {
    SimulationReport report{{&run.keep<Trace>(Trace{ObjectModel(run.model())}), 1}, {}, {}, undecided};
    return run.deliver(report, undecided, false);
  }
  if (asked.converse) undecided = asked.converse(*simulator);
  const bool isRecorded = asked.notesFireable || run.request().report;
  if (isRecorded && undecided.empty()) attempt(undecided, [&] { simulator->noteFireable(); });
  SimulationReport report = simulator->report(undecided);
  run.deliver(report, undecided, asked.converse || simulator->isFlawless());
}

}  // namespace specimen
