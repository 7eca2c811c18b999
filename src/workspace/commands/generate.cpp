#include "workspace/commands/commands.hpp"

namespace specimen {

void answer(Run& run, const question::Generate& asked) {
  GenerationReport report{.hasFolder = run.request().out.has_value()};
  Outcome& outcome = report.result.outcome;
  attempt(outcome.undecided, [&] {
    const Model& model = run.loadModel();
    std::vector<Diagnostic> warnings;
    Order order = readOrder(model, asked.order, run.sources(), warnings);
    run.warn(warnings);
    const std::optional<Bounds> bounds = run.loadBounds();
    if (!asked.like.empty()) imitate(order, run.loadState(asked.like).objects, bounds, run.control());
    ObjectModel given = run.loadState(run.request().state).objects;
    const Problem problem = problemFor(order, std::move(given), bounds);
    if (report.hasFolder) checkFolder(run.outputFolder(), 1);
    generate(problem, order, run.search(), report.result);
  });
  // A run without data leaves that of an earlier one alone.
  if (report.hasFolder && report.result.objects) {
    FolderContent content{outcome.status};
    content.cases.push_back({.stem = "model1", .objects = &*report.result.objects, .verdicts = report.result.verdicts});
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, run.model(), content); });
  }
  run.deliver(report, outcome.undecided, outcome.status == Status::Satisfiable);
}

}  // namespace specimen
