#include "workspace/response.hpp"

#include <fmt/core.h>

#include "base/cut_short.hpp"
#include "base/overloaded.hpp"
#include "logic/solver_version.hpp"
#include "report/analysis.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "specimen/version.hpp"
#include "workspace/commands/commands.hpp"

namespace specimen {
namespace {

/// The command's JSON with all its fields, when nothing was found out.
std::string emptyJson(const question::Any& any, const std::string& undecided) {
  const Outcome outcome{.undecided = undecided};
  const auto ofSimulation = [&](const question::Simulate& asked) {
    if (asked.asksSolver()) {
      ExplorationReport report = explorationFor(asked);
      report.result.undecided = undecided;
      return jsonReport(report);
    }
    const Model none;
    const Trace trace{ObjectModel(none)};
    return jsonReport(SimulationReport{{&trace, 1}, {}, {}, undecided});
  };
  return std::visit(
      Overloaded{
          [&](const question::Check&) {
            return jsonReport(CheckReport{.result = CheckResult{.undecided = undecided}});
          },
          [&](const question::Eval&) { return jsonReport(EvalReport{.undecided = undecided}); },
          [&](const question::Find&) { return jsonReport(FindReport{.result = FindResult{outcome}}); },
          [&](const question::Complete&) { return jsonReport(FindReport{.result = FindResult{outcome}}); },
          [&](const question::Generate&) { return jsonReport(GenerationReport{.result = Generation{outcome}}); },
          [&](const question::Classify&) { return jsonReport(ClassifyReport{.result = Classification{outcome}}); },
          [&](const question::Analyze&) { return jsonReport(Analysis{.undecided = undecided}); },
          [&](const question::Validate&) {
            return jsonReport(ValidationReport{.result = Validation{.undecided = undecided}});
          },
          [&](const question::Transform&) { return jsonReport(TransformationReport{.undecided = undecided}); },
          [&](const question::Test&) { return jsonReport(TestReport{.undecided = undecided}); },
          [&](const question::Mutate&) { return jsonReport(MutationReport{.undecided = undecided}); }, ofSimulation,
          [](const auto&) { return std::string(); }},
      any);
}

}  // namespace

std::string Response::text() const {
  return std::visit(Overloaded{[](const Document& document) { return document.text; },
                               [](const auto& any) { return textReport(any); }},
                    report);
}

std::string Response::json() const {
  return std::visit(
      Overloaded{[](const Document&) { return std::string(); }, [](const auto& any) { return jsonReport(any); }},
      report);
}

std::vector<std::string> Response::closingNotes() const {
  std::vector<std::string> notes;
  if (!undecided.empty()) notes.push_back("undecided: " + undecided);
  if (!unwritten.empty()) notes.push_back("undecided: the run was stopped while it wrote, so " + unwritten);
  return notes;
}

Response respond(const Workspace& workspace, const Request& request, const Client& client) {
  Response response;
  try {
    const std::string reason = reasonIfCutShort([&] {
      Run run(workspace, request, client, response);
      std::visit([&](const auto& asked) { answer(run, asked); }, request.question);
    });
    if (reason.empty()) return response;
    response.undecided = reason;
  } catch (const InputError& error) {
    response.fault = error;
  }
  response.report = Document();
  return response;
}

LastWords lastWordsAfter(const Request& request, const Control& stopped) {
  const std::string reason = reasonIfCutShort([&] { stopped.throwIfStopped(); });
  return {emptyJson(request.question, reason),
          "undecided: " + reason + ", and the work did not stop in time to deliver its results\n"};
}

std::string versionsText() {
  return fmt::format("specimen {}\nZ3 {}", version(), solverVersion());
}

}  // namespace specimen
