#include <fmt/core.h>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/ecore_text.hpp"

namespace specimen {
namespace {

std::string netWithGuard(std::string_view parameters, std::string_view guard) {
  return fmt::format(
      "net Cap token T end place p, q : T\ntransition add{} out new y to p pre Room: {} end\nmarking end\n", parameters,
      guard);
}

std::string shelfModel(std::string_view multiplicity, std::string_view rule) {
  return fmt::format(
      "model M class Shelf attributes limit : Integer end class Book end class Cover end\n"
      "association Holds between Shelf[0..1] Book[{}] end association Has between Book[1] Cover[1] end\n"
      "constraints context Shelf inv rule: {}\n",
      multiplicity, rule);
}

/// What `mutate` says of this edit, given one test that kills next to nothing.
std::string fateByDefault(const std::string& file, const std::string& text, const std::string& previous,
                          const std::string& replacement, const std::string& options = "") {
  const bool isNet = file.ends_with(".net");
  const Scratch scratch(
      {{file, text}, {isNet ? "suite/a.trace" : "suite/a.soil", isNet ? "specimen trace 1\nstart\n" : ""}});
  const Printed answer = run(fmt::format("mutate {} --tests suite --json {}", file, options));
  REQUIRE_MESSAGE(answer.code != 2, answer.err);
  const nlohmann::json result = answer.json();
  for (const nlohmann::json& mutant : result["mutants"]) {
    if (mutant["previous"] == previous && mutant["new"] == replacement) return mutant["status"];
  }
  return "no such mutant in " + answer.out;
}

TEST_CASE("defaults: mutants of a guard are judged past the sizes that it compares with") {
  const auto fate = [](const char* parameters, const char* guard, const char* options = "") {
    return fateByDefault("m.net", netWithGuard(parameters, guard), "<=", "<", options);
  };
  CHECK(fate("", "p->size() <= 6") == "survived");
  CHECK(fate("", "p->size() + q->size() <= 2 * 4") == "survived");
  CHECK(fate("", "p->size() <= 4 and q->size() > 3") == "survived");
  CHECK(fate("(s : String)", "s.size() <= 12") == "survived");
  CHECK(fate("", "p->size() <= 600") == "undecided");
  CHECK(fate("(s : String)", "s.size() <= 20000") == "undecided");
  CHECK(fate("(s : Set(Integer))", "s->size() <= 6") == "survived");
  CHECK(fate("", "p->size() <= 6", "--scope 5") == "equivalent");
}

TEST_CASE("defaults: mutants of an invariant are judged past its sizes and the multiplicities") {
  const auto fate = [](const char* multiplicity, const char* rule) {
    return fateByDefault("m.use", shelfModel(multiplicity, rule), "<=", "<");
  };
  CHECK(fate("*", "book->size() <= 6") == "survived");
  CHECK(fate("*", "let all = book in all->size() <= 6") == "survived");
  CHECK(fate("*", "limit > 6 and book->size() <= limit") == "survived");
  CHECK(fate("7", "limit <= 1") == "survived");
  CHECK(fate("0..5", "book->size() <= 6") == "equivalent");
  CHECK(fate("*", "book->size() <= 600") == "survived");
  CHECK(fate("600", "limit <= 1") == "undecided");
  CHECK(fateByDefault("m.use", shelfModel("0..6", "true"), "[0..6]", "[*]") == "survived");
}

TEST_CASE("defaults: --cover has strings on both sides of a guard's length") {
  const Scratch scratch({{"m.net", netWithGuard("(s : String)", "s.size() >= 12")}});
  const Printed answer = run("simulate m.net --cover --steps 2");
  CHECK_MESSAGE(answer.code == 0, answer.out, answer.err);
  CHECK_FALSE(mentions(answer.out, "No trace"));
}

TEST_CASE("defaults: a folder is not taken over by another command or question") {
  const Scratch scratch({{"m.net", netWithGuard("", "p->size() < 1")}});
  const std::string cover = "simulate m.net --cover --steps 2 --out suite";
  REQUIRE(run(cover).code == 0);
  const Files written = filesIn("suite");
  for (const std::string other : {"simulate m.net --verify", "simulate m.net --reach true", "find m.net"}) {
    const Printed refused = run(other + " --out suite");
    CHECK(refused.code == 2);
    CHECK(mentions(refused.err, "'suite' holds the results of `specimen simulate --cover`"));
    CHECK(filesIn("suite") == written);
  }
  CHECK(run(cover).code == 0);

  REQUIRE(run("simulate m.net --reach false --steps 1 --out nothing").code == 1);
  CHECK(run("find m.net --out nothing").code == 0);
  CHECK(run("simulate m.net --cover --out nothing").code == 2);
}

TEST_CASE("defaults: some derived source is out of order, whichever way a target sorts") {
  for (const std::string key : {"n", "-n"}) {
    for (const std::string numbers : {"item.n", "own"}) {
      // Only a source that is sorted already has a target.
      const Scratch scratch({{"m.use", fmt::format(R"(model M
class List attributes own : Sequence(Integer) end class Item attributes n : Integer end class Copy end class Rules end
composition Has between List[1] Item[*] ordered end
constraints context Rules inv sorted:
  Copy.allInstances->isEmpty() and List.allInstances->forAll(l | l.{0} = l.{0}->sortedBy(n | {1})))",
                                                   numbers, key)}});
      const nlohmann::json result = run("validate m.use --source List --target Copy --scope 2 --json").json();
      const std::string term = fmt::format("some List has {} not {}{}", numbers == "own" ? "own" : "item",
                                           key == "n" ? "ascending" : "descending", numbers == "own" ? "" : " by n");
      std::size_t position = 0;
      while (result["terms"].at(position) != term) ++position;
      std::size_t unsorted = 0;
      for (const nlohmann::json& each : result["cases"]) {
        const bool holds = each["values"][position] == "true";
        CHECK(each["forward"] == (holds ? "none" : "one"));
        unsorted += holds ? 1 : 0;
      }
      CHECK(unsorted > 0);
    }
  }
}

TEST_CASE("defaults: a bounds file that omits a reference of Ecore allows any number of links") {
  const std::string items = ecore::reference("items", "#//Item", R"(upperBound="-1")");
  const Scratch scratch({{"p.ecore", ecore::package("p", ecore::cls("Box", items) + ecore::cls("Item"))},
                         {"b.properties", "Item_min = 3\n"},
                         {"t.ct", "[links] Box.allInstances().items->size()"}});
  CHECK(run("classify p.ecore --bounds b.properties --terms t.ct --json").json()["classes"].size() == 4);
}

}  // namespace
}  // namespace specimen
