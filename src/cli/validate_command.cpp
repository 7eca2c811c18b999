#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/implementation.hpp"
#include "formats/state_files.hpp"
#include "report/folder/suite_folder.hpp"
#include "report/validation/validation_report.hpp"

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

ExitCode runValidate(Run& run) {
  const Options& options = run.options();
  ValidationReport report{.plan = {.correspondences = options.correspondences,
                                   .exhaustive = options.exhaustive,
                                   .bidirectional = options.bidirectional}};
  run.attempt(report.result.undecided, [&] {
    const Model& model = run.loadModel();
    if (model.net)
      throw InputError({}, "`validate` takes a transformation model, not a net", "see `specimen simulate --help`");
    report.transformation = {&model, splitModel(model, options.source, options.target), run.loadBounds(),
                             options.scope};
    report.plan.sourceTerms = run.loadTerms(options.terms);
    report.plan.targetTerms = run.loadTerms(options.targetTerms);
    if (options.tests) report.plan.tests = loadTests(run, *options.tests);
    if (options.run.command) report.plan.implementation = commandAsImplementation(run);
    if (options.out) checkFolder(run.outputFolder(), std::nullopt);
    report.result = validate(*report.transformation, report.plan, run.search());
  });
  if (options.out && !report.result.cases.empty())
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, report); });
  return run.deliver(report, report.result.undecided, report.faults() == 0 && !report.result.cases.empty());
}

}  // namespace specimen
