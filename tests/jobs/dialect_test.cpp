// What the jobs make of OMG's dialect.

#include <doctest/doctest.h>

#include "engine/values/possible_values.hpp"
#include "eval/blame.hpp"
#include "jobs/analyze/analyze.hpp"
#include "jobs/classify.hpp"
#include "jobs/setup.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

struct OmgCrew {
  Inputs inputs;
  Model model;
  Problem problem;

  explicit OmgCrew(const std::string& invariants = "")
      : model(inputs.model(R"(model Crew
          class Ship end
          class Sailor attributes age : Integer  nickname : String end
          composition Aboard between Ship[1] role ship Sailor[*] role crew end
          association Command between Sailor[0..1] role boss Sailor[*] role hands end
          constraints context Sailor )" +
                               invariants,
                           Dialect::Omg)),
        problem(makeProblem(
            inputs.bounds(
                model, "Sailor_max = 2\nSailor_nickname_min = 0\nAboard_max = -1\nCommand_min = 0\nCommand_max = -1"),
            ObjectModel(model), {})) {}
};

std::string outlineOf(const std::vector<Blame>& steps) {
  std::string text;
  for (const Blame& step : steps) {
    text += step.expression.empty() ? outlineOf(step.causes)
                                    : "[" + step.expression + " is " + step.value + outlineOf(step.causes) + "]";
  }
  return text;
}

TEST_CASE("null and invalid are different classes") {
  OmgCrew crew;
  const std::vector<Term> terms =
      crew.inputs.terms(crew.model, "Sailor.allInstances()->any(true).boss.nickname?.endsWith('1')");
  const Classification found = classify(crew.problem, terms, {});
  std::string values;
  for (const EquivalenceClass& each : found.classes) values += toString(each.values.front()) + " ";
  CHECK(values == "null invalid false true ");
  CHECK(found.outcome.exhaustive);
}

TEST_CASE("a term is expected to be undefined only where the model and the bounds allow it") {
  OmgCrew crew;
  const Demands demands(crew.problem);
  for (const auto& [body, count] :
       std::vector<std::pair<std::string, std::size_t>>{{"age + 1 > 0 and ship.crew->exists(boss = null)", 2},
                                                        {"nickname = 'x'", 2},
                                                        {"nickname.size() > 0", 3},
                                                        {"boss.age > 0", 3},
                                                        {"10 div age > 0", 3},
                                                        {"age > 0 and null", 3},
                                                        {"boss.age > 0 and null", 4}}) {
    INFO(body);
    const std::vector<Term> terms = crew.inputs.terms(crew.model, "Sailor.allInstances()->forAll(" + body + ")");
    CHECK(possibleValues(demands, {}, terms.front().expr).value().values.size() == count);
  }
}

TEST_CASE("analyze follows a null end to the invalid value that it causes") {
  for (const auto& [invariant, expected] :
       std::vector<std::pair<std::string, std::string>>{{"boss.age <> 1", "boss"},
                                                        {"ship.crew->select(s | s.boss.age > 1)->size() < 2", "s.boss"},
                                                        {"let older = boss.age in older <> age", "boss"},
                                                        {"boss?.age <> 1", ""},
                                                        {"boss <> null implies boss.age <> 1", ""},
                                                        {"boss.age.oclIsInvalid() or boss.age <> 1", ""},
                                                        {"ship.crew.boss->excludes(self)", ""}}) {
    INFO(invariant);
    const OmgCrew crew("inv: " + invariant);
    std::string places;
    for (const Flaw& flaw : analyze(crew.problem, {}, {}).flaws) {
      if (flaw.kind == FlawKind::Undefined) places += textOf(flaw.span);
    }
    CHECK(places == expected);
  }
}

TEST_CASE("the reason for a violation shows only what is written") {
  for (const auto& [invariant, expected] : std::vector<std::pair<std::string, std::string>>{
           {"boss?.age = 1", "[boss?.age = 1 is false[boss?.age is null[boss is null]]]"},
           {"oclContainer() = null", "[oclContainer() = null is false[oclContainer() is ark]]"},
           {"ship.crew?->forAll(age > 3)", "[ship.crew?->forAll(age > 3) is false[age > 3 is false[age is 2]]]"}}) {
    OmgCrew crew("inv: " + invariant);
    const ScriptState state = crew.inputs.state(
        crew.model, "!new Ship('ark')\n!new Sailor('sam')\n!sam.age := 2\n!insert (ark, sam) into Aboard");
    CHECK(outlineOf(blameFor(state.objects, {0}, crew.inputs.control)) == expected);
  }
}

TEST_CASE("no attribute holds an invalid value") {
  OmgCrew crew;
  CHECK_THROWS_WITH_AS(crew.inputs.state(crew.model, "!new Sailor('sam')\n!sam.age := 1 div 0"),
                       doctest::Contains("this value is invalid"), InputError);
}

}  // namespace
}  // namespace specimen
