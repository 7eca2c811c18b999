#include <fmt/core.h>

#include "cli/commands.hpp"
#include "report/analysis.hpp"

namespace specimen {
namespace {

std::vector<Term> readProperties(Run& run) {
  std::vector<Term> properties;
  for (const std::string& text : run.options().implies) {
    Expr expr = run.loadExpression("--implies", text, {ObjectModel(run.model())});
    if (!expr.type.is(TypeKind::Boolean)) {
      throw InputError(expr.span,
                       fmt::format("a property must be of type Boolean, not {}", toString(run.model(), expr.type)));
    }
    properties.push_back({"--implies", std::move(expr)});
  }
  return properties;
}

}  // namespace

ExitCode runAnalyze(Run& run) {
  Analysis analysis;
  run.attempt(analysis.undecided, [&] {
    run.loadModel();
    const std::vector<Term> properties = readProperties(run);
    analysis = analyze(run.loadProblem(properties), properties, run.search());
  });
  return run.deliver(analysis, analysis.undecided, !analysis.isFaulty());
}

}  // namespace specimen
