#include "engine/stopwatch.hpp"
#include "model/net.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {

void answer(Run& run, const question::Check& asked) {
  if (isAtl(run.files())) return checkAtl(run, asked.atl);
  CheckReport report;
  attempt(report.result.undecided, [&] {
    report.model = &run.loadModel();
    if (run.request().state.empty() && !(run.model().net && run.model().net->marking)) return;
    report.state = run.loadStart();
    const Stopwatch stopwatch(run.search(), Phase::Checking);
    report.result = checkState(*report.state, run.control());
  });
  run.deliver(report, report.result.undecided, report.result.violations.empty());
}

void answer(Run& run, const question::Eval& asked) {
  EvalReport report;
  attempt(report.undecided, [&] {
    const Model& model = run.loadModel();
    const ScriptState state = model.net ? ScriptState{run.loadStart()} : run.loadState(run.request().state);
    const Expr expr = run.loadExpression("--expr", *asked.expr, state);
    report.type = toString(model, expr.type);
    std::vector<Value> frame;
    frame.reserve(state.variables.size());
    for (const auto& [binding, value] : state.variables) frame.push_back(value);
    report.value = Evaluator(state.objects, run.control()).evaluate(expr, frame);
  });
  run.deliver(report, report.undecided, true);
}

}  // namespace specimen
