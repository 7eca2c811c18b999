#include "cli/program.hpp"

#include <map>

#include "base/cut_short.hpp"
#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/system/supervisor.hpp"
#include "cli/commands.hpp"
#include "report/json_parts.hpp"

namespace specimen {
namespace {

ExitCode dispatchCommand(const Options& options, Sources& sources, const Console& console, const Control& work,
                         const Control& delivery) {
  static const std::map<std::string_view, ExitCode (*)(Run&)> commands{
      {"analyze", runAnalyze},         {"bounds", runBounds}, {"check", runCheck},         {"classify", runClassify},
      {"complete", runFindOrComplete}, {"eval", runEval},     {"find", runFindOrComplete}, {"mutate", runMutate},
      {"simulate", runSimulate},       {"test", runTest},     {"validate", runValidate},   {"draw", runDraw},
  };
  if (options.report) checkHtmlFile(*options.report);
  Run run(options, sources, console, work, delivery);
  return commands.at(options.command)(run);
}

ExitCode unlessCutShort(const Console& console, const std::function<ExitCode()>& work) {
  ExitCode code = ExitCode::Undecided;
  const std::string undecided = reasonIfCutShort([&] { code = work(); });
  if (!undecided.empty()) console.complain("undecided: " + undecided);
  return code;
}

ExitCode afterFlushing(const Console& console, ExitCode code) {
  if (!console.out.flush()) throw InputError({}, "cannot write to standard output");
  return code;
}

ExitCode reportingFailures(const Console& console, const std::function<ExitCode()>& work) {
  try {
    return unlessCutShort(console, work);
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
ExitCode runSupervised(const Options& options, Sources& sources, Console console, const Control& control) {
  std::atomic<bool> hasPrinted = false;
  console.hasPrinted = &hasPrinted;
  // In a dialogue, Ctrl-C is about one command, and must not cost the user the session.
  const Control ending = isDialogue(options, console) ? Control{.deadline = control.deadline} : control;
  ExitCode code = ExitCode::Undecided;
  const std::unique_ptr<Thread> overdue = supervise(
      [&](const Control& delivery) {
        code = reportingFailures(
            console, [&] { return afterFlushing(console, runCommand(options, sources, console, control, delivery)); });
      },
      [&] { return ending.shouldStop(); });
  if (overdue && console.abandon != nullptr) {
    const LastWords words = lastWordsAfter(ending);
    console.abandon(options.json && !hasPrinted ? words.json : "", words.note);
  }
  if (overdue) overdue->finish();
  return code;
}

}  // namespace

ExitCode runCommand(const Options& options, Sources& sources, const Console& console, const Control& work,
                    const Control& delivery) {
  return unlessCutShort(console, [&] { return dispatchCommand(options, sources, console, work, delivery); });
}

LastWords lastWordsAfter(const Control& stopped) {
  const std::string reason = reasonIfCutShort([&] { stopped.throwIfStopped(); });
  return {print({{"status", "unknown"}, {"undecided", reason}}),
          "undecided: " + reason + ", and the work did not stop in time to deliver its results\n"};
}

ExitCode runProgram(std::span<const std::string> arguments, const Console& console) {
  Control control{.interrupted = console.interrupted};
  Sources sources(diskReader(control));
  return reportingFailures(console, [&] {
    const std::optional<Options> options = parseOptions(arguments, sources, control, console.out, console.err);
    return options ? runSupervised(*options, sources, console, control) : afterFlushing(console, ExitCode::Yes);
  });
}

}  // namespace specimen
