#pragma once

#include "report/html/html_report.hpp"
#include "workspace/response.hpp"

namespace specimen {

/// One request while it is answered. It has what all commands share: loading, stopping and delivering.
/// Its members throw InputError for bad input.
class Run {
 public:
  /// All four must outlive it.
  Run(const Workspace& workspace, const Request& request, const Client& client, Response& response);

  const ModelFiles& files() const { return workspace_.files(); }
  const Request& request() const { return request_; }
  const Client& client() const { return client_; }
  const std::vector<Format>& formats() const { return formats_; }
  /// For the inputs that only this request has.
  Sources& sources() { return sources_; }
  const SearchOptions& search() const { return search_; }
  const Control& control() const { return client_.work; }
  /// Empty until `loadModel`, and without a MODEL.
  const Model& model() const { return project_->model; }
  /// Those that the model was read from, its own first.
  const std::vector<const SourceFile*>& modelFiles() const { return project_->files; }

  /// Makes something that lives as long as the response, so that the report may point into it.
  template <class T, class... Arguments>
  T& keep(Arguments&&... arguments) {
    const auto kept = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    response_.inputs.push_back(kept);
    return *kept;
  }

  const Model& loadModel();
  /// The empty state if there is no path.
  ScriptState loadState(std::span<const std::string> paths);
  /// Where behaviour begins: `--state` or, without it, a net's own marking or else the empty state.
  ObjectModel loadStart();
  std::vector<Term> loadTerms(const std::optional<std::string>& path);
  Expr loadExpression(std::string option, std::string_view text, const ScriptState& state);
  /// Those of `--bounds`, if it is given.
  std::optional<Bounds> loadBounds();
  /// From `--state`, and `--bounds` or `--scope`.
  const Problem& loadProblem(std::span<const Term> terms, std::span<const std::string> freeze = {});
  void warn(const std::vector<Diagnostic>& warnings) const;

  OutputFolder outputFolder() const;
  /// Gives `write` the folder of `--out`. If the run is stopped in that, it does without pictures, or else leaves the
  /// folder as it was, and concludes as undecided.
  void writeOut(const std::function<void(const OutputFolder&)>& write);

  /// Writes the page of `--report`, and fills in the response. `undecided` may be a part of the report.
  template <class Report>
  void deliver(Report& report, const std::string& undecided, bool yes) {
    response_.undecided = undecided;
    response_.isYes = yes;
    if constexpr (requires(PageFrame frame) { htmlReport(report, frame); }) {
      if (request_.report) writePage([&](const PageFrame& frame) { return htmlReport(report, frame); });
    }
    response_.report = std::move(report);
  }

 private:
  template <class T>
  const T& use(const Workspace::Shared<T>& reading);
  /// A run that is stopped already gets a part of its grace for diagrams.
  Control drawingControl() const;
  void writePage(const std::function<std::string(const PageFrame&)>& pageIn);

  const Workspace& workspace_;
  const Request& request_;
  const Client& client_;
  Response& response_;
  Sources& sources_;
  const ProjectModel* project_;
  std::vector<Format> formats_;
  std::vector<std::filesystem::path> readPaths_;  ///< Besides those of `sources_`.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  SearchOptions search_;
};

/// If `work` is cut short, `undecided` says why.
void attempt(std::string& undecided, const std::function<void()>& work);

}  // namespace specimen
