#include "report/bounds_file.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

/// Also makes sure that up to `count` results can be written, so that no search is in vain.
const Problem& prepareSearch(Run& run, std::span<const Term> terms, std::optional<std::size_t> count,
                             std::span<const std::string> freeze = {}) {
  const Problem& problem = run.loadProblem(terms, freeze);
  if (run.request().out) checkFolder(run.outputFolder(), count);
  return problem;
}

template <class Report>
void deliverSearch(Run& run, Report& report) {
  const Outcome& outcome = report.result.outcome;
  // A search that learnt nothing leaves the results of an earlier one alone.
  if (run.request().out && outcome.status != Status::Unknown)
    run.writeOut([&](const OutputFolder& folder) { report.files = writeFolder(folder, run.model(), report); });
  run.deliver(report, outcome.undecided, outcome.status == Status::Satisfiable);
}

void findOrComplete(Run& run, std::optional<std::size_t> count, std::span<const std::string> freeze) {
  const bool completes = !run.request().state.empty();
  FindReport report;
  attempt(report.result.outcome.undecided, [&] {
    run.loadModel();
    const Problem& problem = prepareSearch(run, {}, count, freeze);
    if (completes) report.given = &problem.given;
    report.result = (completes ? complete : find)(problem, count, run.search(), {});
  });
  deliverSearch(run, report);
}

}  // namespace

void answer(Run& run, const question::Find& asked) {
  findOrComplete(run, asked.count, {});
}

void answer(Run& run, const question::Complete& asked) {
  findOrComplete(run, asked.count, asked.freeze);
}

void answer(Run& run, const question::Classify& asked) {
  ClassifyReport report;
  attempt(report.result.outcome.undecided, [&] {
    run.loadModel();
    report.terms = run.loadTerms(asked.terms);
    const Problem& problem = prepareSearch(run, report.terms, std::nullopt);
    report.result = classify(problem, report.terms, run.search());
    if (asked.explain) explainImpossible(problem, report.terms, run.search(), report.result);
  });
  deliverSearch(run, report);
}

void answer(Run& run, const question::BoundsFile& asked) {
  Document file;
  std::string undecided;
  attempt(undecided, [&] {
    run.loadModel();
    const std::vector<Term> terms = run.loadTerms(asked.terms);
    file.text = propertiesFile(run.loadProblem(terms), terms);
  });
  run.deliver(file, undecided, true);
}

}  // namespace specimen
