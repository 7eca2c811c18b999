#include "cli/dialogue.hpp"

#include <utility>

#include "cli/line_editor.hpp"

namespace specimen {

std::string converse(Simulator& simulator, const Console& console, ProgressLine& progress, const Control& control) {
  std::string undecided;
  const auto survive = [&](const std::function<void()>& work) {
    undecided.clear();
    try {
      attempt(undecided, work);
    } catch (const InputError& error) {
      progress.clear();
      console.complain(render(error.diagnostics()));
    }
    progress.clear();
    console.out.flush();
    console.forgetInterrupt();
    if (!undecided.empty() && !control.shouldStop()) console.complain("undecided: " + std::exchange(undecided, ""));
  };
  survive([&] {
    simulator.showAll();
    console.out << "Type 'help' for the commands. Tab completes a name.\n";
  });
  LineEditor editor("> ", [&](std::string_view before) { return simulator.completions(before); },
                    {.deadline = control.deadline});
  while (!simulator.hasQuit() && undecided.empty()) {
    const std::optional<std::string> typed = editor.read();
    if (!typed) {
      console.out << '\n';
      console.forgetInterrupt();
      attempt(undecided, [&] { control.throwIfStopped(); });
      break;
    }
    survive([&] { simulator.enter(*typed); });
  }
  return undecided;
}

}  // namespace specimen
