#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/control.hpp"
#include "base/limits.hpp"

namespace specimen {

struct ProcessPlan {
  std::vector<std::string> arguments;  ///< The first names the program, which is sought in PATH.
  std::string input;                   ///< Its standard input.
  std::optional<std::chrono::duration<double>> timeLimit;
  std::size_t keptBytes = limits::fileBytes;  ///< Of each of its outputs, only so many of the last are kept.
};

struct ProcessResult {
  /// It is Unknown if this process ignores SIGCHLD, or reaps all its children itself, as the host of a library may.
  enum class Ending { Exited, Signalled, TimedOut, Unknown };

  Ending ending = Ending::Exited;
  int code = 0;  ///< The exit code or the signal.
  std::string out;
  std::string err;

  bool succeeded() const { return ending == Ending::Exited && code == 0; }
};

/// Runs a program, without a shell, in a process group of its own. However this ends, that group is killed.
/// Throws InputError if the program cannot be started, and Stopped.
ProcessResult runProcess(const ProcessPlan& plan, const Control& control);

/// For a process that is about to end without unwinding, and runs one program at a time. A signal handler may call it.
void killRunningProgram();

/// While one lives, SIGTERM, SIGHUP and SIGQUIT only stop `runProcess`. They take effect when the outermost ends, so
/// that what was made within it is cleaned up first.
class DeferredTermination {
 public:
  DeferredTermination();
  DeferredTermination(const DeferredTermination&) = delete;
  DeferredTermination& operator=(const DeferredTermination&) = delete;
  ~DeferredTermination();

 private:
  std::vector<int> deferred_;
};

/// A new folder among the temporary files, which only this user can enter. It goes with all that is in it.
class PrivateFolder {
 public:
  /// Throws InputError.
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const std::filesystem::path& path() const { return path_; }
  /// For a process that is about to end without unwinding.
  static void removeAll();

 private:
  DeferredTermination termination_;
  std::filesystem::path path_;
};

}  // namespace specimen
