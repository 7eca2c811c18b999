#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "jobs/setup.hpp"
#include "write/exploration.hpp"

namespace specimen {
namespace {

std::vector<Term> targetOf(Run& run, const ObjectModel& start) {
  const std::optional<std::string>& text = run.options().simulate.reach;
  if (!text) return {};
  Expr target = readExpression(run.sources().add("--reach", *text), {start});
  if (!target.type.is(TypeKind::Boolean)) {
    throw InputError(target.span,
                     fmt::format("the target must be Boolean, but this is {}", toString(run.model(), target.type)));
  }
  return {{"--reach", std::move(target)}};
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
    const std::vector<Term> target = targetOf(run, start);
    // By default the search begins with room for a new object of each class at each step.
    const std::int64_t scope = options.scope.value_or(std::max(defaultScope, static_cast<std::int64_t>(steps)));
    const Problem problem = behaviourProblem(std::move(start), run.loadBounds(), scope, target, run.control());
    if (options.out) checkTraceFolder(run.outputFolder());
    const Horizon horizon{steps, !options.scope && !options.bounds};
    result = own.reach    ? reach(problem, target.front().expr, horizon, run.search())
             : own.verify ? verify(problem, horizon, run.search())
                          : cover(problem, criteria, horizon, run.search());
  });
  // A run that was cut short with nothing to show leaves the earlier traces.
  if (options.out && (result.undecided.empty() || !result.traces.empty()))
    report.files = writeFolder(run.outputFolder(), run.model(), result);
  return run.deliver(report, report.undecided(), report.isYes());
}

}  // namespace specimen
