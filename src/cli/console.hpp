#pragma once

#include <atomic>
#include <istream>
#include <ostream>
#include <string_view>

namespace specimen {

enum class ExitCode { Yes = 0, No = 1, BadInput = 2, Undecided = 3, InternalError = 4 };

/// The program's surroundings, apart from files.
struct Console {
  std::ostream& out;
  std::ostream& err;
  std::size_t terminalColumns = 0;  ///< The width of `err`, or 0 if it is no terminal.
  const std::atomic<bool>* interrupted = nullptr;
  std::istream* in = nullptr;  ///< Null for the process's own standard input.
  bool isInteractive = false;  ///< Whether `in` and `out` are the process's own, and a terminal.
  /// Takes back an interrupt once it has stopped its work, so that a dialogue can go on.
  void (*forgetInterrupt)() = nullptr;
  bool outHasColour = false;
  bool errHasColour = false;
  /// Ends the process as undecided, with these texts for `out` and `err`, though a command is still running.
  /// Without it, the program waits for a command that does not stop.
  void (*abandon)(std::string_view out, std::string_view err) = nullptr;
  std::atomic<bool>* hasPrinted = nullptr;  ///< If set, `print` notes there that a result has begun.

  /// Writes a result to `out`, in colour if it may.
  void print(std::string_view text) const;
  /// Writes diagnostics or a note to `err`, in colour if it may, and ends the line.
  void complain(std::string_view text) const;
};

}  // namespace specimen
