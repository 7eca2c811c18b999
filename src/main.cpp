#include <malloc.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <vector>

#include "base/system/descriptor.hpp"
#include "base/system/process.hpp"
#include "cli/program.hpp"

namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> interrupted = false;
std::atomic<std::int64_t> interruptedAtMillisecond = 0;

/// The first Ctrl-C asks the job to stop and the second ends the program. Programs such as `timeout` deliver one
/// interrupt twice, to the process and to its group, so a second that follows at once does not count.
void onInterrupt(int number) {
  constexpr std::int64_t echoMilliseconds = 50;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * 1'000 + time.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  if (!interruptedAtMillisecond.compare_exchange_strong(first, now) && now - first > echoMilliseconds) {
    specimen::killRunningProgram();
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  interrupted = true;
}

void forgetInterrupt() {
  interrupted = false;
  interruptedAtMillisecond = 0;
}

void exitAsUndecided(int /*signal*/ = 0) {
  _exit(static_cast<int>(specimen::ExitCode::Undecided));
}

/// The command's thread may hold any lock, and its streams may be blocked.
void abandon(std::string_view out, std::string_view err) {
  std::signal(SIGALRM, exitAsUndecided);
  alarm(1);
  specimen::killRunningProgram();
  specimen::PrivateFolder::removeAll();
  if (isatty(STDERR_FILENO) != 0) specimen::writeAll(STDERR_FILENO, "\n");
  specimen::writeAll(STDERR_FILENO, err);
  specimen::writeAll(STDOUT_FILENO, out);
  exitAsUndecided();
}

bool isCapableTerminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

/// no-color.org asks for no colour if the variable is set and not empty.
bool hasColour(int descriptor) {
  const char* veto = std::getenv("NO_COLOR");
  return isCapableTerminal(descriptor) && (veto == nullptr || *veto == '\0');
}

std::size_t terminalColumns() {
  constexpr std::size_t usualColumns = 80;
  winsize size{};
  if (!isCapableTerminal(STDERR_FILENO) || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : usualColumns;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef M_ARENA_MAX
  // glibc reserves 64 MiB of address space for each thread that allocates, which `ulimit -v` counts as used.
  mallopt(M_ARENA_MAX, 4);
#endif
  std::signal(SIGINT, onInterrupt);
  // A parent may have left it ignored, and the exit codes of programs would then be lost.
  std::signal(SIGCHLD, SIG_DFL);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const specimen::Console console{.out = std::cout,
                                  .err = std::cerr,
                                  .terminalColumns = terminalColumns(),
                                  .interrupted = &interrupted,
                                  .isInteractive = isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0,
                                  .forgetInterrupt = forgetInterrupt,
                                  .outHasColour = hasColour(STDOUT_FILENO),
                                  .errHasColour = hasColour(STDERR_FILENO),
                                  .abandon = abandon};
  return static_cast<int>(specimen::runProgram(arguments, console));
}
