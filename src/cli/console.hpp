#pragma once

#include <atomic>
#include <istream>
#include <ostream>

namespace specimen {

enum class ExitCode { Yes = 0, No = 1, BadInput = 2, Undecided = 3, InternalError = 4 };

/// The program's surroundings, apart from files.
struct Console {
  std::ostream& out;
  std::ostream& err;
  std::size_t terminalColumns = 0;  ///< The width of `err`, or 0 if it is no terminal.
  const std::atomic<bool>* interrupted = nullptr;
  std::istream* in = nullptr;
  bool isInteractive = false;  ///< Whether `in` and `out` are the process's own, and a terminal.
  /// Takes back an interrupt once it has stopped its work, so that a dialogue can go on.
  void (*forgetInterrupt)() = nullptr;
};

}  // namespace specimen
