#pragma once

#include <variant>

#include "jobs/analyze/analyze.hpp"
#include "report/atl/transformation_report.hpp"
#include "report/exploration.hpp"
#include "report/generation/generation_report.hpp"
#include "report/mutation/mutation_report.hpp"
#include "report/simulation.hpp"
#include "report/test_report.hpp"
#include "report/validation/validation_report.hpp"
#include "workspace/request.hpp"

namespace specimen {

/// The content of a file, such as a diagram. It has no other form.
struct Document {
  std::string text;
};

/// A command's report, even one that was cut short. Without one, it is an empty Document.
using AnyReport = std::variant<Document, CheckReport, EvalReport, FindReport, GenerationReport, ClassifyReport,
                               Analysis, ValidationReport, TestReport, MutationReport, SimulationReport,
                               ExplorationReport, AtlCheckReport, TransformationReport>;

struct Response {
  /// All that the rest points into, so that it outlives an edit and the workspace.
  std::vector<std::shared_ptr<const void>> inputs;
  AnyReport report;
  bool isYes = false;
  std::string undecided;            ///< Why there is neither a yes nor a no.
  std::string unwritten;            ///< Which files were asked for in vain, since the request was stopped.
  std::optional<InputError> fault;  ///< If the input is bad, there is nothing else.
  Statistics statistics;            ///< If the request asks for them.

  bool isDecided() const { return undecided.empty() && unwritten.empty(); }
  std::string text() const;
  /// Empty for a Document.
  std::string json() const;
  /// A line, without its end, for each reason why it is not decided.
  std::vector<std::string> closingNotes() const;
};

/// How a client stops a request, and what it is told while that runs.
struct Client {
  Control work;      ///< Stops the search, and hears of its progress.
  Control delivery;  ///< Stops the writing of files.
  std::function<void(const std::vector<Diagnostic>&)> warn = [](const auto&) {};
  std::function<void(std::string_view line)> note = [](auto) {};
  std::function<void(std::string_view lines)> show = [](auto) {};  ///< What the simulator answers to a command.
};

/// Needs a deep stack, which `supervise` gives. An exception is a fault in Specimen.
Response respond(const Workspace& workspace, const Request& request, const Client& client = {});

/// All that can be said of a request that did not stop when it was told to.
struct LastWords {
  std::string json;
  std::string note;
};
LastWords lastWordsAfter(const Request& request, const Control& stopped);

/// Those of Specimen and of its solver, a line each.
std::string versionsText();

}  // namespace specimen
