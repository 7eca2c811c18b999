#include "formats/soil/write_script.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "formats/json/json_state.hpp"
#include "formats/ocl/literal.hpp"
#include "report/json.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

constexpr const char* depot = R"(model Depot
enum Colour { red, blue }
dataType Point operations Point(y : Integer, x : Integer) end
class Box attributes
  label : String
  weight : Real init = 1.5
  twice : Real derived = weight * 2
  anything : OclAny
  rows : Set(Tuple(n : Integer, s : String))
end
class Shelf end
associationclass Placing between Shelf[*] Box[*] ordered attributes since : Integer end
association Audit between Placing[*] role audited Shelf[*] role auditor end
association Slot between Shelf[*] role rack qualifier (row : Integer, tag : String) Box[0..1] role slot end
)";

TEST_CASE("a literal gives back the very same value") {
  Inputs inputs;
  const Model model = inputs.model(depot);
  const auto stored = [&](const std::string& expression) {
    const ObjectModel objects =
        inputs.state(model, "!new Box('b')\n!b.anything := Tuple{v = " + expression + "}").objects;
    return objects[objects.find("b")->id].fields[3].value.asTuple()->parts[0];
  };
  const std::pair<std::string, std::string> cases[] = {
      {"null", "null"},
      {"-7", "-7"},
      {"-2147483648", "-2147483647 - 1"},
      {"4 / 2", "2.0"},
      {"-1 / 80", "-0.0125"},
      {"1e21 + 0.5", "1000000000000000000000.5"},
      {"-1 / 3", "-1 / 3"},
      {"10000000000 / 3", "10000000000.0 / 3"},
      {R"('it\'s \\ -- é\r\n')", R"('it\'s \\ -- é\u000d\n')"},
      {"#blue", "Colour::blue"},
      {"Point(1, null)", "Point(1, null)"},
      {"Sequence{Bag{2, 2.0}, null, Bag{}}", "Sequence{Bag{2, 2.0}, null, Bag{}}"},
      {"Tuple{z = true, a = OrderedSet{2, 1}}", "Tuple{z = true, a = OrderedSet{2, 1}}"}};
  for (const auto& [expression, literal] : cases) {
    CHECK(literalOf(model, stored(expression), Type::of(TypeKind::Any)) == literal);
    CHECK(identical(stored(literal), stored(expression)));
  }
  const Type integers = Type::of(CollectionKind::Collection, Type::of(TypeKind::Integer));
  CHECK(literalOf(model, stored("oclEmpty(Bag(Integer))"), integers) == "oclEmpty(Bag(Integer))");
}

TEST_CASE("a script states everything, each thing after what it needs, and reads back the same") {
  Inputs inputs;
  const Model model = inputs.model(depot);
  const ObjectModel objects = inputs
                                  .state(model, R"(
    !new Box('b')
    !x := new Box('end')
    !y := new Shelf('Shelf')
    !x.weight := null
    !x.rows := Set{Tuple{n = 1, s = null}}
    !new Placing('later') between (y, x)
    !new Placing('earlier') between (y, b)
    !b.anything := earlier
    !insert (earlier, y) into Audit
    !insert (y {1, 'a'}, b) into Slot
  )")
                                  .objects;
  const std::string script = soilScript(objects);
  CHECK(script == R"(!new Box('b')
!b.label := null
!b.weight := 1.5
!b.rows := null
!new Box('end')
!Box.byUseId('end').label := null
!Box.byUseId('end').weight := null
!Box.byUseId('end').anything := null
!Box.byUseId('end').rows := Set{Tuple{n : Integer = 1, s : String = null}}
!new Shelf('Shelf')
!insert (Shelf.byUseId('Shelf') {1, 'a'}, b) into Slot
!new Placing('later') between (Shelf.byUseId('Shelf'), Box.byUseId('end'))
!later.since := null
!new Placing('earlier') between (Shelf.byUseId('Shelf'), b)
!earlier.since := null
!insert (earlier, Shelf.byUseId('Shelf')) into Audit
!b.anything := earlier
)");
  CHECK(jsonObjectModel(inputs.state(model, script).objects) == jsonObjectModel(objects));

  auto json = nlohmann::json::parse(jsonObjectModel(objects));
  CHECK(json["objects"][0]["attributes"]["weight"] == "1.5");
  CHECK(json["links"][2]["object"] == "later");
  CHECK(json["links"][1]["ends"][0]["qualifiers"]["tag"] == "'a'");
}

TEST_CASE("a completion shows what was added apart from what was given, and keeps the order of links") {
  Inputs inputs;
  const Model model = inputs.model(R"(model M
    class N attributes a : Integer  b : Integer end
    association Next between N[*] role from_ N[*] role to ordered end
    association Near between N[*] role left N[*] role right end)");
  const std::string start = "!new N('n')\n!n.a := 1\n";
  const std::string givenLinks = "!insert (n, n) into Next\n!insert (n, n) into Near\n";
  const ObjectModel given = inputs.state(model, start + givenLinks).objects;
  const ObjectModel completed =
      inputs
          .state(model,
                 start + "!n.b := 2\n!new N('m')\n!insert (n, m) into Next\n!insert (n, m) into Near\n" + givenLinks)
          .objects;
  CHECK(soilScript(completed, &given) == R"(-- Given
!new N('n')
!n.a := 1
!insert (n, n) into Near

-- Added
!n.b := 2
!new N('m')
!m.a := null
!m.b := null
!insert (n, m) into Next
-- Given, but it comes after an added link:
!insert (n, n) into Next
!insert (n, m) into Near
)");
}

TEST_CASE("a comment stays one line") {
  CHECK(soilComment("t = 'a\n!destroy x\r!destroy y'") == "-- t = 'a\\n!destroy x\\u000d!destroy y'\n");
}

}  // namespace
}  // namespace specimen
