#include "jobs/analyze/analyze.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "eval/evaluator.hpp"
#include "jobs/setup.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

const std::string firm = R"(model Firm
class Person attributes age : Integer  name : String
operations bossAge() : Integer = boss.age end
class Team end
association Boss between Person[0..1] role boss Person[*] role staff end
association Plays between Team[0..1] role team Person[*] role players end
constraints context Person
)";
const std::string roomy =
    "Person_min = 0\nPerson_max = 3\nTeam_min = 0\nTeam_max = 2\nBoss_min = 0\nBoss_max = -1\nPlays_min = 0\n"
    "Plays_max = -1\nInteger_min = -10\nInteger_max = 10\nString_max = 10\n";

/// Without bounds, as the command does it without `--bounds`.
struct Analyzed {
  Inputs inputs;
  Model model;
  Analysis analysis;

  Analyzed(const std::string& text, const std::optional<std::string>& bounds) : model(inputs.model(text)) {
    const ObjectModel none(model);
    const Problem problem =
        makeProblem(bounds ? inputs.bounds(model, *bounds) : deriveBounds(model, none, {}, {}), none, {});
    analysis = analyze(problem, {}, {});
    CHECK(analysis.undecided == "");
    CHECK(analysis.open.empty());
  }

  /// Each as "name < its causes", with a "!" if that is so for any number of objects.
  std::string found(FlawKind kind) const {
    std::string text;
    for (const Flaw& flaw : analysis.flaws) {
      if (flaw.kind != kind) continue;
      text += (text.empty() ? "" : "; ") + flaw.name;
      for (const std::string& cls : flaw.deadClasses) text += " < " + cls;
      if (flaw.example) text += " at " + std::string(textOf(flaw.span));
      if (!flaw.reason) continue;
      for (const Cause& cause : flaw.reason->conflict.causes) {
        if (kind != FlawKind::Contradiction) text += " < " + cause.name;
      }
      if (flaw.reason->holdsForAnyNumber) text += "!";
    }
    return text;
  }
};

void checkAll(FlawKind kind, const std::vector<std::pair<std::string, std::string>>& examples) {
  for (const auto& [invariants, expected] : examples) {
    INFO(invariants);
    CHECK(Analyzed(firm + invariants, roomy).found(kind) == expected);
  }
}

TEST_CASE("all minimal conflicts are found, and the smallest repairs first") {
  const Analyzed result(firm + "inv a: age > 5 inv b: age < 3 inv c: age < 4 inv d: name <> ''",
                        "Person_min = 1\n" + roomy);
  std::vector<std::string> conflicts;
  conflicts.reserve(result.analysis.flaws.size());
  for (const Flaw& flaw : result.analysis.flaws) conflicts.push_back(flaw.name);
  std::ranges::sort(conflicts);
  CHECK(conflicts == std::vector<std::string>{"Person::a, Person::b, Person_min", "Person::a, Person::c, Person_min"});
  CHECK(result.analysis.hasAllConflicts);
  std::vector<std::string> repairs;
  for (const auto& repair : result.analysis.repairs) {
    repairs.emplace_back();
    for (const Cause& cause : repair) repairs.back() += cause.name;
  }
  REQUIRE(repairs.size() == 3);
  std::sort(repairs.begin(), repairs.begin() + 2);
  CHECK(repairs == std::vector<std::string>{"Person::a", "Person_min", "Person::bPerson::c"});
}

TEST_CASE("a contradiction is claimed for any number of objects only with a proof") {
  const std::vector<std::pair<std::string, bool>> examples{
      {"inv a: age > 5 and age < 3", true},
      {"inv a: team.players->exists(age > 5) inv b: age < 3", true},
      {"inv a: team <> null context Team inv b: false", true},
      {"inv a: Team.allInstances->size() = 2 and Team.allInstances->size() = 1", true},
      {"inv a: Person.allInstances->size() = 4", false},
      {"inv a: age > 50", false},
      // Twenty would do, which no widening reaches.
      {"inv a: Person.allInstances->select(age = age)->size() = 20", false},
      // Only an infinite chain would do, and object models are finite.
      {"inv a: staff->exists(p | p.age > self.age)", true},
  };
  for (const auto& [invariants, isProved] : examples) {
    INFO(invariants);
    const Analyzed result(firm + invariants, "Person_min = 1\n" + roomy);
    REQUIRE(result.analysis.status == Status::Unsatisfiable);
    CHECK(result.analysis.flaws.front().reason->holdsForAnyNumber == isProved);
  }
}

TEST_CASE("dead classes and associations") {
  const std::string never = firm + "context Team inv a: players->notEmpty() inv b: players->isEmpty()";
  const Analyzed dead(never, roomy);
  CHECK(dead.found(FlawKind::DeadClass) == "Team < Team::a < Team::b!");
  CHECK(dead.found(FlawKind::DeadAssociation) == "Plays < Team");
  CHECK(dead.analysis.isFaulty());
  checkAll(FlawKind::DeadAssociation, {{"inv a: staff->isEmpty()", "Boss < Person::a!"}, {"inv a: boss <> self", ""}});

  const std::string shapes =
      "model M abstract class Shape end class Dot < Shape end class Any end class Some < Any end ";
  CHECK(Analyzed(shapes + "constraints context Dot inv a: false context Any inv b: self.oclIsTypeOf(Some)", {})
            .found(FlawKind::DeadClass) == "Shape < Dot; Dot < Dot::a!");
}

TEST_CASE("bounds that the user did not choose cause no finding") {
  const std::string text = R"(model M class Team end class Player attributes name : String end class Cup end
association Plays between Team[0..1] role team Player[11] role players end
association Won between Cup[*] role cups Team[*] role teams end
constraints context Team inv few: cups->size() <= 9
inv famous: cups->size() > 7 implies players->forAll(name.size() < 30))";
  CHECK(Analyzed(text, {}).analysis.flaws.empty());
  CHECK(Analyzed(text, "Team_min = 0\nPlays_min = 0\nPlays_max = -1\nWon_min = 0\nPlayer_max = 5")
            .found(FlawKind::DeadClass) == "Team < Plays::players < Player_max");
}

TEST_CASE("a redundant invariant names those that imply it") {
  checkAll(FlawKind::Redundant,
           {{"inv a: age > 5 inv b: age > 3 inv c: name <> ''", "Person::b < Person::a!"},
            {"inv a: age > 5 inv b: age < 7 inv c: age <> 2 and age <> 9", "Person::c < Person::a < Person::b!"},
            {"inv a: age > 5 inv b: age >= 6", "Person::a < Person::b!; Person::b < Person::a!"},
            {"inv a: age = age", "Person::a!"}});
}

TEST_CASE("an invariant that only the bounds imply is not redundant") {
  for (const std::string body :
       {"age < 50", "staff->size() < 4", "staff->size() <= 8", "name.size() < 40", "age <> null"}) {
    INFO(body);
    const Analyzed result(firm + "inv a: " + body, roomy);
    CHECK(result.analysis.flaws.empty());
    CHECK(result.analysis.unchallenged.size() == 1);
  }
}

TEST_CASE("an invariant is vacuous if nothing gets past its guards") {
  checkAll(FlawKind::Vacuous,
           {{"inv a: age > 5 inv b: age < 3 implies name = 'x'", "Person::b < Person::a!"},
            {"inv a: age > 5 inv b: not (age < 3) or name = 'x'", "Person::b < Person::a!"},
            {"inv a: age > 5 inv b: if age < 3 then name = 'x' else true endif", "Person::b < Person::a!"},
            {"inv a: age > 5 inv b: staff->select(age < 3)->forAll(name = 'x')", "Person::b < Person::a!"},
            {"inv a: age > 5 inv b: staff->forAll(age < 3 implies name = 'x')", "Person::b < Person::a!"},
            {"inv a: age > 50 implies name = 'x'", "Person::a < Integer_max"},
            {"inv a: age > 5 inv b: (age < 3 implies name = 'x') and name <> 'y'", ""},
            {"inv a: age < 3 implies name = 'x'", ""}});
}

TEST_CASE("a navigation that can make an invariant undefined") {
  checkAll(FlawKind::Undefined,
           {{"inv a: boss.age > age", "Person::a at boss"},
            {"inv a: self.bossAge() >= age", "Person::a at boss"},
            {"inv a: let b = self.boss in b.age >= age", "Person::a at self.boss"},
            {"inv a: boss <> null implies boss.boss.age >= 0", "Person::a at boss.boss"},
            {"inv a: staff->forAll(p | p.team.players->size() > 0)", "Person::a at p.team"},
            {"inv a: staff.team.players->size() >= 0", ""},
            {"inv a: staff->collect(p | p.team.players->size())->sum() >= 0", "Person::a at p.team"},
            {"inv a: boss.age > 1 inv b: boss.age > 2", "Person::a at boss; Person::b at boss"},
            {"inv a: boss <> null implies boss.age >= age", ""},
            {"inv a: let b = boss in b = null or b.age >= age", ""},
            {"inv a: if boss = null then true else boss.age >= age endif", ""},
            {"inv a: boss.age >= age inv b: boss <> null", ""},
            {"inv a: boss.age >= age inv b: boss <> null and boss.age > 0", ""},
            {"inv a: boss.name <> 'x'", ""}});
}

TEST_CASE("the example of an undefined navigation has the body undefined, and nothing to spare") {
  const Analyzed result(firm + "inv a: boss.age >= age", roomy);
  REQUIRE(result.analysis.flaws.size() == 1);
  const Flaw& flaw = result.analysis.flaws.front();
  REQUIRE(flaw.example->size() == 1);
  CHECK(flaw.violators == std::vector<std::string>{"person1"});
  const Value self((*flaw.example)[flaw.example->objects().front()].identity);
  CHECK(
      Evaluator(*flaw.example, result.inputs.control).evaluate(result.model.invariants[{0}].body, {&self, 1}).isNull());
  CHECK_FALSE(result.analysis.isFaulty());
}

}  // namespace
}  // namespace specimen
