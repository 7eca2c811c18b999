#include <fmt/core.h>

#include "cli/commands.hpp"
#include "report/exploration.hpp"

namespace specimen {
namespace {

std::optional<Expr> targetOf(Run& run, const ObjectModel& start) {
  const std::optional<std::string>& text = run.options().simulate.reach;
  if (!text) return std::nullopt;
  Expr target = run.loadExpression("--reach", *text, {start});
  if (!target.type.is(TypeKind::Boolean)) {
    throw InputError(target.span,
                     fmt::format("the target must be Boolean, but this is {}", toString(run.model(), target.type)));
  }
  return target;
}

}  // namespace

ExitCode runExplore(Run& run) {
  using Question = Exploration::Question;
  const Options& options = run.options();
  const SimulateOptions& own = options.simulate;
  const std::vector<Criterion> criteria = criteriaNamed(own.criteria);
  const std::size_t steps = own.steps.value_or(defaultSteps);
  ExplorationReport report{{own.reach ? Question::Reach : own.verify ? Question::Verify : Question::Cover, steps}};
  Exploration& result = report.result;
  run.attempt(result.undecided, [&] {
    run.loadModel();
    ObjectModel start = run.loadStart();
    const std::optional<Expr> target = targetOf(run, start);
    const Problem problem = behaviourProblem(std::move(start), run.loadBounds(), options.scope);
    if (options.out) checkTraceFolder(run.outputFolder());
    result = own.reach    ? reach(problem, *target, steps, run.search())
             : own.verify ? verify(problem, steps, run.search())
                          : cover(problem, criteria, steps, run.search());
  });
  // A run that was cut short with nothing to show leaves the earlier traces.
  if (options.out && (result.undecided.empty() || !result.traces.empty()))
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, run.model(), result); });
  return run.deliver(report, report.undecided(), report.isYes());
}

}  // namespace specimen
