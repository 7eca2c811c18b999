#include "base/system/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/system/descriptor.hpp"
#include "base/system/waiting.hpp"

namespace specimen {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<int> pendingTermination = 0;
std::atomic<pid_t> latestGroup = 0;

std::mutex privateFoldersMutex;
std::set<std::filesystem::path> privateFolders;

void noteTermination(int number) {
  pendingTermination = number;
}

[[noreturn]] void refuseToRun(std::string_view program, int code, std::string hint = {}) {
  throw InputError({}, fmt::format("cannot run '{}': {}", program, std::generic_category().message(code)),
                   std::move(hint));
}

std::string hintFor(const ProcessPlan& plan, int code) {
  const std::string& program = plan.arguments.front();
  std::error_code missing;
  if (!std::filesystem::is_regular_file(program, missing)) return "";
  if (code == ENOENT && program.find('/') == std::string::npos)
    return fmt::format("a bare name is sought only in PATH: write ./{}", program);
  return "make it executable, with a #! line that names its interpreter, or put the interpreter before it";
}

/// One of a program's outputs.
struct CapturedOutput {
  Descriptor ours;
  Descriptor theirs;
  std::string text;

  bool open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
    ours.reset(ends[0]);
    theirs.reset(ends[1]);
    return fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
  }

  /// Whether there was anything to read.
  bool readBlock(std::size_t keptBytes) {
    std::array<char, 65536> block;
    const ssize_t count = ours.number() < 0 ? 0 : read(ours.number(), block.data(), block.size());
    if (count == 0) ours.reset();
    if (count <= 0) return false;
    text.append(block.data(), count);
    if (text.size() / 2 > keptBytes) keepLast(keptBytes);
    return true;
  }

  /// A process that has left the group may write on for ever, so this reads no more than a pipe can hold.
  std::string finish(std::size_t keptBytes) {
    constexpr int blocksOfLargestPipe = 16;
    for (int blocks = 0; blocks < blocksOfLargestPipe && readBlock(keptBytes);) ++blocks;
    keepLast(keptBytes);
    return std::move(text);
  }

  void keepLast(std::size_t bytes) { text.erase(0, text.size() - std::min(text.size(), bytes)); }
};

/// A file, unlike a pipe, never makes its writer wait for the program.
bool openInput(Descriptor& file, std::string_view text) {
  file.reset(memfd_create("input", MFD_CLOEXEC));
  return file && writeAll(file.number(), text) && lseek(file.number(), 0, SEEK_SET) == 0;
}

class ProcessGroup {
 public:
  /// `streams` become its standard input, output and error.
  ProcessGroup(const ProcessPlan& plan, std::array<int, 3> streams) {
    std::vector<std::string> arguments = plan.arguments;
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& each) { return each.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int number = 0; number < std::ssize(streams); ++number)
      posix_spawn_file_actions_adddup2(&actions, streams[number], number);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    // The program could not wait for its own children if it inherited an ignored SIGCHLD.
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&leader_, pointers.front(), &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) refuseToRun(arguments.front(), error, hintFor(plan, error));
    latestGroup = leader_;
  }
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() { end(); }

  /// The leader is not reaped yet, so that no other group can get its number before `end`.
  bool leaderHasEnded() const {
    siginfo_t info{};
    return waitid(P_PID, leader_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  /// Returns the leader's wait status, unless another has reaped it.
  std::optional<int> end() {
    if (leader_ == 0) return std::nullopt;
    kill(-leader_, SIGKILL);
    // It may have left its group.
    if (!leaderHasEnded()) kill(leader_, SIGKILL);
    latestGroup = 0;
    const pid_t leader = std::exchange(leader_, 0);
    int status = 0;
    while (waitpid(leader, &status, 0) < 0) {
      if (errno != EINTR) return std::nullopt;
    }
    return status;
  }

 private:
  pid_t leader_ = 0;
};

}  // namespace

ProcessResult runProcess(const ProcessPlan& plan, const Control& control) {
  const DeferredTermination termination;
  Descriptor input;
  CapturedOutput out;
  CapturedOutput err;
  if (!openInput(input, plan.input) || !out.open() || !err.open()) refuseToRun(plan.arguments.front(), errno);
  ProcessGroup group(plan, {input.number(), out.theirs.number(), err.theirs.number()});
  out.theirs.reset();
  err.theirs.reset();

  const auto start = std::chrono::steady_clock::now();
  bool isLate = false;
  while (!isLate && !group.leaderHasEnded()) {
    control.throwIfStopped();
    if (pendingTermination != 0) throw Stopped("terminated");
    std::array<pollfd, 2> pipes{{{out.ours.number(), POLLIN, 0}, {err.ours.number(), POLLIN, 0}}};
    const bool isAboutToEnd = out.ours.number() < 0 && err.ours.number() < 0;
    poll(pipes.data(), pipes.size(), isAboutToEnd ? 1 : static_cast<int>(pollInterval.count()));
    out.readBlock(plan.keptBytes);
    err.readBlock(plan.keptBytes);
    isLate = plan.timeLimit && std::chrono::steady_clock::now() - start > *plan.timeLimit;
  }
  const std::optional<int> status = group.end();
  ProcessResult result{isLate ? ProcessResult::Ending::TimedOut : ProcessResult::Ending::Unknown, 0,
                       out.finish(plan.keptBytes), err.finish(plan.keptBytes)};
  if (status && WIFEXITED(*status)) {
    result.ending = ProcessResult::Ending::Exited;
    result.code = WEXITSTATUS(*status);
  } else if (status && !isLate) {
    result.ending = ProcessResult::Ending::Signalled;
    result.code = WTERMSIG(*status);
  }
  return result;
}

void killRunningProgram() {
  if (const pid_t group = latestGroup; group != 0) kill(-group, SIGKILL);
}

DeferredTermination::DeferredTermination() {
  for (const int number : {SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction present{};
    sigaction(number, nullptr, &present);
    if (present.sa_handler != SIG_DFL) continue;
    std::signal(number, noteTermination);
    deferred_.push_back(number);
  }
}

DeferredTermination::~DeferredTermination() {
  for (const int number : deferred_) std::signal(number, SIG_DFL);
  if (!deferred_.empty() && pendingTermination != 0) std::raise(pendingTermination);
}

PrivateFolder::PrivateFolder() {
  std::error_code error;
  const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
  std::string name = error ? "" : (std::filesystem::absolute(temporary) / "specimen-XXXXXX").string();
  if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) throw InputError({}, "cannot make a temporary folder: " + error.message(), "set TMPDIR to a folder");
  path_ = name;
  const std::scoped_lock lock(privateFoldersMutex);
  privateFolders.insert(path_);
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  const std::scoped_lock lock(privateFoldersMutex);
  privateFolders.erase(path_);
}

void PrivateFolder::removeAll() {
  const std::scoped_lock lock(privateFoldersMutex);
  std::error_code ignored;
  for (const std::filesystem::path& path : privateFolders) std::filesystem::remove_all(path, ignored);
}

}  // namespace specimen
