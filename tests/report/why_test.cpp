#include "report/wording/why.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "jobs/check.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

constexpr std::string_view teamModel = R"(model Teams
class Team attributes name : String
operations
  fits(most : Integer) : Boolean = name.size() > 0 and members->size() <= most
  down(n : Integer) : Boolean = n > 0 and down(n - 1)
end
class Player attributes name : String age : Integer twice : Integer derive: age * 2 end
association Plays between Team[0..1] role team Player[*] role members end
association Leads between Team[0..1] role led Player[0..1] role captain end
constraints
)";

constexpr std::string_view teamState = R"(!new Team('red')
!red.name := 'Red'
!new Player('ada')
!new Player('bob')
!ada.name := 'Ada'
!bob.name := 'Bob'
!ada.age := 30
!bob.age := 12
!insert (red, ada) into Plays
!insert (red, bob) into Plays
)";

template <class Use>
auto withReportOn(std::string_view invariant, std::string_view moreState, const Use& use) {
  Inputs inputs;
  const Model model = inputs.model(fmt::format("{}{}", teamModel, invariant));
  const ScriptState state = inputs.state(model, fmt::format("{}{}", teamState, moreState));
  const CheckReport report{&model, state.objects, checkState(state.objects, {})};
  REQUIRE(report.result.violations.size() == 1);
  return use(report);
}

std::string whyOf(std::string_view invariant, std::string_view moreState = "") {
  return withReportOn(invariant, moreState, [](const CheckReport& report) {
    return fmt::format("\n{}", fmt::join(whyLines(report.result.violations.front().why), "\n"));
  });
}

TEST_CASE("why: the false conjunct, the witness and both sides of a comparison") {
  CHECK(whyOf("context Team inv: name <> '' and members->forAll(p | p.age >= name.size() * 6) and false") == R"(
for self = red:
  members->forAll(p | p.age >= name.size() * 6) is false
    for p = bob:
      p.age >= name.size() * 6 is false
        p.age is 12
        name.size() * 6 is 18
          name.size() is 3
            name is 'Red')");
}

TEST_CASE("why: connectives give way to the operands that decide them") {
  CHECK(whyOf("context Team inv: captain.isDefined or name.isDefined implies not members->notEmpty() or false") == R"(
for self = red:
  name.isDefined is true
    name is 'Red'
  members->notEmpty() is true
    members is Set{ada,bob})");
  CHECK(whyOf("context Team inv: let n = members->size() in if n > 1 then captain <> null else true endif") == R"(
for self = red:
  n > 1 is true
    n is 2
      members->size() is 2
        members is Set{ada,bob}
  captain <> null is false
    captain is null)");
}

TEST_CASE("why: the first undefined step") {
  CHECK(whyOf("context Team inv: self.captain.team.name.size() = 3") == R"(
for self = red:
  self.captain.team.name.size() = 3 is false
    self.captain.team.name.size() is null
      self.captain is null)");
}

TEST_CASE("why: the bodies of queries and derived attributes") {
  CHECK(whyOf("context t : Team inv: t.fits(1)") == R"(
for t = red:
  t.fits(1) is false
    for self = red, most = 1:
      members->size() <= most is false
        members->size() is 2
          members is Set{ada,bob})");
  CHECK(mentions(whyOf("context Player inv: twice > 30"), "for self = bob:\n        age * 2 is 24"));
  CHECK(std::ranges::count(whyOf("context Team inv: down(500)"), '\n') < 20);
}

TEST_CASE("why: what comes nearest, what is found twice, and what two collections differ in") {
  CHECK(whyOf("context Team inv: members->exists(age < 18 and name = 'Kim')") == R"(
for self = red:
  members->exists(age < 18 and name = 'Kim') is false: none of the 2 will do
    for bob:
      name = 'Kim' is false
        name is 'Bob')");
  CHECK(mentions(whyOf("context Team inv: members->one(age > 1)"), "is false: more than one will do\n    for ada:"));
  CHECK(mentions(whyOf("context Team inv: members->isUnique(name.size())"), "is false: ada and bob both give 3"));
  CHECK(mentions(whyOf("context Team inv: members.age = Bag{30, 30}"),
                 "is false: the left side also has 12, and the right side also has 30"));
  CHECK(mentions(whyOf("context Team inv: members.age->includesAll(Set{12, 13})"), "is false: it lacks 13"));
  CHECK(mentions(whyOf("context Player existential inv: age > 40"), "for self = ada:\n  age > 40 is false"));
}

TEST_CASE("why: a pair is shown once, and only the first few objects are") {
  CHECK(std::ranges::count(whyOf("context a, b : Player inv: a <> b implies false"), ':') == 1);
  const std::string crowd = "!for i in Sequence{1..500} do new Player end";
  CHECK(std::ranges::count(whyOf("context Player inv: age.isDefined", crowd), ':') == 3);
  CHECK(mentions(whyOf("context Team inv: Player.allInstances->isEmpty()", crowd), " more}"));
}

TEST_CASE("why: an expression is one line without comments, and long texts are cut") {
  CHECK(mentions(whyOf("context Team inv: name -- it's short\n  .size() /* very */ =\n\t'a  --b'.size()"),
                 "\n  name.size() = 'a  --b'.size() is false"));
  const std::string why = whyOf("context Team inv: name = 'x'", "!red.name := '\\n" + std::string(9'000, 'y') + "'");
  CHECK(mentions(why, "name is '\\nyyy"));
  CHECK(why.size() < 200);
}

TEST_CASE("why: two Reals that differ never look alike") {
  CHECK(mentions(whyOf("context Team inv: members->size() / 3 = 0.6666666666666666"), "members->size() / 3 is 2/3\n"));
}

TEST_CASE("why: check shows it in text and in JSON") {
  withReportOn("context Player inv adult: age >= 18", "", [](const CheckReport& report) {
    CHECK(mentions(textReport(report), "  by bob\n  for self = bob:\n    age >= 18 is false\n      age is 12\n"));
    CHECK(mentions(jsonReport(report), "\"expression\": \"age\",\n"));
  });
}

}  // namespace
}  // namespace specimen
