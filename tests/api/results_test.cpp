#include <doctest/doctest.h>

#include <specimen/specimen.hpp>

namespace specimen {
namespace {

using Kind = results::Value::Kind;

const std::string kennelText = R"(model Kennel
class Owner end
class Dog attributes name : String  age : Integer end
association Keeps between Owner[1] role owner Dog[1] role dog end
constraints
context Dog inv named: name = 'Rex'
context Dog inv young: age >= 1 and age <= 2
)";

/// A temporary, which each result must outlive.
Specification kennel(const std::string& more = "") {
  return Specification(Input::inMemory("kennel.use", kennelText + more));
}

TEST_CASE("a class has its terms' values, and an object model that can be walked") {
  const Result result =
      kennel().classify({Input::inMemory("t.ct", "[ages] Dog.allInstances.age->sum()")}, {.scope = 1});
  CHECK(result.terms == std::vector<std::string>{"ages"});
  CHECK(result.exhaustive);
  CHECK_FALSE(result.forAnyNumber);
  REQUIRE(result.examples.size() == 2);
  for (const Example& example : result.examples) {
    REQUIRE(example.state.links.size() == 1);
    const results::Link& link = example.state.links[0];
    CHECK(link.association == "Keeps");
    CHECK(link.ends.at(1).role == "dog");
    const results::Object& dog = example.state.objects.at(link.ends[1].object);
    CHECK(dog.className == "Dog");
    CHECK(dog.attributes.at("name").text == "Rex");
    CHECK(example.termValues.at(0).kind == Kind::Integer);
    CHECK(example.termValues[0].text == dog.attributes.at("age").text);
  }
}

TEST_CASE("generated data can be walked, and its violators are named") {
  const Result result = kennel().generate({.objects = "Dog=20", .violate = "young", .violators = 1});
  const results::ObjectModel& state = result.examples.at(0).state;
  CHECK(state.objects.size() == 40);
  REQUIRE(result.violations.at(0).objects.size() == 1);
  const int age = std::stoi(state.objects.at(result.violations[0].objects[0]).attributes.at("age").text);
  CHECK((age < 1 || age > 2));
  CHECK(kennel().generate({"Dog=2,Owner=1"}).conflicts.size() == 1);
}

TEST_CASE("a value keeps its structure, and a Real is exact") {
  const results::Value tuple = kennel().eval("Tuple{a = Sequence{1 / 3, null}, b = true}").value.value();
  CHECK(tuple.kind == Kind::Tuple);
  CHECK(tuple.names == std::vector<std::string>{"a", "b"});
  const results::Value& sequence = tuple.elements.at(0);
  CHECK(sequence.text == "Sequence");
  CHECK(sequence.elements.at(0).kind == Kind::Real);
  CHECK(sequence.elements[0].text == "1/3");
  CHECK(sequence.elements.at(1).kind == Kind::Null);
  CHECK(tuple.elements.at(1).kind == Kind::Boolean);
}

TEST_CASE("violations and conflicts have their places") {
  const Result checked = kennel().check({Input::inMemory("s.soil", "!new Dog('d')\n!d.age := 1")});
  REQUIRE(checked.violations.size() == 2);
  CHECK(checked.violations[0].kind == "multiplicity");
  CHECK(checked.violations[1].name == "Dog::named");
  CHECK(checked.violations[1].place.line == 6);
  CHECK(checked.violations[1].objects == std::vector<std::string>{"d"});

  const Result none = kennel("context Dog inv old: age > 9\n").find();
  CHECK(none.forAnyNumber);
  std::map<std::string, results::Conflict::Cause> causes;
  for (const auto& cause : none.conflicts.at(0).causes) causes[cause.name] = cause;
  CHECK(causes.at("Dog::old").place.line == 8);
  CHECK(causes.at("Dog::young").parts.at(0).column == 37);
}

TEST_CASE("the findings of analyze and validate come with reasons and examples") {
  const Result analysis = kennel("context Dog inv born: age > 0\n").analyze({{"Dog.allInstances->forAll(age = 1)"}});
  REQUIRE(analysis.findings.size() == 2);
  const results::Finding& redundant = analysis.findings[0];
  CHECK(redundant.kind == "redundant");
  CHECK(redundant.place.line == 8);
  CHECK_FALSE(redundant.isFault);
  CHECK(redundant.conflicts.at(0).causes.at(0).name == "Dog::young");
  CHECK(analysis.findings[1].kind == "not-implied");
  CHECK(analysis.findings[1].examples.at(0).objects.at("dog1").attributes.at("age").text == "2");

  const Result validation = kennel().validate({.source = {"Owner"}, .target = {"Dog"}}, {.scope = 1});
  const results::Finding& ambiguous = validation.findings.at(0);
  CHECK(ambiguous.kind == "ambiguous");
  CHECK(ambiguous.isFault);
  const auto ageIn = [&](std::size_t example) {
    return ambiguous.examples.at(example).objects.at("dog1").attributes.at("age").text;
  };
  CHECK(ageIn(1) != ageIn(2));
}

}  // namespace
}  // namespace specimen
