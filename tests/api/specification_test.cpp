#include <doctest/doctest.h>

#include <sys/stat.h>
#include <csignal>
#include <filesystem>
#include <future>
#include <nlohmann/json.hpp>
#include <specimen/specimen.hpp>

#include "base/system/files.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

const std::string counters = R"(model Counters
class Counter
attributes
  level : Integer
operations
  raise() begin self.level := self.level + 1 end
    pre: level < 2
end
constraints
context Counter inv small: level >= 0 and level <= 2
)";

Specification countersInMemory() {
  return Specification(Input::inMemory("counters.use", counters));
}

Input counterAt(int level) {
  return Input::inMemory("state.soil", "!new Counter('c')\n!c.level := " + std::to_string(level));
}

nlohmann::json jsonOf(const Result& result) {
  return nlohmann::json::parse(result.json);
}

TEST_CASE("a model, a state and terms may be text in memory") {
  const Specification model = countersInMemory();
  CHECK(model.check({counterAt(1)}).conclusion == Conclusion::Yes);
  const Result broken = model.check({counterAt(3)});
  CHECK(broken.conclusion == Conclusion::No);
  CHECK(jsonOf(broken)["violations"][0]["name"] == "Counter::small");
  CHECK(broken.text.find("counters.use:10:") != std::string::npos);
  CHECK(jsonOf(model.eval("c.level * 21", {counterAt(2)}))["value"] == "42");

  const Result classes = model.classify({Input::inMemory("t.ct", "Counter.allInstances.level->sum()")}, {.scope = 1});
  REQUIRE(classes.examples.size() == 3);
  for (const Example& example : classes.examples) {
    const Result sum = model.eval("Counter.allInstances.level->sum()", {Input::inMemory("e.soil", example.script)});
    CHECK(jsonOf(sum)["value"] == example.values.front());
  }
}

TEST_CASE("each job takes its request and the settings") {
  const Scratch scratch;
  const Specification model = countersInMemory();
  CHECK(model.find({.count = std::nullopt}, {.scope = 1}).examples.size() == 3);
  const Input unset = Input::inMemory("s.soil", "!new Counter('c')");
  CHECK(model.complete({.state = {unset}, .count = 2}, {.scope = 0}).examples.size() == 2);
  CHECK(jsonOf(model.analyze({{"Counter.allInstances->forAll(level < 3)"}}))["implications"][0]["follows"] == true);

  const Result written = model.find({}, {.out = "suite", .formats = {"soil", "json"}, .report = "found.html"});
  CHECK(written.examples.at(0).files == std::vector<std::filesystem::path>{"suite/model1.soil", "suite/model1.json"});
  CHECK(std::filesystem::exists("found.html"));
  CHECK(jsonOf(model.test({"suite"}))["passed"] == 1);
  const Result weak = model.mutate({.tests = "suite", .operators = {"offutt"}}, {.scope = 1});
  const Result strong = model.mutate({.tests = "suite", .operators = {"offutt"}, .strengthen = true}, {.scope = 1});
  CHECK(jsonOf(weak)["score"] < jsonOf(strong)["score"]);

  CHECK(model.simulate({.state = {counterAt(1)}, .commands = "fire c.raise()\n? c.level * 21\n"}).text.find("42") !=
        std::string::npos);
  CHECK(model.draw("dot").text.find("Counter") != std::string::npos);

  const Specification first(projectPath("models/bibliography/revision1.use"));
  const Result faults = first.validate(
      {.source = {"Record"}, .target = {"Page"}, .terms = projectPath("models/bibliography/catalogue.ct")},
      {.bounds = projectPath("models/bibliography/publishing.properties"), .section = "tight"});
  CHECK(jsonOf(faults)["findings"][0]["kind"] == "no-completion");
}

TEST_CASE("bad input is thrown with its place, and a stop is a result") {
  CHECK_THROWS_WITH_AS(Specification(Input::inMemory("m.use", "model M class A attributes x : Intger end")),
                       doctest::Contains("m.use:1:32: error:"), BadInput);
  CHECK_THROWS_AS(Specification("no such file.use"), BadInput);
  const Specification model = countersInMemory();
  CHECK_THROWS_AS(model.find({.count = 0}), BadInput);
  CHECK_THROWS_AS(model.find({}, {.formats = {"png"}}), BadInput);
  CHECK_THROWS_AS(model.validate({}), BadInput);

  const std::atomic<bool> stop = true;
  const Result stopped = model.find({}, {.stop = &stop});
  CHECK(stopped.conclusion == Conclusion::Undecided);
  CHECK(stopped.notes == "undecided: interrupted\n");
}

TEST_CASE("a timeout ends a job that waits for a pipe") {
  const Scratch scratch;
  REQUIRE(mkfifo("s.soil", 0600) == 0);
  const Result result = countersInMemory().check({"s.soil"}, {.timeout = std::chrono::milliseconds(1)});
  CHECK(result.conclusion == Conclusion::Undecided);
  CHECK(result.notes == "undecided: the time limit was reached\n");
}

TEST_CASE("a host that ignores SIGCHLD is told so, and no program passes for it") {
  const Specification model(Input::inMemory("m.use", "model M class A end class B end"));
  const ValidateRequest request{.source = {"A"}, .target = {"B"}, .run = "sh -c 'touch $1; exit 3' {source} {target}"};
  std::signal(SIGCHLD, SIG_IGN);
  CHECK_THROWS_WITH_AS(model.validate(request, {.scope = 1}), doctest::Contains("SIGCHLD"), BadInput);
  std::signal(SIGCHLD, SIG_DFL);
}

TEST_CASE("a specification keeps its own files as they were, but reads a state anew") {
  const Scratch scratch({{"m.use", counters}, {"s.soil", *counterAt(1).text}});
  const Specification model("m.use");
  writeFile("m.use", "no longer a model");
  CHECK(model.check({"s.soil"}).conclusion == Conclusion::Yes);
  writeFile("s.soil", *counterAt(5).text);
  CHECK(model.check({"s.soil"}).conclusion == Conclusion::No);
}

TEST_CASE("an edit makes a new specification, whose faults have places") {
  const Specification model = countersInMemory();
  const Specification broken = model.edited(Input::inMemory("counters.use", counters + "inv odd: levl > 0\n"));
  const std::vector<results::Diagnostic> faults = broken.diagnostics();
  REQUIRE(faults.size() == 1);
  const results::Place& place = faults[0].place;
  CHECK(faults[0].isError);
  CHECK(faults[0].hint == "did you mean 'level'?");
  CHECK(std::tie(place.file, place.line, place.column, place.endLine, place.endColumn) ==
        std::tuple("counters.use", 11U, 10U, 11U, 14U));
  CHECK_THROWS_AS(broken.find(), BadInput);

  const Specification mended = broken.edited(Input::inMemory("counters.use", counters + "inv odd: level > 1\n"));
  CHECK(mended.diagnostics().empty());
  CHECK(mended.check({counterAt(1)}).conclusion == Conclusion::No);
  CHECK(model.check({counterAt(1)}).conclusion == Conclusion::Yes);
}

TEST_CASE("progress is reported, and may stop the job") {
  std::atomic<bool> stop = false;
  const auto halt = [&](std::string_view activity) { stop = !activity.empty(); };
  const Specification endless(Input::inMemory("m.use", "model M class A attributes n : Integer end"));
  const Result result = endless.find({.count = 1'000'000}, {.stop = &stop, .progress = halt});
  CHECK(result.notes == "undecided: interrupted\n");
}

TEST_CASE("jobs that run at once give what they give alone") {
  const Specification model = countersInMemory();
  const auto all = [&] { return model.find({.count = std::nullopt}, {.scope = 2}).text; };
  std::future<std::string> one = std::async(std::launch::async, all);
  std::future<std::string> other = std::async(std::launch::async, all);
  const std::string alone = one.get();
  CHECK(other.get() == alone);
  CHECK(all() == alone);
}

}  // namespace
}  // namespace specimen
