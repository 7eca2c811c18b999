#include <fmt/core.h>

#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

std::vector<Term> readProperties(Run& run, std::span<const std::string> texts) {
  std::vector<Term> properties;
  for (const std::string& text : texts) {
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

void answer(Run& run, const question::Analyze& asked) {
  Analysis analysis;
  attempt(analysis.undecided, [&] {
    run.loadModel();
    const std::vector<Term> properties = readProperties(run, asked.implies);
    analysis = analyze(run.loadProblem(properties), properties, run.search());
  });
  run.deliver(analysis, analysis.undecided, !analysis.isFaulty());
}

}  // namespace specimen
