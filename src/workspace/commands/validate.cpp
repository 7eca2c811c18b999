#include <fmt/core.h>

#include "formats/state_files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "jobs/validate/implementation/command.hpp"
#include "report/validation/validation_report.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

std::vector<ValidationPlan::Test> loadTests(Run& run, const std::string& folder) {
  std::vector<ValidationPlan::Test> tests;
  for (const TestCase& test : readSuite(folder, run.sources(), run.control())) {
    if (test.script == nullptr)
      throw InputError({}, fmt::format("'{}' lacks {}, which its manifest lists", folder, test.name));
    std::vector<Diagnostic> warnings;
    tests.push_back(
        {test.name, readStateFiles(run.model(), test.files(), run.sources(), run.control(), warnings).objects});
    run.warn(warnings);
  }
  if (tests.empty())
    throw InputError({}, fmt::format("'{}' holds no .soil, .cmd or .xmi file, and no object model as JSON", folder));
  return tests;
}

}  // namespace

void answer(Run& run, const question::Validate& asked) {
  const Request& request = run.request();
  ValidationReport report{.plan = {.correspondences = asked.correspondences,
                                   .exhaustive = asked.exhaustive,
                                   .bidirectional = asked.bidirectional}};
  attempt(report.result.undecided, [&] {
    const Model& model = run.loadModel();
    if (model.net)
      throw InputError({}, "`validate` takes a transformation model, not a net", "see `specimen simulate --help`");
    report.transformation = {&model, splitModel(model, request.source, request.target), run.loadBounds(),
                             request.scope};
    report.plan.sourceTerms = run.loadTerms(asked.terms);
    report.plan.targetTerms = run.loadTerms(asked.targetTerms);
    if (asked.tests) report.plan.tests = loadTests(run, *asked.tests);
    if (asked.run) {
      std::vector<Diagnostic> warnings;
      report.plan.implementation =
          commandAsImplementation(*asked.run, asked.runTimeout, model, run.control(), warnings);
      run.warn(warnings);
    }
    if (request.out) checkFolder(run.outputFolder(), std::nullopt);
    report.result = validate(*report.transformation, report.plan, run.search());
  });
  if (request.out && !report.result.cases.empty())
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, report); });
  run.deliver(report, report.result.undecided, report.faults() == 0 && !report.result.cases.empty());
}

}  // namespace specimen
