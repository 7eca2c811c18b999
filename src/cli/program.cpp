#include "cli/program.hpp"

#include "base/cut_short.hpp"
#include "base/system/descriptor.hpp"
#include "base/system/supervisor.hpp"
#include "cli/dialogue.hpp"
#include "cli/options/options.hpp"
#include "report/text.hpp"

namespace specimen {
namespace {

using Clock = ProgressLine::Clock;

/// Whether the command is `simulate` at its prompt.
bool isDialogue(const Options& options, const Console& console) {
  const auto* simulation = std::get_if<question::Simulate>(&options.request.question);
  return simulation != nullptr && !simulation->asksSolver() && console.isInteractive && !options.json;
}

void requireOutput(const Console& console) {
  if (!console.out.flush()) throw InputError({}, "cannot write to standard output");
}

Response askWorkspace(const Options& options, const Console& console, const Control& work, const Control& delivery) {
  ProgressLine progress(console, Clock::now());
  const std::unique_ptr<Thread> ticker = progress.keepFresh();
  Client client{work, delivery};
  client.work.onProgress = [&](std::string_view activity) { progress.show(activity, Clock::now()); };
  client.note = [&](std::string_view line) {
    progress.clear();
    console.complain(line);
  };
  client.warn = [&](const std::vector<Diagnostic>& warnings) { client.note(render(warnings)); };
  client.show = [&](std::string_view lines) {
    if (options.json) return;
    progress.clear();
    console.print(lines);
    requireOutput(console);
  };
  Request request = options.request;
  StandardInput input(work);
  if (auto* simulation = std::get_if<question::Simulate>(&request.question)) {
    simulation->notesFireable = options.json;
    simulation->script = console.in != nullptr ? console.in->rdbuf() : &input;
    if (isDialogue(options, console))
      simulation->converse = [&](Simulator& simulator) { return converse(simulator, console, progress, work); };
  }
  return respond(Workspace(options.files), request, client);
}

ExitCode runCommand(const Options& options, const Console& console, const Control& work, const Control& delivery) {
  const Clock::time_point start = Clock::now();
  const Response response = askWorkspace(options, console, work, delivery);
  if (response.fault) throw InputError(*response.fault);
  if (const auto* document = std::get_if<Document>(&response.report)) {
    console.out << document->text;
  } else {
    console.print(options.json ? response.json() : response.text());
    if (options.request.stats) console.err << describe(response.statistics, Clock::now() - start);
  }
  for (const std::string& note : response.closingNotes()) console.complain(note);
  requireOutput(console);
  if (!response.isDecided()) return ExitCode::Undecided;
  return response.isYes ? ExitCode::Yes : ExitCode::No;
}

ExitCode reportingFailures(const Console& console, const std::function<ExitCode()>& work) {
  try {
    ExitCode code = ExitCode::Undecided;
    const std::string undecided = reasonIfCutShort([&] { code = work(); });
    if (!undecided.empty()) console.complain("undecided: " + undecided);
    return code;
  } catch (const InputError& error) {
    console.complain(error.what());
    return ExitCode::BadInput;
  } catch (const std::exception& error) {
    console.complain(std::string("internal error: ") + error.what());
  } catch (...) {
    console.complain("internal error: an exception of an unknown kind");
  }
  console.err << "This is a fault in Specimen, not in your input. Please report it with the input files.\n";
  return ExitCode::InternalError;
}

/// All output is the supervised thread's, since a write may block.
ExitCode runSupervised(const Options& options, Console console, const Control& control) {
  std::atomic<bool> hasPrinted = false;
  console.hasPrinted = &hasPrinted;
  // In a dialogue, Ctrl-C is about one command, and must not cost the user the session.
  const Control ending = isDialogue(options, console) ? Control{.deadline = control.deadline} : control;
  ExitCode code = ExitCode::Undecided;
  const std::unique_ptr<Thread> overdue = supervise(
      [&](const Control& delivery) {
        code = reportingFailures(console, [&] { return runCommand(options, console, control, delivery); });
      },
      [&] { return ending.shouldStop(); });
  if (overdue && console.abandon != nullptr) {
    const LastWords words = lastWordsAfter(options.request, ending);
    console.abandon(options.json && !hasPrinted ? words.json : "", words.note);
  }
  if (overdue) overdue->finish();
  return code;
}

}  // namespace

ExitCode runProgram(std::span<const std::string> arguments, const Console& console) {
  Control control{.interrupted = console.interrupted};
  return reportingFailures(console, [&] {
    const std::optional<Options> options = parseOptions(arguments, control, console.out, console.err);
    if (options) return runSupervised(*options, console, control);
    requireOutput(console);
    return ExitCode::Yes;
  });
}

}  // namespace specimen
