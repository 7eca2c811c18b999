#include <doctest/doctest.h>

#include <future>
#include <nlohmann/json.hpp>

#include "base/system/files.hpp"
#include "base/system/stack.hpp"
#include "support/scratch.hpp"
#include "workspace/response.hpp"

namespace specimen {
namespace {

std::string atMost(int level) {
  return "context Counter inv small: level <= " + std::to_string(level);
}

Response ask(const Workspace& workspace, const Request& request) {
  Response response;
  runOnDeepStack([&] { response = respond(workspace, request); });
  return response;
}

struct Counters {
  Scratch scratch{
      {{"m.use", "model M class Counter attributes level : Integer operations rest() begin end end"},
       {"m.invs", atMost(2)},
       {"m.properties", "[one]\nCounter_min = 1\nCounter_max = 1\n[two]\nCounter_min = 2\nCounter_max = 2\n"},
       {"m.ct", "Counter.allInstances->size()"},
       {"s.soil", "open level.soil"},
       {"level.soil", "!new Counter('c')\n!c.level := 2"}}};
  Workspace workspace{{{"m.use"}, {"m.invs"}}};
  Request check{.question = question::Check(), .state = {"s.soil"}};
  Request classify{.question = question::Classify{"m.ct"}, .bounds = "m.properties"};

  std::size_t parsesFor(const Request& request) const {
    const std::size_t before = workspace.parseCount();
    REQUIRE_FALSE(ask(workspace, request).fault.has_value());
    return workspace.parseCount() - before;
  }
};

TEST_CASE_FIXTURE(Counters, "a second request parses nothing again") {
  CHECK(parsesFor(check) == 4);
  CHECK(parsesFor(classify) == 2);
  CHECK(parsesFor(check) == 0);
  CHECK(parsesFor(classify) == 0);

  classify.section = "two";
  CHECK(std::get<ClassifyReport>(ask(workspace, classify).report).result.classes.at(0).representative.size() == 2);
}

TEST_CASE_FIXTURE(Counters, "an edit costs only the parses that it affects, once they are needed") {
  CHECK(parsesFor(check) + parsesFor(classify) == 6);
  workspace.replace("m.invs", atMost(2));
  workspace.replace("m.ct", "Counter.allInstances->isEmpty()");
  CHECK(parsesFor(check) == 0);
  CHECK(parsesFor(classify) == 1);

  const std::size_t before = workspace.parseCount();
  workspace.replace("./m.invs", atMost(1));
  CHECK(workspace.parseCount() == before);
  CHECK(parsesFor(check) == 4);
  CHECK_FALSE(ask(workspace, check).isYes);
}

TEST_CASE_FIXTURE(Counters, "a state follows the disk, also in a file that it opens, and the model only when told to") {
  CHECK(ask(workspace, check).isYes);
  writeFile("level.soil", "!new Counter('c')\n!c.level := 3");
  writeFile("m.invs", atMost(3));
  CHECK_FALSE(ask(workspace, check).isYes);
  workspace.replace("m.use", "model N class Counter attributes level : Integer end");
  CHECK_FALSE(ask(workspace, check).isYes);
  workspace.revert("m.invs");
  CHECK(ask(workspace, check).isYes);

  std::filesystem::remove("level.soil");
  CHECK(positionOf(ask(workspace, check).fault.value().diagnostics().at(0).span).line == 1);
}

TEST_CASE_FIXTURE(Counters, "a faulty project gives its diagnostics with places, and recovers") {
  workspace.replace("m.invs", "\ncontext Counter inv: levl > 0");
  const Response response = ask(workspace, check);
  CHECK(workspace.model({})->value.value().faulty.value().partial().findClass("Counter").has_value());
  workspace.replace("m.invs", atMost(2));
  CHECK(locationOf(response.fault.value().diagnostics().at(0).span) == "m.invs:2:22");
  CHECK(ask(workspace, check).isYes);
}

TEST_CASE_FIXTURE(Counters, "requests run on their snapshots while the project is edited") {
  std::vector<std::future<Response>> responses;
  for (int round = 0; round < 12; ++round) {
    workspace.replace("m.invs", atMost(round / 3));
    responses.push_back(std::async(std::launch::async, ask, workspace, check));
  }
  for (int round = 0; round < 12; ++round) CHECK(responses[round].get().isYes == (round / 3 >= 2));
}

TEST_CASE_FIXTURE(Counters, "the last words of a stuck request have all the fields of its JSON") {
  const std::atomic<bool> stop = true;
  const std::vector<Request> requests{
      check,
      classify,
      {question::Eval{"1"}},
      {question::Find()},
      {question::Analyze()},
      {question::Simulate()},
      {.question = question::Simulate{.verify = true, .steps = 1}, .state = {"s.soil"}, .scope = 1},
      {question::Test{"."}},
      {.question = question::Mutate{"."}, .scope = 1}};
  for (const Request& request : requests) {
    const auto last = nlohmann::json::parse(lastWordsAfter(request, {.interrupted = &stop}).json);
    const Response response = ask(workspace, request);
    REQUIRE_MESSAGE(!response.fault, std::string(response.fault->what()));
    const auto usual = nlohmann::json::parse(response.json());
    CHECK(last["undecided"] == "interrupted");
    for (const auto& field : usual.items()) CHECK_MESSAGE(last.contains(field.key()), field.key());
  }
  const Request validate{question::Validate()};
  CHECK(nlohmann::json::parse(lastWordsAfter(validate, {.interrupted = &stop}).json)["findings"].is_array());
}

}  // namespace
}  // namespace specimen
