#include <fmt/core.h>

#include <algorithm>

#include "formats/suite/owned_files.hpp"
#include "formats/suite/suite_folder.hpp"
#include "jobs/mutation/operators/sites.hpp"
#include "jobs/suite/update.hpp"
#include "report/mutation/mutation_report.hpp"
#include "report/test_report.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

class MutateCommand {
 public:
  MutateCommand(Run& run, const question::Mutate& asked)
      : run_(run), request_(run.request()), own_(asked), operators_(operatorsNamed(own_.operators)) {}

  void show() {
    std::optional<std::string> text =
        own_.history ? VersionTable::rebuild(*own_.history, *own_.show, run_.control()) : std::nullopt;
    if (!own_.history) {
      generate();
      const auto found = std::ranges::find(mutants_, *own_.show, &Mutant::id);
      if (found != mutants_.end()) text = found->editedFile();
    }
    if (!text)
      throw InputError({}, fmt::format("'{}' has no mutant '{}'",
                                       own_.history ? *own_.history : run_.files().model.front(), *own_.show));
    Document file{std::move(*text)};
    run_.deliver(file, "", true);
  }

  void analyse() {
    if (own_.viewerReport) checkReportFile(*own_.viewerReport, viewerReportMark);
    attempt(report_.undecided, [&] {
      if (own_.strengthen) checkAdding(*own_.tests, run_.control());
      work();
    });
    for (std::size_t index = report_.mutants.size(); index < mutants_.size(); ++index) {
      report_.mutants.push_back({.mutant = &mutants_[index], .detail = report_.undecided});
    }
    report_.metrics = metricsOf(report_.mutants, operators_);
    report_.showsMatrix = own_.matrix;
    if (own_.minimize && report_.undecided.empty())
      report_.neededTests = neededTests(report_.mutants, report_.tests.size());
    const bool isGood = judge();
    if (own_.viewerReport) writeReportFile(*own_.viewerReport, viewerReportMark, viewerReport(report_));
    run_.deliver(report_, report_.undecided, isGood);
  }

 private:
  void generate() {
    const Model& model = run_.loadModel();
    report_.files = run_.modelFiles();
    std::error_code unreadable;
    const bool hasFolder = !own_.show && std::filesystem::exists(*own_.tests, unreadable);
    if (hasFolder) traces_ = tracesIn(*own_.tests, run_.sources(), run_.control());
    std::vector<Site> all = sitesOf(model, report_.files, own_.show || !traces_.empty());
    terms_ = termsFor(all);
    std::size_t position = 0;
    for (Site& site : all) {
      if (position++ % own_.shards + 1 == own_.shard) sites_.push_back(std::move(site));
    }
    mutants_ = mutantsOf(model, report_.files, sites_, operators_, run_.sources(), run_.control());
  }

  void work() {
    generate();
    const Problem& problem = run_.loadProblem(terms_);
    MutationSetup setup{.problem = problem,

                        .options = run_.search(),
                        .effort = own_.effort,
                        .files = report_.files};
    for (const Mutant& mutant : mutants_) setup.mutants.push_back(&mutant);
    if (!request_.source.empty()) {
      setup.transformation = {&run_.model(), splitModel(run_.model(), request_.source, request_.target),
                              request_.bounds ? std::optional(setup.problem.bounds) : std::nullopt, request_.scope};
    }
    std::vector<Trial> trials = trialsOf(setup);
    VersionTable table(own_.history, run_.control());
    for (const std::string& path : own_.merge) table.merge(path);
    table.adopt(report_.files);
    const std::size_t reused = runMutants(setup, trials, table);
    if (reused > 0 && (own_.history || !own_.merge.empty())) {
      run_.client().note(fmt::format("note: earlier results served for {} of the {} mutants", reused, mutants_.size()));
    }
    if (own_.shards == 1) table.tidy();
    if (!own_.strengthen) return;
    report_.scoreBefore = metricsOf(report_.mutants, {}).score();
    const std::vector<NewTest> tests = strengthen(setup, report_.mutants);
    report_.added = addTests(*own_.tests, run_.model(), tests, run_.control());
    // This stands if there is no time to run the whole suite again.
    for (std::size_t test = 0; test < tests.size(); ++test) {
      for (const Mutant* victim : tests[test].victims) {
        MutantResult& result = report_.mutants[victim - mutants_.data()];
        result.fate = Fate::Killed;
        result.killers.push_back(report_.tests.size());
      }
      report_.tests.push_back(report_.added[test]);
    }
    if (tests.empty()) return;
    traces_ = tracesIn(*own_.tests, run_.sources(), run_.control());
    trials = trialsOf(setup);
    runMutants(setup, trials, table);
  }

  /// Gives the setup its traces.
  std::vector<Trial> trialsOf(MutationSetup& setup) {
    std::error_code unreadable;
    const bool startsAfresh = own_.strengthen && !std::filesystem::exists(*own_.tests, unreadable);
    const Suite suite = startsAfresh ? Suite() : readSuite(*own_.tests, run_.sources(), run_.control());
    if (suite.empty() && traces_.empty() && !own_.strengthen) {
      throw InputError({}, fmt::format("'{}' holds no test case", *own_.tests),
                       "--strengthen writes a suite from nothing");
    }
    Replayer replayer(run_.model(), run_.sources(), run_.control());
    std::vector<Trial> trials = runTrials(setup, suite, replayer);
    if (report_.added.empty()) run_.warn(replayer.warnings());
    std::vector<Diagnostic> failures;
    const auto fails = [&](const std::string& name, const Change& change) {
      failures.push_back(
          {Severity::Error, change.span, fmt::format("{} fails on the original: {}", name, describe(change))});
    };
    for (const Trial& trial : trials) {
      for (const Change& change : trial.result.changes) fails(trial.result.name, change);
    }
    setup.traces.clear();
    Stepper stepper(run_.model(), run_.search());
    for (const TestCase& trace : traces_) {
      const TraceText& text = setup.traces.emplace_back(readTraceText(*trace.script));
      if (const auto difference = replayTrace(run_.model(), text, stepper, run_.control()).difference)
        fails(trace.name, changeOf(*difference));
    }
    if (failures.empty()) return trials;
    failures.back().hint = "a suite must pass `specimen test` before its mutants mean anything";
    throw InputError(std::move(failures));
  }

  /// Returns for how many mutants the table had all that was needed.
  std::size_t runMutants(const MutationSetup& setup, const std::vector<Trial>& trials, VersionTable& table) {
    MutationResult result = analyseMutants(setup, trials, table);
    report_.undecided = std::move(result.stopped);
    if (!report_.undecided.empty() && !report_.added.empty()) return 0;
    report_.mutants = std::move(result.mutants);
    report_.tests.clear();
    for (const Trial& trial : trials) report_.tests.push_back(trial.result.name);
    for (const TestCase& trace : traces_) report_.tests.push_back(trace.name);
    return result.reused;
  }

  /// Whether the suite is good enough. If that depends on the undecided mutants, the report says so.
  bool judge() {
    const double needed = own_.minScore.value_or(1);
    const ScoreRange score = report_.metrics.score();
    const bool isGood = score.least >= needed;
    if (!isGood && score.most >= needed && report_.undecided.empty()) {
      report_.undecided =
          fmt::format("{} of the mutants are undecided; --scope, --bounds or a higher --effort may settle them",
                      report_.metrics.overall.undecided);
    }
    return isGood;
  }

  Run& run_;
  const Request& request_;
  const question::Mutate& own_;
  std::vector<std::string> operators_;
  std::vector<Term> terms_;
  Suite traces_;
  std::vector<Site> sites_;
  std::vector<Mutant> mutants_;
  MutationReport report_;
};

}  // namespace

void answer(Run& run, const question::Mutate& asked) {
  // The report points to its mutants.
  auto& command = run.keep<MutateCommand>(run, asked);
  asked.show ? command.show() : command.analyse();
}

}  // namespace specimen
