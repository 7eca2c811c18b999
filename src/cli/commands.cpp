#include "cli/commands.hpp"

#include "base/cut_short.hpp"
#include "cli/progress.hpp"
#include "jobs/setup.hpp"
#include "read/read.hpp"
#include "write/json.hpp"
#include "write/properties.hpp"
#include "write/text.hpp"

namespace specimen {
namespace {

using Clock = ProgressLine::Clock;

/// One command's run. It keeps the inputs, into which reports point.
class Run {
 public:
  Run(const Options& options, Sources& sources, const Console& console)
      : options_(options), sources_(sources), console_(console), progress_(console, Clock::now()) {
    search_ = {options.seed, options.jobs, {.interrupted = console.interrupted}};
    search_.control.onProgress = [this](std::string_view activity) { progress_.show(activity, Clock::now()); };
    if (options.timeout) {
      const std::chrono::duration<double> timeout(*options.timeout);
      search_.control.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout);
    }
  }

  ExitCode check() {
    CheckReport report;
    attempt(report.result.undecided, [&] {
      report.model = &loadModel();
      if (!options_.state) return;
      const ScriptState state = loadState();
      report.objects = state.objects.size();
      report.result = checkState(state.objects, search_.control);
    });
    return deliver(report, report.result.undecided, report.result.violations.empty());
  }

  ExitCode eval() {
    EvalReport report;
    attempt(report.undecided, [&] {
      const Model& model = loadModel();
      const ScriptState state = loadState();
      const Expr expr = readExpression(sources_.add("--expr", *options_.expr), state);
      report.type = toString(model, expr.type);
      std::vector<Value> frame;
      frame.reserve(state.variables.size());
      for (const auto& [binding, value] : state.variables) frame.push_back(value);
      report.value = toString(Evaluator(state.objects, search_.control).evaluate(expr, frame));
    });
    return deliver(report, report.undecided, true);
  }

  ExitCode findOrComplete() {
    FindReport report;
    attempt(report.result.outcome.undecided, [&] {
      loadModel();
      const Problem& problem = loadProblem({}, options_.count);
      if (options_.state) report.given = &problem.given;
      report.result = (options_.state ? complete : find)(problem, options_.count, search_, {});
    });
    return deliverSearch(report);
  }

  ExitCode classifyByTerms() {
    ClassifyReport report;
    attempt(report.result.outcome.undecided, [&] {
      loadModel();
      report.terms = loadTerms();
      report.result = classify(loadProblem(report.terms, std::nullopt), report.terms, search_);
    });
    return deliverSearch(report);
  }

  ExitCode bounds() {
    std::string undecided;
    attempt(undecided, [&] {
      loadModel();
      console_.out << propertiesFile(loadProblem(loadTerms(), std::nullopt));
    });
    return conclude(undecided, true);
  }

 private:
  const Model& loadModel() {
    if (!options_.model) return model_;
    const SourceFile& file = sources_.load(*options_.model);
    std::vector<const SourceFile*> constraints;
    constraints.reserve(options_.constraints.size());
    for (const std::string& path : options_.constraints) constraints.push_back(&sources_.load(path));
    return model_ = readModel(file, constraints);
  }

  ScriptState loadState() {
    if (!options_.state) return {ObjectModel(model_)};
    std::vector<Diagnostic> warnings;
    ScriptState state = readScript(model_, sources_.load(*options_.state), sources_, search_.control, warnings);
    warn(warnings);
    return state;
  }

  std::vector<Term> loadTerms() {
    return options_.terms ? readTerms(model_, sources_.load(*options_.terms)) : std::vector<Term>();
  }

  Bounds loadBounds(const ObjectModel& given, std::span<const Term> terms) {
    if (!options_.bounds) return deriveBounds(model_, given, terms, options_.scope);
    std::vector<Diagnostic> warnings;
    Bounds bounds = readBounds(model_, sources_.load(*options_.bounds), options_.section, warnings);
    warn(warnings);
    return bounds;
  }

  /// Also makes sure that up to `count` results can be written, so that no search is in vain.
  const Problem& loadProblem(std::span<const Term> terms, std::optional<std::size_t> count) {
    ObjectModel given = loadState().objects;
    Bounds bounds = loadBounds(given, terms);
    if (options_.out) checkFolder(outputFolder(), count);
    return problem_.emplace(makeProblem(std::move(bounds), std::move(given), options_.freeze, search_.control));
  }

  OutputFolder outputFolder() const { return {*options_.out, options_.command, options_.formats, sources_.loaded()}; }

  void warn(const std::vector<Diagnostic>& warnings) {
    progress_.clear();
    if (!warnings.empty()) console_.err << render(warnings) << '\n';
  }

  void attempt(std::string& undecided, const std::function<void()>& work) {
    if (std::string reason = reasonIfCutShort(work); !reason.empty()) undecided = std::move(reason);
    progress_.clear();
  }

  template <class Report>
  ExitCode deliverSearch(Report& report) {
    const Outcome& outcome = report.result.outcome;
    // A search that learnt nothing leaves the results of an earlier one alone.
    if (options_.out && outcome.status != Status::Unknown) report.files = writeFolder(outputFolder(), model_, report);
    return deliver(report, outcome.undecided, outcome.status == Status::Satisfiable);
  }

  template <class Report>
  ExitCode deliver(const Report& report, const std::string& undecided, bool yes) {
    console_.out << (options_.json ? jsonReport(report) : textReport(report)) << std::flush;
    return conclude(undecided, yes);
  }

  ExitCode conclude(const std::string& undecided, bool yes) {
    if (undecided.empty()) return yes ? ExitCode::Yes : ExitCode::No;
    console_.err << "undecided: " << undecided << '\n';
    return ExitCode::Undecided;
  }

  const Options& options_;
  Sources& sources_;
  const Console& console_;
  ProgressLine progress_;
  SearchOptions search_;
  Model model_;
  std::optional<Problem> problem_;
};

}  // namespace

ExitCode runCommand(const Options& options, Sources& sources, const Console& console) {
  Run run(options, sources, console);
  if (options.command == "check") return run.check();
  if (options.command == "eval") return run.eval();
  if (options.command == "classify") return run.classifyByTerms();
  if (options.command == "bounds") return run.bounds();
  return run.findOrComplete();
}

}  // namespace specimen
