#pragma once

#include <functional>

#include "cli/console.hpp"
#include "cli/options/options.hpp"
#include "cli/progress.hpp"
#include "formats/read.hpp"
#include "report/html/html_report.hpp"

namespace specimen {

/// What all commands share: loading, stopping and delivering. It keeps the inputs, into which reports point.
class Run {
 public:
  Run(const Options& options, Sources& sources, const Console& console, const Control& work, const Control& delivery);

  const Options& options() const { return options_; }
  Sources& sources() { return sources_; }
  const Console& console() const { return console_; }
  const SearchOptions& search() const { return search_; }
  const Control& control() const { return search_.control; }
  /// Empty until `loadModel`, and without a MODEL.
  const Model& model() const { return model_; }

  /// Those that the model was read from, its own first.
  const std::vector<const SourceFile*>& modelFiles() const { return modelFiles_; }

  const Model& loadModel();
  /// The empty state if there is no path.
  ScriptState loadState(std::span<const std::string> paths);
  /// Where behaviour begins: `--state` or, without it, a net's own marking or else the empty state.
  ObjectModel loadStart();
  std::vector<Term> loadTerms(const std::optional<std::string>& path);
  Expr loadExpression(std::string option, std::string_view text, const ScriptState& state);
  /// Those of `--bounds`, if it is given.
  std::optional<Bounds> loadBounds();
  /// From `--state`, `--freeze` and `--bounds` or `--scope`.
  const Problem& loadProblem(std::span<const Term> terms);
  OutputFolder outputFolder() const;
  /// Gives `write` the folder of `--out`. If the run is stopped in that, it does without pictures, or else leaves the
  /// folder as it was, and concludes as undecided.
  void writeOut(const std::function<void(const OutputFolder&)>& write);

  /// If `work` is cut short, `undecided` says why.
  void attempt(std::string& undecided, const std::function<void()>& work);

  template <class Report>
  ExitCode deliver(const Report& report, const std::string& undecided, bool yes) {
    if constexpr (requires(PageFrame frame) { htmlReport(report, frame); }) {
      if (options_.report) writePage(undecided, yes, [&](const PageFrame& frame) { return htmlReport(report, frame); });
    }
    console_.print(options_.json ? jsonReport(report) : textReport(report));
    if (console_.json != nullptr) *console_.json << jsonReport(report);
    return conclude(undecided, yes);
  }
  ExitCode conclude(const std::string& undecided, bool yes);

  void warn(const std::vector<Diagnostic>& warnings);

 private:
  /// A run that is stopped already gets a part of its grace for diagrams.
  Control drawingControl() const;
  void writePage(const std::string& undecided, bool yes, const std::function<std::string(const PageFrame&)>& pageIn);

  const Options& options_;
  Sources& sources_;
  const Console& console_;
  const Control& delivery_;
  std::string unwritten_;  ///< Which files were asked for in vain, and why.
  ProgressLine::Clock::time_point start_ = ProgressLine::Clock::now();
  ProgressLine progress_;
  std::unique_ptr<Thread> ticker_ = progress_.keepFresh();
  Statistics statistics_;
  SearchOptions search_;
  std::vector<const SourceFile*> modelFiles_;
  Model model_;
  std::optional<Problem> problem_;
};

}  // namespace specimen
