#include "faults.hpp"

namespace specimen {
namespace {

std::string rangeOf(const CountBounds& count) {
  return std::to_string(count.min.value) + ".." + std::to_string(count.max.value);
}

std::string listOf(const std::vector<Value>& values) {
  return toString(Value::collection(CollectionKind::Sequence, values)).substr(std::string("Sequence").size());
}

struct Club {
  Inputs inputs;
  Model model = inputs.model(R"(model Club
    enum Rank { low, high }
    class Person attributes age : Integer  nick_names : Set(String)  rank : Rank  paid : Boolean  idol : Person
      constraints inv age: age > 0  inv Named: nick_names->excludes('boss')
    end
    class Team end
    class Coach < Person end
    abstract class Thing end
    association Plays between Person[*] Team[*] end
    association Best between Person[*] role star derived = self.person  Team[*] role starOf end
    associationclass Fee between Person[*] role payer  Team[*] role payee end)");
  const ClassId person{0};
  const AttributeId age{0};
  const AttributeId nicknames{1};
  const AssociationId plays{0};

  Bounds read(const std::string& text) { return inputs.bounds(model, text); }
  std::string takeWarnings() { return summaryOf(std::exchange(inputs.warnings, {})); }
};

TEST_CASE_FIXTURE(Club, "an empty file gives the defaults") {
  const Bounds bounds = read("");
  CHECK(rangeOf(bounds.classes[person].count) == "1..1");
  CHECK_FALSE(bounds.classes[person].count.max.span);
  CHECK(rangeOf(bounds.classes[*model.findClass("Thing")].count) == "0..0");
  CHECK(rangeOf(bounds.associations[plays].count) == "1..1");
  CHECK(rangeOf(bounds.associations[*model.findAssociation("Best")].count) == "0..-1");
  CHECK(rangeOf(bounds.attributes[age].defined) == "-1..-1");
  CHECK(rangeOf(bounds.attributes[nicknames].size) == "0..3");
  CHECK(bounds.attributes[nicknames].size.maxIsGuess);
  CHECK_FALSE(bounds.classes[person].count.maxIsGuess);
  for (const NumberBounds& numbers : {bounds.integers, bounds.reals})
    CHECK_FALSE((numbers.range->min || numbers.range->max || numbers.range->step));
  CHECK_FALSE(bounds.strings);
}

TEST_CASE_FIXTURE(Club, "a max of -1 restricts nothing") {
  CHECK(read("Person_max = -1").classes[person].count.maxIsGuess);
  CHECK(read("Person_nick_names_maxSize = -1").attributes[nicknames].size.maxIsGuess);
  CHECK_FALSE(read("Person_nick_names_maxSize = 3").attributes[nicknames].size.maxIsGuess);
  CHECK_FALSE(read("String_max = -1").strings);
  CHECK(takeWarnings() == "");
}

TEST_CASE_FIXTURE(Club, "an omitted min or max gives way") {
  CHECK(rangeOf(read("Person_min = 4").classes[person].count) == "4..4");
  CHECK(rangeOf(read("Person_max = 0").classes[person].count) == "0..0");
  CHECK(rangeOf(read("Person_max = 1000000000").classes[person].count) == "1..1000000000");
  CHECK(rangeOf(read("Plays_min = 2\nPlays_max = -1").associations[plays].count) == "2..-1");
  CHECK(rangeOf(read("Person_age_max = 2").attributes[age].defined) == "0..2");
  CHECK(rangeOf(read("Person_nick_names_minSize = 5").attributes[nicknames].size) == "5..5");
  CHECK_FALSE(read("Integer_max = -20").integers.range->min);
  CHECK(takeWarnings() == "");
}

TEST_CASE_FIXTURE(Club, "separators, comments and continued lines read alike") {
  for (const char* text :
       {"Person_age = Set{1,2}", "Person_age: Set{ 1, 2 } # two\r\n", "  Person_age\tSet{1, \\\n 2}",
        "/* a\nb = c */\n-- d\n# e\n[one: a->b]\nPerson_age=Set{1, -- f\n 2, 1} -- g\n[two]\nPerson_age = ("}) {
    CHECK_MESSAGE(listOf(read(text).attributes[age].domain->value) == "{1,2}", text);
  }
  CHECK(takeWarnings() == "");
}

TEST_CASE_FIXTURE(Club, "switches are read in any case") {
  const Bounds bounds = read("Person_Named = Negate\nforbiddensharing = OFF\nPerson_paid = Set{True}");
  CHECK(bounds.invariants[InvariantId{1}].value == InvariantUse::Negate);
  CHECK_FALSE(bounds.sharingForbidden.value);
  CHECK(listOf(bounds.attributes[AttributeId{3}].domain->value) == "{true}");
}

TEST_CASE_FIXTURE(Club, "sections are chosen by name") {
  const std::string text = "[small]\nPerson_min = 2\n[ a big one ]\nPerson_min = 9";
  CHECK(rangeOf(inputs.bounds(model, text, "a big one").classes[person].count) == "9..9");
  CHECK(faultsOf([&] { inputs.bounds(model, text, "tiny"); }) ==
        "bounds.properties has no section [tiny] (its sections are [small], [a big one])");
}

TEST_CASE_FIXTURE(Club, "domains hold values of their types") {
  const Bounds bounds = read(R"(Person_nick_names = Set{'a, b', '#it\'s', plain text, ''}
    Person_rank = Set{high, #low, Rank::high}
    Person_paid = Set{true, Undefined}
    Person = Set{ada}
    Person_idol = Set{ada}
    Person_age = negate
    Person_Named = inactive
    Real = Set{0.1, 1/3}
    Integer = Set{99}
    Integer_max = 2
    forbiddensharing = off)");
  const auto domain = [&](std::uint32_t index) { return listOf(bounds.attributes[AttributeId{index}].domain->value); };
  CHECK(domain(1) == "{'a, b','#it's','plain text',''}");
  CHECK(domain(2) == "{Rank::high,Rank::low}");
  CHECK(domain(3) == "{true}");
  CHECK(domain(4) == "{ada}");
  CHECK_FALSE(bounds.attributes[age].domain);
  CHECK(bounds.invariants[InvariantId{0}].value == InvariantUse::Negate);
  CHECK(bounds.invariants[InvariantId{1}].value == InvariantUse::Inactive);
  CHECK_FALSE(bounds.reals.range);
  CHECK(bounds.reals.listed.value.at(1).asNumeric()->number.toString() == "1/3");
  CHECK(bounds.integers.range->max->value == 2);
  CHECK(listOf(bounds.integers.listed.value) == "{99}");
  CHECK_FALSE(bounds.sharingForbidden.value);

  CHECK(listOf(read("String_max = 2").strings->value) == "{'string1','string2','boss'}");
  CHECK(listOf(read("String = Set{'a'}").strings->value) == "{'a'}");
  CHECK(listOf(read("String = Set{'a'}\nString_max = 2").strings->value) == "{'a','string1','boss'}");
  CHECK_THROWS_AS(read("String_max = 1000000000"), LimitReached);
}

TEST_CASE_FIXTURE(Club, "named objects take values and links") {
  const Bounds bounds = read(R"(Person = Set{ada, bob, cy}
    Person_min = 1
    Person_max = 3
    Coach = Set{di, ed}
    Fee_ac = Set{due}
    cy_age = 7
    Plays = Set{(ada, team1), (di, team1)}
    Fee = Set{(due, ada, team1)})");
  using Words = std::vector<std::string>;
  CHECK(bounds.classes[person].names.value == Words{"ada", "cy"});
  CHECK(rangeOf(bounds.classes[*model.findClass("Coach")].count) == "2..2");
  CHECK(bounds.classes[*model.findClass("Team")].names.value == Words{"team1"});
  CHECK(textOf(bounds.fixedValues.at(0).span) == "cy_age = 7");
  CHECK(rangeOf(bounds.associations[plays].count) == "1..2");
  CHECK(bounds.associations[plays].links.at(1).ends == Words{"di", "team1"});
  CHECK(bounds.associations[*model.findAssociation("Fee")].links.at(0).object == "due");
}

TEST_CASE_FIXTURE(Club, "a key without effect is a warning") {
  const std::vector<Faulty> cases{
      {"Persn_max = (", "1:1: 'Persn_max' names nothing in the model, and has no effect (did you mean 'Person_max'?)"},
      {"Coach_age = Set{1}", "as in 'Person_age'"},
      {"Thing_min = 1", "'Thing' has no objects of its own"},
      {"Person_max = 2\nPerson_max = 3", "2:1: 'Person_max' is given twice; the value on line 1 counts"},
      {"Person_age_min = -1\nPerson_age_max = 1", "2:1: this has no effect"},
      {"Person_min = 1\n[late]", "only the keys before the first heading apply"},
  };
  for (const Faulty& row : cases) {
    read(row.text);
    const std::string warnings = takeWarnings();
    CHECK_MESSAGE(warnings.find(row.error) != std::string::npos, warnings);
  }
}

TEST_CASE_FIXTURE(Club, "a malformed value is an error") {
  checkFaults([&](const std::string& text) { read(text); },
              {
                  {"Person_max = many", "1:14: expected a whole number"},
                  {"Person_max =", "expected a value"},
                  {"Person_max = 99999999999999999999", "too large"},
                  {"Person_max\u00A0= 2", "no-break space"},
                  {"Person_min = 3\nPerson_max = 2", "1:1: this minimum is above the maximum, 'Person_max = 2'"},
                  {"Real_step = 0", "above 0"},
                  {"Integer = Set{1.5}", "1:15: expected a whole number"},
                  {"Integer = Set{1, 2\nPerson_max = 2", "expected '}' to close the '{'"},
                  {"String = Set{'a',\u00A0'b'}", "1:18: no-break space"},
                  {"String = Set{‘a’}", "typographic quote"},
                  {"Person_rank = Set{hihg}", "did you mean 'high'?"},
                  {"Person_Named = off", "'active' or 'inactive' or 'negate'"},
                  {"Person = Set{a}\nTeam = Set{a}", "already an object named 'a'"},
                  {"Plays = Set{(person1, team2)}", "unknown object 'team2'"},
                  {"Plays = Set{(person1, team1)}\nPlays_max = 0", "no room for the 1 required links"},
                  {"[open", "expected ']'"},
              });
}

}  // namespace
}  // namespace specimen
