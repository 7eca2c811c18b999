#include <doctest/doctest.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <latch>
#include <thread>

#include "base/diagnostic.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/system/supervisor.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

constexpr std::chrono::hours asLongAsItTakes{1};

TEST_CASE("supervised work that is not stopped is waited for, and its exception passes") {
  const Grace none{{}, 0, {}};
  bool isDone = false;
  const auto never = [] { return false; };
  CHECK(supervise([&](const Control& delivery) { isDone = !delivery.shouldStop(); }, never, none) == nullptr);
  CHECK(isDone);
  CHECK_THROWS_AS(supervise([](const Control&) { throw LimitReached("far"); }, never, none), LimitReached);
}

TEST_CASE("stopped work may deliver until its grace ends") {
  const auto always = [] { return true; };
  bool mayDeliver = false;
  CHECK(supervise([&](const Control& delivery) { mayDeliver = !delivery.shouldStop(); }, always, {asLongAsItTakes}) ==
        nullptr);
  CHECK(mayDeliver);
  const auto deliverForEver = [](const Control& delivery) {
    for (;;) delivery.throwIfStopped();
  };
  CHECK_THROWS_AS(supervise(deliverForEver, always, {{}, 0, asLongAsItTakes}), Stopped);
}

TEST_CASE("work that heeds no control is given up, and may then deliver nothing") {
  std::latch release(1);
  bool mayDeliver = true;
  const auto work = [&](const Control& delivery) {
    release.wait();
    mayDeliver = !delivery.shouldStop();
  };
  const std::unique_ptr<Thread> overdue = supervise(work, [] { return true; }, {{}, 0, {}});
  release.count_down();
  REQUIRE(overdue != nullptr);
  overdue->finish();
  CHECK_FALSE(mayDeliver);
}

TEST_CASE("a named pipe is read when its writer comes, and the wait for it can be stopped") {
  const Scratch scratch(Files{{"plain", "text"}});
  REQUIRE(mkfifo("pipe", 0600) == 0);
  const std::atomic<bool> interrupted = true;
  CHECK_THROWS_AS(readFile("pipe", {}, limits::fileBytes, {.interrupted = &interrupted}), Stopped);
  CHECK(readFile("plain", {}, limits::fileBytes, {.interrupted = &interrupted}) == "text");
  const std::jthread writer([] { std::ofstream("pipe") << "late"; });
  CHECK(readFile("pipe") == "late");
}

TEST_CASE("a program whose exit code is lost has not succeeded") {
  std::signal(SIGCHLD, SIG_IGN);
  const ProcessResult result = runProcess({{"sh", "-c", "printf said; exit 3"}}, {});
  std::signal(SIGCHLD, SIG_DFL);
  CHECK(result.ending == ProcessResult::Ending::Unknown);
  CHECK_FALSE(result.succeeded());
  CHECK(result.out == "said");
}

}  // namespace
}  // namespace specimen
