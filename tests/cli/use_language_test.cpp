// The parts of USE's language that concern whole models: imports, links, redefinition and contracts.

#include "run.hpp"

namespace specimen {
namespace {

/// In m.use and s.soil.
std::string valueInScript(const std::string& expression) {
  const Printed answer = runArguments({"eval", "m.use", "--state", "s.soil", "--expr", expression, "--json"});
  return answer.code == 0 ? answer.json()["value"].get<std::string>() : answer.err;
}

const Files libraries{{"lib/units.use", R"(model Units
    enum Unit { gram, litre }
    dataType Amount operations Amount(count : Integer, unit : Unit) end)"},
                      {"lib/goods.use", R"(import { Amount } from "units"
    model Goods
    class Item attributes amount : Amount end
    class Maker end
    class Shelf end
    association Makes between Maker[0..1] Item[*] end
    association Holds between Shelf[1] Item[*] end
    constraints
    context Item inv: amount.count > 0 or maker.isDefined()
    context Shelf inv: false)"}};

Files withLibraries(Files files) {
  files.insert(libraries.begin(), libraries.end());
  return files;
}

TEST_CASE("a model gets what it imports and what that needs, and nothing else") {
  const Scratch folder(
      withLibraries({{"m.use", R"(import Item from "lib/goods.use"
      model Shop class Basket end association In between Basket[0..1] Item[1..*] end
      constraints context Basket inv: item->forAll(amount.count < 5))"},
                     {"s.soil", "!new Item('salt')\n!salt.amount := Units#Amount(0, Units#Unit::gram)"}}));
  CHECK(run("check m.use --state s.soil --json").json()["violations"].size() == 1);
  CHECK(mentions(run("check m.use --state s.soil").out, "lib/goods.use:9:"));
  CHECK(mentions(valueInScript("Shelf.allInstances()"), "unknown class 'Shelf'"));
  CHECK(run("find m.use --scope 1 --json").json()["unpopulated"].empty());
  CHECK(run("check m.use --state s.soil --report r.html").code == 1);
  REQUIRE(run("find m.use --scope 1 --out tests").code == 0);
  const Printed mutated = run("mutate m.use --tests tests --scope 1 --json");
  CHECK(mentions(mutated.out, "Basket::inv1"));
  CHECK(!mentions(mutated.out, "Item::inv1"));
}

TEST_CASE("a star imports a file's constraints on the classes that it imports itself") {
  const Scratch folder(withLibraries(
      {{"rules.use", R"(import Maker from "lib/goods" model Rules constraints context Maker inv never: false)"},
       {"m.use", R"(import * from "rules" model M)"},
       {"s.soil", "!create m : Goods#Maker"}}));
  CHECK(mentions(run("check m.use --state s.soil").out, "Maker::never is violated"));
}

TEST_CASE("an imported name that clashes is qualified with its model") {
  const Scratch folder(
      withLibraries({{"m.use", R"(import Goods#Item from 'lib/goods.use'
      model Shop class Maker attributes own : Integer end class Item end
      association Like between Item[0..1] role mine Goods#Item[1] role theirs end)"},
                     {"s.soil", "!create a : Goods#Item\n!create m : Goods#Maker\n!insert (m, a) into Makes"}}));
  CHECK(valueInScript("Sequence{a.maker, Item.allInstances()->size(), Maker.allInstances()->size()}") ==
        "Sequence{m,0,0}");
  REQUIRE(run("find m.use --scope 1 --out found").code == 0);
  CHECK(run("check m.use --state found/model1.soil").code == 0);
}

TEST_CASE("a faulty import is refused with its place") {
  for (const auto& [text, error] : std::map<std::string, std::string>{
           {R"(import Iten from "lib/goods" model M)", "m.use:1:8: error: the model 'Goods' declares no 'Iten'"},
           {R"(import * from "gone" model M)", "m.use:1:16: error"},
           {R"(import * from "m" model M)", "'M' imports itself"},
           {R"(import Item from "lib/goods" model M class Item end)", "import and use it as Goods#Item"}}) {
    const Scratch folder(withLibraries({{"m.use", text}}));
    const Printed answer = run("check m.use");
    INFO(answer.err);
    CHECK((answer.code == 2 && mentions(answer.err, error)));
  }
}

TEST_CASE("of two associations that redefine a third, the wider has the links of the narrower") {
  const std::string model =
      R"(model M class Port end abstract class Craft end class Boat < Craft end class Tug < Boat end
      association Moors between Port[0..1] Craft[*] end
      association Boats between Port[0..1] role boatPort redefines port Boat[*] role boats end
      association Tugs between Tug[*] role tugs Port[0..1] role tugPort redefines port end
      constraints context Port inv: tugs->notEmpty() )";
  const Scratch folder({{"m.use", model},
                        {"none.use", model + "inv: boats->isEmpty() context Craft inv: port <> null"},
                        {"s.soil", "!create p : Port\n!create t : Tug\n!insert (t, p) into Tugs"}});
  CHECK(valueInScript("Sequence{p.boats, p.craft}") == "Sequence{Set{t},Set{t}}");
  CHECK(valueInScript("t.boatPort") == "p");
  CHECK(run("find none.use --scope 2").code == 1);
  CHECK(run("find none.use").code != 0);
}

TEST_CASE("a link is a value of its association") {
  const std::string model = R"(model M class A end class B end
      association All between A[*] role as union B[*] role bs union end
      association Some between B[*] role ys subsets bs A[*] role xs subsets as end
      associationclass Tie between A[*] B[*] end )";
  const Scratch folder(
      {{"m.use", model},
       {"some.use", model + "constraints context A inv: Some.allInstances()->exists(l | l.oclAsType(All).as = self)"},
       {"s.soil",
        "!create p : A\n!create q : B\n!insert (q, p) into Some\n!create t : Tie between (p, q)\n!destroy t"}});
  CHECK(valueInScript("Sequence{Some.allInstances(), All.allInstances()}") == "Sequence{Set{q_p_Some},Set{p_q_All}}");
  CHECK(valueInScript("let link : All = Some.allInstances()->any(true) in link.bs") == "q");
  CHECK(valueInScript("All.allInstances()->exists(oclIsKindOf(Some))") == "false");
  CHECK(valueInScript("t") == "null");
  CHECK(run("find some.use --scope 1 --json").json()["unpopulated"].empty());
}

TEST_CASE("the signature of a contract may differ from its operation's by conforming types") {
  const std::string model = R"(model M class Pet end class Dog < Pet attributes age : Integer end
      class Vet operations treat(pet : Pet, dose : Integer) : Integer end constraints )";
  const Scratch folder({{"m.use", model + "context Vet::treat(pet : Dog, dose : Real) : Real pre old: pet.age > dose"},
                        {"odd.use", model + "context Vet::treat(pet : Vet, dose : Integer) : Integer pre: true"},
                        {"s.soil", "!create v : Vet\n!create d : Dog\n!d.age := 3\n!openter v treat(d, 2)\n!opexit 1"},
                        {"young.soil", "!create v : Vet\n!create d : Dog\n!d.age := 1\n!openter v treat(d, 2)"}});
  CHECK(run("check m.use --state s.soil").code == 0);
  CHECK(run("check m.use --state young.soil").code != 0);
  CHECK(mentions(run("check odd.use").err, "this signature differs"));
}

TEST_CASE("a test that the types alone decide gets a warning") {
  const auto warningFor = [](const std::string& condition) {
    const Scratch folder(Files{{"m.use",
                                "model M enum E { x } class B end class A attributes e : E n : Integer end\n"
                                "constraints context A inv: " +
                                    condition}});
    return run("check m.use").err;
  };
  CHECK(mentions(warningFor("e <> 'x'"), "m.use:2:28: warning: this compares E with String"));
  CHECK(mentions(warningFor("B.allInstances()->includes(self)"), "this compares B with A"));
  CHECK(mentions(warningFor("Set{n} = Sequence{n}"), "never equal"));
  CHECK(mentions(warningFor("oclIsKindOf(B)"), "no A is of type B"));
  CHECK(warningFor("e = #x and n <> 1.5 and e <> null and Set{}->excludes(n)").empty());
}

TEST_CASE("an Integer has a root, and a comma in iterate is named") {
  const Scratch folder({{"m.use", "model M class A attributes n : Integer end constraints context A inv: n.sqrt() = 3"},
                        {"s.soil", ""}});
  CHECK(valueInScript("(49).sqrt()") == "7.0");
  CHECK(run("find m.use --scope 1").code == 0);
  CHECK(valueInScript("null->selectByType(A)") == "null");
  CHECK(mentions(valueInScript("Set{1}->iterate(a, b, sum = 0 | sum)"), "--expr:1:21: error: expected ';'"));
}

}  // namespace
}  // namespace specimen
