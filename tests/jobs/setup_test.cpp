#include "jobs/setup.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "eval/evaluator.hpp"
#include "jobs/classify.hpp"
#include "jobs/find.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr const char* people = R"(model People
class S attributes first : String  last : String  full : String  cents : Integer
operations
  joined(gap : String) : String = first + gap + last
  path() : String = if boss.isUndefined() then first else boss.path() + '/' + first endif
end
class Sub < S end
class T attributes name : String  greeting : String  tags : Set(String)  euros : Real end
class Rules end
association Trace between S[1] role source T[*] role target end
association Reports between S[0..1] role boss S[*] role staff end
constraints
)";

constexpr const char* adaAndBob = R"(
!create ada, bob : S
!ada.first := 'Ada'
!ada.last := 'King'
!ada.cents := 125
!bob.first := 'Bob'
!bob.last := 'Ross'
!bob.cents := 1
!insert (ada, bob) into Reports
)";

AttributeId attributeNamed(const Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.attributes, name, &Attribute::name);
  return {static_cast<std::uint32_t>(found - model.attributes.begin())};
}

constexpr const char* twoStrings =
    "S_max = 2\nSub_min = 0\nT_min = 2\nTrace_max = -1\nReports_min = 0\nString = Set{'a', 'b'}\n";

/// The value of `query` in the first completion, or "none" if there is proved to be none. Each S has one target.
/// Without `bounds` they are derived.
std::string completed(const std::string& invariants, std::string_view query, std::string_view state,
                      const std::optional<std::string>& bounds) {
  Inputs inputs;
  const Model model = inputs.model(people + ("context S inv: target->size() = 1 " + invariants));
  const ObjectModel given = inputs.state(model, state).objects;
  const Problem problem =
      makeProblem(bounds ? inputs.bounds(model, *bounds) : deriveBounds(model, given, {}, {}), given, {});
  const FindResult result = complete(problem, 1, {});
  if (result.outcome.status == Status::Unsatisfiable) return "none";
  if (result.models.empty()) return "undecided: " + result.outcome.undecided;
  return toString(Evaluator(result.models.front(), inputs.control).evaluate(inputs.terms(model, query).front().expr));
}

/// The same for the two given sources, which must not depend on whether a bounds file lists other strings.
std::string targetValues(const std::string& invariants, const std::string& attribute) {
  const std::string query = fmt::format("T.allInstances()->collect({})->asSet()", attribute);
  const std::string values = completed(invariants, query, adaAndBob, {});
  CHECK(completed(invariants, query, adaAndBob, twoStrings) == values);
  return values;
}

TEST_CASE("a target takes one value for each given source, however the equation is worded") {
  for (const std::string invariant : {
           "S inv: T.allInstances->one(t | t.name = first + ' ' + last)",
           "S inv: T.allInstances->exists(self.first.concat(' ').concat(self.last) = name)",
           "S inv: let n = self.joined(' ') in T.allInstances.name->includes(n)",
           "T inv: name = source.first + ' ' + source.last",
           "T inv: let s = source in name = s.joined(' ')",
           "T inv: name = if source.cents > 0 then source.joined(' ') else source.joined('-') endif",
           "Rules inv: T.allInstances->collect(name) = S.allInstances->collect(s | s.first + ' ' + s.last)",
           "S inv: full = joined(' ')  context T inv: name = source.full",
           "T inv: name = greeting  context T inv: greeting = source.first + ' ' + source.last",
       }) {
    CAPTURE(invariant);
    CHECK(targetValues("context " + invariant, "name") == "Set{'Ada King','Bob Ross'}");
  }
}

TEST_CASE("computed values follow recursion, chains and collections") {
  CHECK(targetValues("context T inv: name = source.path()", "name") == "Set{'Ada','Ada/Bob'}");
  CHECK(targetValues("context S inv: full = if boss = null then last else boss.full + '.' + last endif",
                     "source.full") == "Set{'King','King.Ross'}");
  CHECK(targetValues("context T inv: tags = source.staff->collect(last.toUpper())->asSet()", "tags") == "Set{'ROSS'}");
  CHECK(targetValues("context T inv: greeting = 'Hi ' + name  inv: name = source.joined(' ')", "greeting") ==
        "Set{'Hi Ada King','Hi Bob Ross'}");
}

TEST_CASE("a given concatenation is taken apart, for the way back") {
  const std::string rule = "context T inv: name = source.first + ' ' + source.last and source.first.size() > 3";
  const std::string state = "!create t : T\n!t.name := 'Ada de Vries'";
  CHECK(completed(rule, "S.allInstances.last", state, {}) == "Bag{'Vries'}");
  CHECK(completed(rule, "S.allInstances.last", state, "Sub_min = 0\nReports_min = 0\nString_max = 2") ==
        "Bag{'Vries'}");
}

TEST_CASE("what is not given comes from the listed strings, and an equation that feeds itself lifts no bound") {
  const std::string bounds = "Sub_min = 0\nReports_min = 0\nString = Set{'a', 'b'}";
  const auto fullName = [&](const std::string& rule) {
    return completed("inv: " + rule, "S.allInstances.full", "!create s : S", bounds);
  };
  CHECK(fullName("full = first + last and first > last") == "Bag{'ba'}");
  CHECK(fullName("full = first + last and full.size() = 3") == "none");
  CHECK(fullName("full = full.toUpper()") == "none");
}

TEST_CASE("a bounds file's word stands: its domains, its numbers and its inactive invariants") {
  const auto targets = [](const std::string& query, const std::string& bounds) {
    return completed("context T inv rule: name = source.joined(' ') and euros = source.cents / 4",
                     "T.allInstances->" + query, adaAndBob, twoStrings + bounds);
  };
  CHECK(targets("collect(euros)", "") == "Bag{0.25,31.25}");
  CHECK(targets("collect(euros)", "Real_max = 2") == "none");
  CHECK(targets("collect(name)", "T_name = Set{'x'}") == "none");
  CHECK(targets("forAll(name.size() = 1)", "T_rule = inactive") == "true");
}

TEST_CASE("dozens of sources each get their value") {
  const std::string state = R"(!for i in Sequence{1..24} do s := new S; s.first := 'f' + i.toString(); )"
                            R"(s.last := 'l' + i.toString() end)";
  CHECK(completed("context T inv: name = source.joined(' ')", "T.allInstances.name->asSet()->size()", state, {}) ==
        "24");
}

TEST_CASE("freezing covers subclasses, and an unknown class is an error") {
  Inputs inputs;
  const Model model = inputs.model(people);
  const auto frozen = [&](const std::vector<std::string>& names) {
    return makeProblem(inputs.bounds(model, ""), ObjectModel(model), names).frozen;
  };
  CHECK(frozen({"S"}) == std::vector{*model.findClass("S"), *model.findClass("Sub")});
  CHECK_THROWS_WITH_AS(frozen({"Rule"}), doctest::Contains("did you mean 'Rules'?"), InputError);
}

TEST_CASE("classes have room beyond the given objects, and a completion keeps its rules in force") {
  Inputs inputs;
  const Model model = inputs.model(std::string(people) + "context Rules inv: true");
  const auto countOf = [&](std::string_view cls, std::string_view state, std::optional<std::int64_t> scope) {
    const Bounds bounds = deriveBounds(model, inputs.state(model, state).objects, {}, scope);
    const CountBounds& count = bounds.classes[*model.findClass(cls)].count;
    return fmt::format("{}..{}", count.min.value, count.max.value);
  };
  CHECK(countOf("S", "", {}) == "0..5");
  CHECK(countOf("S", adaAndBob, 1) == "0..3");
  CHECK(countOf("T", "!for i in Sequence{1..40} do new S end", {}) == "0..40");
  CHECK(countOf("Rules", "", {}) == "0..5");
  CHECK(countOf("Rules", adaAndBob, {}) == "1..1");
}

TEST_CASE("ordinary invariants can be met without a bounds file") {
  for (const std::string invariant : {
           "n >= 18",
           "n + 5000 < 0",
           "n > 100 and m > 100 and k = n * m",
           "r > 0.11 and r < 0.12",
           "r > 1000",
           "s.size() > 30",
           "s.size() = 0",
           "s.size() = 2 and A.allInstances->size() = 5 and A.allInstances->isUnique(s)",
           "s.substring(1, 3) = 'ISB' and s.size() = 13",
           "s.at(2) = '-' and s.at(4) = '+'",
           "s.indexOf('@') > 1 and s.indexOf('.') > s.indexOf('@') + 1",
           "s = s.toUpper() and s <> s.toLower()",
           "s.toLower() = 'yes' and s <> 'yes'",
           "s.toInteger() > 1900 and s.size() = 4",
           "let x = s in x.isUndefined()",
           "n = null",
           "list->size() = 7",
           "list->at(6)",
           "list = Sequence{true, true, false, true, false}",
           "Set{3..5}->includes(n)",
           "Sequence{1, 4..m}->forAll(i | i = n or i > 3) and Set{m..30}->includes(s.size()) and m > 29",
           "n > 24 * 60 * 60",
           "let kilo = 2.pow(10) in n > kilo * kilo",
           "n div 1000 > 1000",
           "5 - n / 100 > 50",
           "r * 3 = 1",
           "r > 0 and r < 1 / 100",
           "s.size() - 1 = 2 * 8",
           "s > 'x' and s < 'y'",
           "s < 'A'",
           "s.size() = 4 and s.characters()->forAll(c | Set{'0', '1'}->includes(c))",
           "s.size() = 5 and Sequence{1..5}->forAll(i | s.at(i) >= '0' and s.at(i) <= '9')",
           "n > 0 or 1 / 0 > n * 0 or 1 / n = 0",
       }) {
    CAPTURE(invariant);
    Inputs inputs;
    const Model model = inputs.model(R"(model M
      class A attributes n : Integer  m : Integer  k : Integer  r : Real  s : String  list : Sequence(Boolean) end
      constraints context A inv: )" + invariant);
    const ObjectModel empty(model);
    const Problem problem = makeProblem(deriveBounds(model, empty, {}, {}), empty, {});
    CHECK(find(problem, 1, {}).outcome.status == Status::Satisfiable);
  }
}

TEST_CASE("strings meet what OMG's operations ask for, and differ") {
  for (const std::string condition : {
           R"(s.matches('[A-Z][a-z]+( [A-Z][a-z]+)*') and s.indexOf(' ') > 0)",
           R"(s.matches('^(?:\\d{3}-){2}\\d{4}$'))",
           R"(s.matches('[^@\\s]+@\\w+\\.(org|com)'))",
           R"(s.matches('ID[0-9(]+') and s.size() = 9)",
           R"(s.matches('\\p{Lu}{2,3}?é'))",
           "s.startsWith('http://') and s.size() > 7",
           "s.endsWith('.txt')",
       }) {
    CAPTURE(condition);
    Inputs inputs;
    const Model model = inputs.model(
        "model M class A attributes s : String end constraints context A "
        "inv: A.allInstances()->size() = 3 and A.allInstances()->isUnique(s) inv: " +
            condition,
        Dialect::Omg);
    const ObjectModel empty(model);
    const Problem problem = makeProblem(deriveBounds(model, empty, {}, {}), empty, {});
    CHECK(find(problem, 1, {}).outcome.status == Status::Satisfiable);
  }
}

TEST_CASE("the terms' literals are reached, and a key has a value for every object of every subclass") {
  Inputs inputs;
  const Model model = inputs.model(std::string(people) + "context S inv: S.allInstances->isUnique(last)");
  const std::vector<Term> terms = inputs.terms(model, "[t] S.allInstances->exists(cents > 700 and last = 'Zed')");
  Bounds bounds = deriveBounds(model, ObjectModel(model), terms, 20);
  CHECK(bounds.attributes[attributeNamed(model, "last")].defined.min.value == unlimited);
  for (const char* cls : {"S", "Sub"}) bounds.classes[*model.findClass(cls)].count.min.value = 20;
  CHECK(classify(makeProblem(bounds, ObjectModel(model), {}), terms, {}).classes.size() == 2);
}

}  // namespace
}  // namespace specimen
