#include "base/system/process.hpp"

#include <doctest/doctest.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

using Ending = ProcessResult::Ending;

/// It was killed, though nobody may have reaped it.
void awaitEndOf(const std::string& process) {
  for (std::string number, name, state; std::ifstream("/proc/" + process + "/stat") >> number >> name >> state;) {
    if (state == "Z") return;
    std::this_thread::yield();
  }
}

TEST_CASE("a process gets its arguments and input as they are, and gives its outputs and its ending") {
  const std::string input(300'000, 'x');
  const ProcessResult result = runProcess({{"sh", "-c", "cat; printf %s \"$0\" >&2; exit 7", "a b;$(c)"}, input}, {});
  CHECK(result.out == input);
  CHECK(result.err == "a b;$(c)");
  CHECK(result.ending == Ending::Exited);
  CHECK(result.code == 7);
  const ProcessResult killed = runProcess({{"sh", "-c", "kill -TERM $$"}}, {});
  CHECK(killed.ending == Ending::Signalled);
  CHECK(killed.code == SIGTERM);
  CHECK_THROWS_AS(runProcess({{"./no-such-program"}}, {}), InputError);
}

TEST_CASE("only the end of a long output is kept") {
  CHECK(runProcess({.arguments = {"seq", "200000"}, .keptBytes = 14}, {}).out == "199999\n200000\n");
}

TEST_CASE("a process that is late or stopped is killed, and so is what a process leaves behind") {
  CHECK(runProcess({.arguments = {"sleep", "9999"}, .timeLimit = std::chrono::milliseconds(1)}, {}).ending ==
        Ending::TimedOut);
  const std::atomic<bool> interrupted = true;
  CHECK_THROWS_AS(runProcess({{"sleep", "9999"}}, {.interrupted = &interrupted}), Stopped);
  const ProcessResult parent = runProcess({{"sh", "-c", "sleep 9999 & printf %s $!"}}, {});
  REQUIRE(parent.succeeded());
  awaitEndOf(parent.out);
}

TEST_CASE("a private folder is closed to others, and goes with its content") {
  std::filesystem::path path;
  {
    const PrivateFolder folder;
    path = folder.path();
    CHECK(std::filesystem::status(path).permissions() == std::filesystem::perms::owner_all);
    CHECK(runProcess({.arguments = {"mkdir", path / "inner"}}, {}).succeeded());
    CHECK(std::filesystem::exists(path / "inner"));
  }
  CHECK_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace specimen
