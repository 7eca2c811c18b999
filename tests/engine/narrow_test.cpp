#include "engine/explain/narrow.hpp"

#include <doctest/doctest.h>

#include "engine/explain/explain.hpp"
#include "engine/refutation.hpp"
#include "puzzle.hpp"

namespace specimen {
namespace {

const std::string clubs = R"(model Clubs
class Person attributes age : Integer  name : String  active : Boolean
operations isSenior() : Boolean = name <> '' and age > 8 end
class Club attributes title : String end
association Membership between Person[*] role members Club[*] role clubs end
constraints context Person
)";
const std::string clubBounds =
    "Person_min = 1\nPerson_max = 3\nClub_min = 0\nMembership_min = 0\nMembership_max = -1\n";

Conflict narrowedConflictOf(const Puzzle& puzzle, const Premises& premises = {}) {
  const SearchOptions options;
  SideSearch side(puzzle.demands, {}, premises, options);
  REQUIRE(side.run(anyEffort) == Answer::None);
  return reasonOf(puzzle.demands, findCore(puzzle.demands, side.search(), options, premises), options).conflict;
}

std::string partsOf(const Conflict& conflict) {
  std::string text;
  for (const Cause& cause : conflict.causes) {
    for (const Span part : cause.parts) text += (text.empty() ? "" : " ; ") + std::string(textOf(part));
  }
  return text;
}

std::string causesNamed(const Conflict& conflict) {
  std::string text;
  for (const Cause& cause : conflict.causes) text += (text.empty() ? "" : " ") + cause.name;
  return text;
}

TEST_CASE("a conflict is narrowed to the parts at fault") {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"inv a: name <> '' and age > 5 and active inv b: age < 3 and age < 9", "age > 5 ; age < 3"},
      {"inv a: age > 5 or age < -5 inv b: age = 0 and active", "age > 5 ; age < -5 ; age = 0"},
      {"inv a: active implies age > 5 inv b: not active implies (age > 6 and name = 'x') inv c: age < 0",
       "active ; age > 5 ; not active ; age > 6 ; age < 0"},
      {"inv a: if active then age > 5 else age > 6 endif inv b: age < 0", "age > 5 ; age > 6 ; age < 0"},
      {"inv a: let n = age in n > 5 and name <> '' inv b: age < 0", "n > 5 ; age < 0"},
      {"inv a: self.isSenior() inv b: age < 0", "age > 8 ; age < 0"},
      {"inv a: clubs->exists(c | c.title = name) inv b: clubs->isEmpty()", "clubs ; clubs->isEmpty()"},
      // Neither true nor false in place of a part would relax these.
      {"inv a: Person.allInstances->one(p | p.age <> p.age and p.active)", "p.age <> p.age"},
      {"inv a: Person.allInstances->select(p | p.active and p.age > p.age)->size() = 1",
       "Person.allInstances->select(p | p.active and p.age > p.age)->size() = 1 ; p.age > p.age"},
  };
  for (const auto& [invariants, parts] : examples) {
    INFO(invariants);
    CHECK(partsOf(narrowedConflictOf(Puzzle(clubs + invariants, clubBounds))) == parts);
  }
}

TEST_CASE("a join does not look through a part that is switched off") {
  const Puzzle puzzle(clubs + "inv a: Club.allInstances->exists(c | c.title = name and age > 5) inv b: age < 0",
                      clubBounds + "Club_max = 12\nClub_title = Set{'a'}\nPerson_name = Set{'a', 'b'}");
  CHECK(partsOf(narrowedConflictOf(puzzle)) == "age > 5 ; age < 0");
}

TEST_CASE("a conflict that is too large to ground is narrowed by counting") {
  const Puzzle puzzle(clubs + "inv a: clubs->notEmpty() and Club.allInstances->size() < 1000",
                      "Club_min = 1000\nClub_max = 2000\nPerson_max = 2000\n" + clubBounds);
  CHECK(partsOf(narrowedConflictOf(puzzle)) == "Club.allInstances->size() < 1000");
}

TEST_CASE("the background stays in force and is never blamed") {
  const Puzzle puzzle(clubs + "inv a: age > 5 and active", clubBounds, "!new Person('ada')\n!ada.age := 1");
  CHECK(causesNamed(narrowedConflictOf(puzzle)) == "Person::a ada.age");
  const Conflict conflict = narrowedConflictOf(
      puzzle, {without(puzzle.demands.all(), [](const Requirement& each) { return !each.isGiven(); })});
  CHECK(causesNamed(conflict) == "Person::a");
  CHECK(partsOf(conflict) == "age > 5");
}

TEST_CASE("a goal is narrowed too") {
  Puzzle puzzle(clubs + "inv a: age > 5 inv b: active", clubBounds);
  const std::vector<Term> terms =
      puzzle.inputs.terms(puzzle.model, "Person.allInstances->exists(name = '' and age < 2)");
  const Conflict conflict = narrowedConflictOf(puzzle, {{}, std::make_shared<const Term>(terms.front())});
  CHECK(causesNamed(conflict) == "Person::a");
  REQUIRE(conflict.goalParts.size() == 1);
  CHECK(textOf(conflict.goalParts.front()) == "age < 2");
}

TEST_CASE("a max says to what it was widened, and a bound on values is simply gone") {
  const auto wideningIn = [](const std::string& invariant) {
    return narrowedConflictOf(Puzzle(clubs + invariant, clubBounds + "Integer_max = 10")).causes.back().widenedTo;
  };
  CHECK(wideningIn("inv a: age > 50") == "");
  CHECK(wideningIn("inv a: Person.allInstances->size() > 3") == "at most 5");
  CHECK(wideningIn("inv a: Person.allInstances->size() > 7") == "at most 8");
}

}  // namespace
}  // namespace specimen
