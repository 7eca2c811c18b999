#include "cli/run.hpp"

#include <algorithm>

#include "base/cut_short.hpp"
#include "base/system/supervisor.hpp"
#include "engine/stopwatch.hpp"
#include "formats/model_files.hpp"
#include "formats/net/marking.hpp"
#include "formats/state_files.hpp"
#include "formats/xmi/write_xmi.hpp"
#include "jobs/setup.hpp"
#include "model/metamodel.hpp"
#include "report/statistics.hpp"

#include <fmt/core.h>

namespace specimen {

using Clock = ProgressLine::Clock;

Run::Run(const Options& options, Sources& sources, const Console& console, const Control& work, const Control& delivery)
    : options_(options), sources_(sources), console_(console), delivery_(delivery), progress_(console, start_) {
  search_ = {options.seed, options.jobs, work};
  search_.control.onProgress = [this](std::string_view activity) { progress_.show(activity, Clock::now()); };
  if (options.stats) search_.statistics = &statistics_;
}

const Model& Run::loadModel() {
  model_.dialect = options_.dialect;
  if (options_.model.empty()) return model_;
  const Stopwatch stopwatch(search_, Phase::Reading);
  modelFiles_.clear();
  for (const auto* paths : {&options_.model, &options_.constraints}) {
    for (const std::string& path : *paths) modelFiles_.push_back(&sources_.load(path));
  }
  std::vector<Diagnostic> warnings;
  model_ = readModelFiles(modelFiles_, sources_, warnings, options_.dialect);
  warn(warnings);
  if (model_.metamodel) modelFiles_ = model_.metamodel->files;
  if (std::ranges::count(options_.formats, Format::Xmi) > 0) requireEcore(model_);
  return model_;
}

ScriptState Run::loadState(std::span<const std::string> paths) {
  if (paths.empty()) return {ObjectModel(model_)};
  const Stopwatch stopwatch(search_, Phase::Reading);
  std::vector<Diagnostic> warnings;
  std::vector<const SourceFile*> files;
  files.reserve(paths.size());
  for (const std::string& path : paths) files.push_back(&sources_.load(path));
  ScriptState state = readStateFiles(model_, files, sources_, control(), warnings);
  warn(warnings);
  return state;
}

ObjectModel Run::loadStart() {
  return model_.net && options_.state.empty() ? initialMarking(model_, control()) : loadState(options_.state).objects;
}

std::vector<Term> Run::loadTerms(const std::optional<std::string>& path) {
  const Stopwatch stopwatch(search_, Phase::Reading);
  if (!path) return {};
  std::vector<Diagnostic> warnings;
  std::vector<Term> terms = readTerms(model_, sources_.load(*path), &warnings);
  warn(warnings);
  return terms;
}

Expr Run::loadExpression(std::string option, std::string_view text, const ScriptState& state) {
  std::vector<Diagnostic> warnings;
  Expr expr = readExpression(sources_.add(std::move(option), text), state, &warnings);
  warn(warnings);
  return expr;
}

std::optional<Bounds> Run::loadBounds() {
  if (!options_.bounds) return std::nullopt;
  const Stopwatch stopwatch(search_, Phase::Reading);
  std::vector<Diagnostic> warnings;
  Bounds bounds = readBounds(model_, sources_.load(*options_.bounds), options_.section, warnings);
  warn(warnings);
  return bounds;
}

const Problem& Run::loadProblem(std::span<const Term> terms) {
  const Stopwatch stopwatch(search_, Phase::Reading);
  ObjectModel given = loadState(options_.state).objects;
  std::optional<Bounds> bounds = loadBounds();
  if (!bounds) bounds = deriveBounds(model_, given, terms, options_.scope);
  return problem_.emplace(makeProblem(std::move(*bounds), std::move(given), options_.freeze));
}

OutputFolder Run::outputFolder() const {
  const SimulateOptions& own = options_.simulate;
  const char* question = own.reach ? "reach" : own.verify ? "verify" : own.cover ? "cover" : "";
  OutputFolder folder{*options_.out, options_.command, options_.formats, sources_.loaded(), question};
  if (options_.isOutFromFile) folder.onlyModel = model_.name;
  folder.waiting = control();
  folder.drawing = drawingControl();
  folder.writing = delivery_;
  return folder;
}

Control Run::drawingControl() const {
  if (!control().shouldStop()) return control();
  const Clock::time_point now = Clock::now();
  return {.deadline = now + Grace().after(now - start_) / 2, .interrupted = delivery_.interrupted};
}

void Run::writeOut(const std::function<void(const OutputFolder&)>& write) {
  OutputFolder folder = outputFolder();
  folder.warn = [this](const std::vector<Diagnostic>& warnings) { warn(warnings); };
  const auto isWritten = [&] {
    try {
      write(folder);
      return true;
    } catch (const Stopped&) {
      return false;
    }
  };
  if (!isWritten()) {
    const bool lacksPictures = std::erase(folder.formats, Format::Svg) > 0 && !folder.formats.empty() && isWritten();
    unwritten_ = fmt::format("'{}' {}", folder.path.string(), lacksPictures ? "has no .svg files" : "is as it was");
  }
  progress_.clear();
}

void Run::writePage(const std::string& undecided, bool yes,
                    const std::function<std::string(const PageFrame&)>& pageIn) {
  const PageFrame frame{options_.command, model_, modelFiles_, undecided, yes, drawingControl()};
  const std::string page = pageIn(frame);
  if (!delivery_.shouldStop()) writeHtmlFile(*options_.report, page);
  if (!frame.drawing.shouldStop()) return;
  unwritten_ += fmt::format("{}'{}' {}", unwritten_.empty() ? "" : ", and ", *options_.report,
                            delivery_.shouldStop() ? "is as it was" : "may lack its diagrams");
}

void Run::attempt(std::string& undecided, const std::function<void()>& work) {
  if (std::string reason = reasonIfCutShort(work); !reason.empty()) undecided = std::move(reason);
  progress_.clear();
}

ExitCode Run::conclude(const std::string& undecided, bool yes) {
  if (options_.stats) console_.err << describe(statistics_, Clock::now() - start_);
  if (undecided.empty() && unwritten_.empty()) return yes ? ExitCode::Yes : ExitCode::No;
  if (!undecided.empty()) console_.complain("undecided: " + undecided);
  if (!unwritten_.empty()) console_.complain("undecided: the run was stopped while it wrote, so " + unwritten_);
  return ExitCode::Undecided;
}

void Run::warn(const std::vector<Diagnostic>& warnings) {
  progress_.clear();
  if (!warnings.empty()) console_.complain(render(warnings));
}

}  // namespace specimen
