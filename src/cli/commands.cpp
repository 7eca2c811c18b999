#include "cli/commands.hpp"

#include "engine/stopwatch.hpp"
#include "model/net.hpp"
#include "report/bounds_file.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace specimen {
namespace {

/// Also makes sure that up to `count` results can be written, so that no search is in vain.
const Problem& prepareSearch(Run& run, std::span<const Term> terms, std::optional<std::size_t> count) {
  const Problem& problem = run.loadProblem(terms);
  if (run.options().out) checkFolder(run.outputFolder(), count);
  return problem;
}

template <class Report>
ExitCode deliverSearch(Run& run, Report& report) {
  const Outcome& outcome = report.result.outcome;
  // A search that learnt nothing leaves the results of an earlier one alone.
  if (run.options().out && outcome.status != Status::Unknown)
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, run.model(), report); });
  return run.deliver(report, outcome.undecided, outcome.status == Status::Satisfiable);
}

}  // namespace

ExitCode runCheck(Run& run) {
  CheckReport report;
  run.attempt(report.result.undecided, [&] {
    report.model = &run.loadModel();
    if (run.options().state.empty() && !(run.model().net && run.model().net->marking)) return;
    report.state = run.loadStart();
    const Stopwatch stopwatch(run.search(), Phase::Checking);
    report.result = checkState(*report.state, run.control());
  });
  return run.deliver(report, report.result.undecided, report.result.violations.empty());
}

ExitCode runEval(Run& run) {
  EvalReport report;
  run.attempt(report.undecided, [&] {
    const Model& model = run.loadModel();
    const ScriptState state = model.net ? ScriptState{run.loadStart()} : run.loadState(run.options().state);
    const Expr expr = run.loadExpression("--expr", *run.options().expr, state);
    report.type = toString(model, expr.type);
    std::vector<Value> frame;
    frame.reserve(state.variables.size());
    for (const auto& [binding, value] : state.variables) frame.push_back(value);
    report.value = toString(Evaluator(state.objects, run.control()).evaluate(expr, frame));
  });
  return run.deliver(report, report.undecided, true);
}

ExitCode runFindOrComplete(Run& run) {
  const Options& options = run.options();
  FindReport report;
  run.attempt(report.result.outcome.undecided, [&] {
    run.loadModel();
    const Problem& problem = prepareSearch(run, {}, options.count);
    if (!options.state.empty()) report.given = &problem.given;
    report.result = (options.state.empty() ? find : complete)(problem, options.count, run.search(), {});
  });
  return deliverSearch(run, report);
}

ExitCode runClassify(Run& run) {
  ClassifyReport report;
  run.attempt(report.result.outcome.undecided, [&] {
    run.loadModel();
    report.terms = run.loadTerms(run.options().terms);
    const Problem& problem = prepareSearch(run, report.terms, std::nullopt);
    report.result = classify(problem, report.terms, run.search());
    if (run.options().explain) explainImpossible(problem, report.terms, run.search(), report.result);
  });
  return deliverSearch(run, report);
}

ExitCode runBounds(Run& run) {
  std::string undecided;
  run.attempt(undecided, [&] {
    run.loadModel();
    const std::vector<Term> terms = run.loadTerms(run.options().terms);
    run.console().out << propertiesFile(run.loadProblem(terms), terms);
  });
  return run.conclude(undecided, true);
}

}  // namespace specimen
