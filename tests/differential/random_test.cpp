#include <doctest/doctest.h>

#include <algorithm>

#include "answers.hpp"
#include "engine/local/large_models.hpp"
#include "grounding.hpp"

namespace specimen {
namespace {

/// A run of a few rounds, to look at one failure, cannot meet everything.
bool isFullRun(Events& events, std::uint32_t rounds) {
  return events["rounds"] >= rounds;
}

TEST_CASE("grounding: terms and requirements have the evaluator's values in random object models") {
  constexpr std::uint32_t rounds = 60;
  Events events =
      compareAtRandom(rounds, Scale::Roomy, [](const Scenario& scenario, std::uint32_t seed, Events& noted) {
        return compareGrounding(scenario, scenario.problem, seed, noted);
      });
  if (!isFullRun(events, rounds)) return;
  CHECK(events["expressions that varied"] > 15 * events["rounds"]);
  CHECK(events["normal forms compared"] > 200 * events["rounds"]);
  CHECK(events["expressions too large"] < 3 * events["rounds"]);
  CHECK(events["values cut off"] < events["values compared"] / 20);
}

TEST_CASE("answers: classify, find and complete agree with brute force") {
  constexpr std::uint32_t rounds = 120;
  Events events = compareAtRandom(rounds, Scale::Tiny, compareAnswers);
  if (!isFullRun(events, rounds)) return;
  for (const std::string event :
       {"runs of classify", "runs of find --all", "runs of complete --all", "runs with a freeze", "conflicts",
        "answered by counting", "answered by smallest first", "answered by sparse links", "answered by witness seeding",
        "answered by relaxation", "answered by whole space", "answered in parts"}) {
    CHECK_MESSAGE(events[event] > 0, event);
  }
  CHECK(std::ranges::count_if(events, [](const auto& event) { return event.first.starts_with("with "); }) ==
        strategySettings());
  CHECK(events["problems"] > events["rounds"] / 4);
  CHECK(events["undecided"] + events["past a limit"] < events["problems"] / 10);
}

TEST_CASE("local search: whatever it finds, the evaluator accepts") {
  constexpr std::uint32_t rounds = 300;
  Events events =
      compareAtRandom(rounds, Scale::Roomy, [](const Scenario& scenario, std::uint32_t seed, Events& noted) {
        SearchOptions options{.seed = seed};
        options.strategies.manyObjects = 0;
        try {
          if (largeModel(Demands(scenario.problem), options, 0)) ++noted["found"];
        } catch (const InternalError& error) {
          return std::string(error.what());
        }
        return std::string();
      });
  if (isFullRun(events, rounds)) CHECK(events["found"] > events["rounds"] / 20);
}

TEST_CASE("shrinking keeps only what the failure needs") {
  const Fragment two{.text = "2", .type = "Integer"};
  Fragment sum{.text = "(100 + ", .type = "Integer"};
  sum.add(two).add(")");
  Fragment file;
  file.add(removable("idle; ")).add(removable("x = ").add(sum)).add(removable("; idle"));
  const auto mentionsTwo = [](const Fragment& each) { return textOf(each).find('2') != std::string::npos; };
  CHECK(textOf(shrink(file, mentionsTwo)) == "x = 2");
}

}  // namespace
}  // namespace specimen
