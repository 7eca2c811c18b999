#include "workspace/run.hpp"

#include <algorithm>

#include "base/cut_short.hpp"
#include "base/system/supervisor.hpp"
#include "engine/stopwatch.hpp"
#include "formats/net/marking.hpp"
#include "formats/suite/owned_files.hpp"
#include "formats/xmi/write_xmi.hpp"
#include "jobs/setup.hpp"

#include <fmt/core.h>

namespace specimen {

Run::Run(const Workspace& workspace, const Request& request, const Client& client, Response& response)
    : workspace_(workspace),
      request_(request),
      client_(client),
      response_(response),
      sources_(keep<Sources>([this](const std::filesystem::path& path, Span origin, std::size_t limit) {
        return workspace_.contentOf(path, origin, limit, control());
      })),
      project_(&keep<ProjectModel>()),
      search_{request.seed, request.jobs, client.work} {
  checkRequest(files(), request);
  formats_ = formatsOf(request);
  if (request.report) checkHtmlFile(*request.report);
  if (request.stats) search_.statistics = &response.statistics;
}

template <class T>
const T& Run::use(const Workspace::Shared<T>& reading) {
  response_.inputs.push_back(reading);
  if (reading->fault) throw InputError(*reading->fault);
  std::ranges::copy(reading->sources.loaded(), std::back_inserter(readPaths_));
  warn(reading->warnings);
  return *reading->value;
}

const Model& Run::loadModel() {
  const Stopwatch stopwatch(search_, Phase::Reading);
  project_ = &use(workspace_.model(control()));
  if (std::ranges::count(formats_, Format::Xmi) > 0) requireEcore(model());
  return model();
}

ScriptState Run::loadState(std::span<const std::string> paths) {
  if (paths.empty()) return {ObjectModel(model())};
  const Stopwatch stopwatch(search_, Phase::Reading);
  return use(workspace_.state(paths, control()));
}

ObjectModel Run::loadStart() {
  return model().net && request_.state.empty() ? initialMarking(model(), control()) : loadState(request_.state).objects;
}

std::vector<Term> Run::loadTerms(const std::optional<std::string>& path) {
  const Stopwatch stopwatch(search_, Phase::Reading);
  if (!path) return {};
  return use(workspace_.terms(*path, control()));
}

Expr Run::loadExpression(std::string option, std::string_view text, const ScriptState& state) {
  std::vector<Diagnostic> warnings;
  Expr expr = readExpression(sources_.add(std::move(option), text), state, &warnings);
  warn(warnings);
  return expr;
}

std::optional<Bounds> Run::loadBounds() {
  if (!request_.bounds) return std::nullopt;
  const Stopwatch stopwatch(search_, Phase::Reading);
  return use(workspace_.bounds(*request_.bounds, request_.section, control()));
}

const Problem& Run::loadProblem(std::span<const Term> terms, std::span<const std::string> freeze) {
  const Stopwatch stopwatch(search_, Phase::Reading);
  ObjectModel given = loadState(request_.state).objects;
  std::optional<Bounds> bounds = loadBounds();
  if (!bounds) bounds = deriveBounds(model(), given, terms, request_.scope);
  return keep<Problem>(makeProblem(std::move(*bounds), std::move(given), freeze));
}

OutputFolder Run::outputFolder() const {
  OutputFolder folder{*request_.out, request_.command(), formats_, readPaths_};
  std::ranges::copy(sources_.loaded(), std::back_inserter(folder.inputs));
  if (const auto* asked = std::get_if<question::Simulate>(&request_.question))
    folder.question = asked->reach ? "reach" : asked->verify ? "verify" : "cover";
  if (request_.isOutFromFile) folder.onlyModel = model().name;
  folder.model = &model();
  folder.waiting = control();
  folder.drawing = drawingControl();
  folder.writing = client_.delivery;
  return folder;
}

Control Run::drawingControl() const {
  if (!control().shouldStop()) return control();
  const auto now = std::chrono::steady_clock::now();
  return {.deadline = now + Grace().after(now - start_) / 2, .interrupted = client_.delivery.interrupted};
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
    response_.unwritten =
        fmt::format("'{}' {}", folder.path.string(), lacksPictures ? "has no .svg files" : "is as it was");
  }
}

void Run::writePage(const std::function<std::string(const PageFrame&)>& pageIn) {
  const PageFrame frame{request_.command(),  model(),         modelFiles(),
                        response_.undecided, response_.isYes, drawingControl()};
  const std::string page = pageIn(frame);
  if (!client_.delivery.shouldStop()) writeReportFile(*request_.report, pageMark, page);
  if (!frame.drawing.shouldStop()) return;
  response_.unwritten += fmt::format("{}'{}' {}", response_.unwritten.empty() ? "" : ", and ", *request_.report,
                                     client_.delivery.shouldStop() ? "is as it was" : "may lack its diagrams");
}

void attempt(std::string& undecided, const std::function<void()>& work) {
  if (std::string reason = reasonIfCutShort(work); !reason.empty()) undecided = std::move(reason);
}

void Run::warn(const std::vector<Diagnostic>& warnings) const {
  if (!warnings.empty()) client_.warn(warnings);
}

}  // namespace specimen
