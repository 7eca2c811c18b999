#include <utility>

#include "base/system/descriptor.hpp"
#include "base/utf8.hpp"
#include "cli/commands.hpp"
#include "cli/line_editor.hpp"
#include "cli/simulator.hpp"
#include "formats/soil/script_lines.hpp"
#include "formats/syntax/syntax.hpp"

namespace specimen {
namespace {

/// Without blank lines and comments. There are several only where lines end in a lone carriage return.
std::vector<Span> commandsIn(Run& run, const std::string& typed) {
  std::vector<Span> commands;
  for (Span rest = wholeOf(run.sources().add("input", typed)); rest.begin < rest.end;) {
    const Span line = takeLine(rest);
    if (!textOf(line).empty() && !textOf(line).starts_with("--")) commands.push_back(line);
  }
  return commands;
}

/// Each command is read as a file of one line. This puts its errors on the line that it has in the whole input.
InputError onLine(std::size_t number, const InputError& error, const SourceFile& command, Sources& sources) {
  const SourceFile& placed = sources.add(command.name, std::string(number - 1, '\n') + command.text);
  const auto shift = static_cast<std::uint32_t>(number - 1);
  std::vector<Diagnostic> faults = error.diagnostics();
  for (Diagnostic& fault : faults) {
    if (fault.span.file == &command) fault.span = {&placed, fault.span.begin + shift, fault.span.end + shift};
  }
  return InputError(std::move(faults));
}

/// Nothing that goes wrong ends the dialogue, unless the time is up; then this says so.
std::string converse(Run& run, Simulator& simulator) {
  const Console& console = run.console();
  std::string undecided;
  const auto survive = [&](const std::function<void()>& work) {
    undecided.clear();
    try {
      run.attempt(undecided, work);
    } catch (const InputError& error) {
      run.warn(error.diagnostics());
    }
    console.out.flush();
    console.forgetInterrupt();
    if (!undecided.empty() && !run.control().shouldStop())
      console.complain("undecided: " + std::exchange(undecided, ""));
  };
  survive([&] {
    simulator.showAll();
    console.out << "Type 'help' for the commands. Tab completes a name.\n";
  });
  LineEditor editor("> ", [&](std::string_view before) { return simulator.completions(before); },
                    {.deadline = run.control().deadline});
  while (!simulator.hasQuit() && undecided.empty()) {
    const std::optional<std::string> typed = editor.read();
    if (!typed) {
      console.out << '\n';
      console.forgetInterrupt();
      run.attempt(undecided, [&] { run.control().throwIfStopped(); });
      break;
    }
    survive([&] {
      for (const Span command : commandsIn(run, *typed)) simulator.obey(command);
    });
  }
  return undecided;
}

/// A faulty command ends a script, since the later ones count on it.
void followScript(Run& run, Simulator& simulator) {
  simulator.showAll();
  if (!simulator.hasValidStart()) return;
  StandardInput own(run.control());
  std::istream in(run.console().in != nullptr ? run.console().in->rdbuf() : &own);
  in.exceptions(std::ios::badbit);
  std::string typed;
  for (std::size_t number = 1; !simulator.hasQuit() && run.console().out && std::getline(in, typed); ++number) {
    run.control().throwIfStopped();
    for (const Span command : commandsIn(run, typed)) {
      if (simulator.hasQuit()) return;
      simulator.show("> " + printable(textOf(command)) + "\n");
      try {
        simulator.obey(command);
      } catch (const InputError& error) {
        throw onLine(number, error, *command.file, run.sources());
      }
    }
  }
}

}  // namespace

bool isDialogue(const Options& options, const Console& console) {
  return options.command == "simulate" && !options.simulate.asksSolver() && console.isInteractive && !options.json;
}

ExitCode runSimulate(Run& run) {
  if (run.options().simulate.asksSolver()) return runExplore(run);
  const bool isJson = run.options().json;
  const bool prompts = isDialogue(run.options(), run.console());
  std::optional<Simulator> simulator;
  std::string undecided;
  run.attempt(undecided, [&] {
    run.loadModel();
    simulator.emplace(run);
    if (!prompts) followScript(run, *simulator);
  });
  if (!simulator) {
    const Trace none{ObjectModel(run.model())};
    return run.deliver(SimulationReport{{&none, 1}, {}, {}, undecided}, undecided, false);
  }
  if (prompts) undecided = converse(run, *simulator);
  const bool isRecorded = isJson || run.options().report || run.console().json != nullptr;
  if (isRecorded && undecided.empty()) run.attempt(undecided, [&] { simulator->noteFireable(); });
  return run.deliver(simulator->report(undecided), undecided, prompts || simulator->isFlawless());
}

}  // namespace specimen
