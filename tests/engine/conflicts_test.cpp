// Conflicts, and the counting that finds some of them. tests/differential checks those of random problems.

#include <doctest/doctest.h>

#include <fstream>
#include <set>

#include "minimality.hpp"
#include "puzzle.hpp"

namespace specimen {
namespace {

using Names = std::set<std::string>;

Names namesOf(const Demands& demands, const std::vector<Requirement>& requirements) {
  Names names;
  for (const Requirement& requirement : requirements) names.insert(causeOf(demands, requirement).name);
  return names;
}

std::string joined(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : "; ") + name;
  return text;
}

/// The members of the conflict, which must be minimal.
std::string conflictOf(const Puzzle& puzzle, bool counting = true) {
  SearchOptions options;
  options.strategies.counting = counting;
  Search search(puzzle.demands, {}, options);
  REQUIRE(search.next() == Answer::None);
  const Core core = findCore(puzzle.demands, search, options);
  CHECK(core.isMinimal);
  CHECK(faultOfCore(puzzle.demands, core) == "");
  return joined(namesOf(puzzle.demands, core.requirements));
}

const std::string people = R"(model People
class Person attributes age : Integer  name : String  tags : Set(Integer) end
class Club end
association Membership between Person[*] role members Club[*] role clubs end
composition Care between Person[0..1] role carer Person[*] role wards end
constraints
context Person inv named: name <> ''
)";
const std::string roomy =
    "Person_min = 1\nPerson_max = 3\nClub_min = 0\nMembership_min = 0\nMembership_max = -1\n"
    "Care_min = 0\nCare_max = -1\n";

TEST_CASE("a conflict has just the rules, bounds and facts that are to blame") {
  struct Example {
    std::string invariants;
    std::string bounds;
    std::string conflict;
    std::string state;
    std::vector<std::string> frozen;
  };
  const std::vector<Example> examples{
      {"inv old: age > 5 inv young: age < 3", "", "Person::old; Person::young; Person_min"},
      {"inv old: age > 50", "Integer_min = -10\nInteger_max = 10", "Integer_max; Person::old; Person_min"},
      {"inv old: age > 5", "Person_age = Set{1, 2}", "Person::old; Person_age; Person_min"},
      {"inv ageless: age = null", "", "Person::ageless; Person_age_min; Person_min"},
      {"inv tagged: tags->size() = 4", "Person_tags_maxSize = 3", "Person::tagged; Person_min; Person_tags_maxSize"},
      {"inv crowd: Person.allInstances->size() > 7", "", "Person::crowd; Person_max; Person_min"},
      {"inv cared: carer <> null", "", "Person::cared; Person_min; aggregationcyclefreeness"},
      {"inv sure: age = age", "Person_sure = negate", "Person::sure"},
      {"inv old: age > 5", "", "Person::old; ada.age", "!new Person('ada')\n!ada.age := 1\n!ada.name := 'Ada'"},
      {"inv alone: clubs->isEmpty()", "", "(ada, chess) in Membership; Person::alone",
       "!new Person('ada')\n!new Club('chess')\n!insert (ada, chess) into Membership"},
      {"existential inv joined: clubs->notEmpty()", "", "Person::joined; freeze Club", "!new Person('ada')", {"Club"}},
  };
  for (const Example& each : examples) {
    for (const bool counting : {true, false}) {
      INFO(each.invariants, counting ? "" : ", without counting");
      CHECK(conflictOf(Puzzle(people + each.invariants, roomy + each.bounds, each.state, each.frozen), counting) ==
            each.conflict);
    }
  }
}

TEST_CASE("the bounds of a type that nothing stores are never suspects") {
  const auto suspectsOf = [](const std::string& declarations) {
    const Puzzle puzzle(
        "model M " + declarations,
        "Integer_min = -10\nInteger_max = 10\nString_max = 10\nReal_min = -2\nReal_max = 2\nReal_step = 0.5");
    std::vector<Requirement> domains = puzzle.demands.all();
    std::erase_if(domains, [](const Requirement& each) { return !each.isDomain(); });
    return joined(namesOf(puzzle.demands, domains));
  };
  CHECK(suspectsOf("class A attributes on : Boolean  next : A end") == "");
  CHECK(suspectsOf("class A attributes tags : Set(Tuple(text : String)) end") == "String_max");
  CHECK(suspectsOf("class A attributes n : UnlimitedNatural end") == "Integer_max; Integer_min");
  CHECK(suspectsOf("class A end association R between A[*] role a qualifier (k : Real) A[*] role b end") ==
        "Real_max; Real_min; Real_step");
}

TEST_CASE("the check of conflicts notices one that is too small and one that is too large") {
  const Puzzle puzzle(people + "inv old: age > 5 inv young: age < 3", roomy);
  const Requirement named{Need::Invariant, 0};
  const Requirement old{Need::Invariant, 1};
  const Requirement young{Need::Invariant, 2};
  CHECK(faultOfCore(puzzle.demands, {{old, young}}).ends_with("is satisfiable"));
  CHECK(
      faultOfCore(puzzle.demands, {{named, old, young, {Need::ClassMin, 0}}}).ends_with("does not need Person::named"));
}

TEST_CASE("the conflict of the bibliography's first revision is minimal") {
  const auto textOf = [](const std::string& file) {
    std::ifstream stream(projectPath("models/bibliography/" + file));
    return std::string(std::istreambuf_iterator<char>(stream), {});
  };
  const std::string sections = textOf("publishing.properties");
  const std::string names = "Profile_displayName = Set{'Ines Berg', 'Ines Sato', 'Omar Berg', 'Omar Sato'}";
  const std::string conflict = conflictOf(
      Puzzle(textOf("revision1.use"), sections.substr(sections.find("[tight]")) + names, textOf("two-volumes.soil")));
  INFO(conflict);
  for (const char* member : {"Publishing::paperIsListed", "Publishing::volumeHasPage", "Page_max"})
    CHECK(conflict.find(member) != std::string::npos);
}

const std::string wheels = R"(model Wheels
class Car end
class Wheel end
class Spare < Wheel end
association Mount between Car[1] role car Wheel[4] role wheels end
)";
const std::string millions = "Car_max = 1000000\nWheel_max = 9000000\nSpare_max = 1\nMount_min = 0\nMount_max = -1\n";

/// The conflict, or the numbers of new objects by class.
std::string censusOf(const Puzzle& puzzle, bool populate = false) {
  const CountingResult counting = solveByCounting(puzzle.demands, {}, puzzle.inputs.control, populate);
  if (counting.conflict) return joined(namesOf(puzzle.demands, *counting.conflict));
  std::string counts;
  for (const std::int64_t count : counting.newObjects) counts += (counts.empty() ? "" : " ") + std::to_string(count);
  return counts;
}

TEST_CASE("counting finds the fewest objects that the multiplicities allow") {
  CHECK(censusOf(Puzzle(wheels, millions + "Car_min = 1000\nSpare_min = 1")) == "1000 3999 1");
  const std::string optional = millions + "Car_min = 0\nWheel_min = 0\nSpare_min = 0";
  CHECK(censusOf(Puzzle(wheels, optional)) == "0 0 0");
  CHECK(censusOf(Puzzle(wheels, optional), true) == "1 3 1");
  CHECK(censusOf(Puzzle(wheels, optional, "!create a, b : Car\n!create s : Spare")) == "0 7 0");
}

TEST_CASE("counting reads sizes in invariants, and refutes bounds that are too large to ground") {
  const auto conflictWith = [](const std::string& invariant) {
    const Puzzle puzzle(wheels + "constraints context Car inv rule: " + invariant, millions + "Car_min = 500000");
    const std::string counting = censusOf(puzzle);
    return counting.find("Car::rule") != std::string::npos && counting.find("Mount::wheels") != std::string::npos;
  };
  CHECK(conflictWith("wheels->size() < 4"));
  CHECK(conflictWith("true and 5 <= self.wheels->size()"));
  CHECK(conflictWith("Wheel.allInstances->size() = 4 * Car.allInstances->size() + 1"));
  CHECK_FALSE(conflictWith("wheels->size() <= 4 and 3 < wheels->size()"));
  CHECK_FALSE(conflictWith("wheels->size() < 4 or true"));
}

TEST_CASE("counting does not refute what has an object model") {
  const std::vector<std::pair<std::string, std::string>> satisfiable{
      // One partner under each key.
      {"association R between A[*] role a qualifier (k : Boolean) B[1] role b end", "R_min = 2"},
      // The link that the multiplicity asks for is in another association.
      {"class C < A end association R between A[*] role a B[1] role b end "
       "association S between C[*] role c redefines a B[1] role d redefines b end",
       "A_max = 0\nR_max = 0"},
      // The rule binds only the subclass, which has no objects.
      {"class C < A end association R between A[*] role a B[*] role b end constraints context C inv: b->size() > 5",
       "C_max = 0"},
      {"association R between A[*] role a B[*] role b end constraints context A inv i: b->size() > 5", "A_i = negate"},
      // The subclass's link leads to an object that is no B.
      {"class C end associationclass R between A[*] role a B[1] role b end "
       "associationclass S < R between A[*] role a C[*] role b end",
       "B_max = 0\nR_max = 0"},
  };
  for (const auto& each : satisfiable) {
    INFO(each.first);
    const Puzzle puzzle("model M class A end class B end " + each.first, each.second);
    CHECK(modelKeeping(puzzle.demands, puzzle.demands.all()));
    CHECK_FALSE(solveByCounting(puzzle.demands, {}, puzzle.inputs.control).conflict);
  }
}

}  // namespace
}  // namespace specimen
