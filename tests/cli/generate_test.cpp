#include <regex>

#include "base/system/files.hpp"
#include "run.hpp"

namespace specimen {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

const Files zoo = {{"zoo.use", R"(model Zoo
enum Diet { plants, meat, anything }
class Park end
class Pen attributes number : Integer end
class Menu attributes diet : Diet end
abstract class Animal attributes name : String  age : Integer  tame : Boolean  diet : Diet end
class Bird < Animal end
class Parrot < Bird end
class Fish < Animal end
composition Has between Park[1] role park Pen[1..*] role pens end
association Holds between Pen[1] role pen Animal[0..20] role animals end
constraints
context Park inv single: Park.allInstances()->size() = 1
context Pen inv numbered: number >= 1 and number <= 500
context Pen inv numbersDiffer: Pen.allInstances()->isUnique(number)
context Menu inv oneADiet: Menu.allInstances()->isUnique(diet)
context Animal inv born: age >= 0 and age <= 80
context Animal inv mortal: age < 100
context Fish inv wild: not tame
)"},
                   {"given.soil", "!create kew : Park\n!create polly : Parrot\n!polly.age := 77\n"},
                   {"zoo.properties", "Pen_max = 2\nAnimal_age = Set{3, 4}\n"},
                   {"ageless.ocl", "context Fish inv ageless: age > 90\n"}};

Printed generated(const std::string& objects, const Words& more = {}) {
  Words words{"generate", "zoo.use", "--objects", objects};
  words.insert(words.end(), more.begin(), more.end());
  return runArguments(words);
}

/// Of a run that writes the folder "data".
Json resultOf(const std::string& objects, Words more = {}, int code = 0) {
  more.insert(more.end(), {"--json", "--out", "data"});
  const Printed answer = generated(objects, more);
  INFO(answer.err);
  REQUIRE(answer.code == code);
  return answer.json();
}

double figureOf(const std::string& expression) {
  const Printed answer = runArguments({"eval", "zoo.use", "--state", "data/model1.soil", "--expr", expression});
  INFO(answer.err);
  REQUIRE(answer.code == 0);
  return std::stod(answer.out);
}

std::set<std::string> causesOf(const Json& result) {
  std::set<std::string> names;
  for (const Json& cause : result.at("conflicts").at(0)) names.insert(cause["name"].get<std::string>());
  return names;
}

TEST_CASE("generate: a total is exact, every class occurs, and singletons and keys cap their classes") {
  const Scratch scratch(zoo);
  const Json result = resultOf("300");
  CHECK(result["models"][0]["objects"] == 300);
  CHECK_FALSE(result["models"][0].contains("script"));
  const Json& classes = result["profile"]["classes"];
  CHECK(classes["Park"] == 1);
  CHECK(classes["Menu"] <= 3);
  for (const Json& count : classes) CHECK(count > 0);
  CHECK(figureOf("Animal.allInstances()->size() / Pen.allInstances()->size()") > 1.5);
  CHECK(run("check zoo.use --state data/model1.soil").code == 0);
}

TEST_CASE("generate: a concrete class counts its own objects, an abstract one all, and given objects count") {
  const Scratch scratch(zoo);
  const Json classes = resultOf("Animal=90,Bird=10", {"--state", "given.soil"})["profile"]["classes"];
  CHECK(classes["Bird"] == 10);
  CHECK(classes["Parrot"] > 10);
  CHECK(classes["Fish"] > 10);
  CHECK(figureOf("Animal.allInstances()->size()") == 90);
  CHECK(figureOf("polly.age") == 77);
}

TEST_CASE("generate: a bounds file gives values, but no numbers of objects") {
  const Scratch scratch(zoo);
  resultOf("Pen=10", {"--bounds", "zoo.properties"});
  CHECK(figureOf("Animal.allInstances()->reject(age = 3 or age = 4)->size()") == 0);
}

TEST_CASE("generate: without --out the text is a script, which depends on the seed alone") {
  const Scratch scratch(zoo);
  const std::string script = generated("60").out;
  writeFile("printed.soil", script);
  CHECK(mentions(run("check zoo.use --state printed.soil").out, "in a state of 60 objects"));
  CHECK(generated("60", {"--jobs", "1"}).out == script);
  CHECK(generated("60", {"--seed", "1"}).out != script);
}

TEST_CASE("generate: numbers that cannot add up get a conflict in the user's words") {
  const Scratch scratch(zoo);
  const std::pair<std::string, std::set<std::string>> cases[] = {
      {"Pen=3,Fish=100000,Menu=2", {"Holds::pen", "Holds::animals", "--objects Pen=3", "--objects Fish=100000"}},
      {"Park=2", {"Park::single", "--objects Park=2"}},
      {"10,Animal=11", {"--objects 10", "--objects Animal=11"}},
      {"Menu=4", {"Menu::oneADiet", "Menu_diet_min", "--objects Menu=4"}},
      {"Pen=501", {"Pen::numbered", "Pen::numbersDiffer", "Pen_number_min", "--objects Pen=501"}}};
  for (const auto& [objects, causes] : cases) {
    const Json result = resultOf(objects, {}, 1);
    CHECK(causesOf(result) == causes);
    CHECK(result["conflictsAreMinimal"] == true);
    CHECK(result["forAnyNumber"] == false);
  }
  writeFile("pens.soil", "!create a, b, c : Pen\n");
  CHECK(causesOf(resultOf("Pen=2", {"--state", "pens.soil"}, 1)) == std::set<std::string>{"Pen", "--objects Pen=2"});
  CHECK_FALSE(std::filesystem::exists("data/model1.soil"));
  CHECK(resultOf("0")["models"][0]["objects"] == 0);
}

TEST_CASE("generate: a dead class is a conflict if it is asked for, and is otherwise left empty") {
  const Scratch scratch(zoo);
  const Json refused = resultOf("Fish=9000", {"--constraints", "ageless.ocl"}, 1);
  CHECK(causesOf(refused) == std::set<std::string>{"Animal::born", "Fish::ageless", "--objects Fish=9000"});
  CHECK(refused["forAnyNumber"] == true);
  CHECK(resultOf("Animal=30", {"--constraints", "ageless.ocl"})["unpopulated"] == Json::array({"Fish"}));
}

TEST_CASE("generate: shares and distributions are met, and a missed share is said") {
  const Scratch scratch(zoo);
  const Json result = resultOf(
      "Bird=200", {"--share", "10% of Bird: age > 60", "--share", "50% Fish: tame", "--distribution",
                   "Animal.age = normal(20, 3)", "--distribution", "Animal.diet = values(#plants: 3, Diet::meat)"});
  CHECK(std::abs(figureOf("Bird.allInstances()->select(age > 60)->size() / Bird.allInstances()->size()") - 0.1) <=
        0.01);
  CHECK(figureOf("Fish.allInstances()->select(age < 10 or age > 30)->size() / Fish.allInstances()->size()") < 0.05);
  CHECK(std::abs(figureOf("Animal.allInstances().diet->count(#meat) / Animal.allInstances()->size()") - 0.25) <= 0.01);
  CHECK(result["shares"][0]["met"] == true);
  CHECK(result["shares"][1]["met"] == false);
  CHECK(mentions(generated("Fish=20", {"--share", "50% of Fish: tame"}).out, "0.0%, missed"));
}

TEST_CASE("generate: --like takes a sample's proportions and shares, and none of its strings") {
  const Scratch scratch(zoo);
  resultOf("Bird=80,Parrot=0,Fish=20,Pen=10",
           {"--share", "20% of Animal: name = null", "--distribution", "Animal.diet = values(#plants: 9, #meat: 1)",
            "--distribution", "Animal.age = uniform(30, 40)"});
  const std::string sample = filesIn("data").at("model1.soil");
  writeFile("sample.soil", sample);
  const Json result = resultOf("Bird=240", {"--like", "sample.soil"});
  CHECK(result["profile"]["classes"]["Fish"] == 60);
  CHECK(result["profile"]["classes"]["Parrot"] == 0);
  CHECK(std::abs(figureOf("Animal.allInstances()->select(diet = #meat)->size()") - 30) <= 3);
  CHECK(std::abs(figureOf("Animal.allInstances()->select(name = null)->size()") - 60) <= 3);
  CHECK(figureOf("Animal.allInstances()->select(age < 30 or age > 40)->size()") == 0);
  const std::string script = filesIn("data").at("model1.soil");
  const std::regex assigned(":= '.*'\n");
  const std::set<std::string> strings(std::sregex_token_iterator(sample.begin(), sample.end(), assigned), {});
  CHECK(strings.size() > 10);
  for (const std::string& text : strings) CHECK_FALSE(mentions(script, text));
}

TEST_CASE("generate: --violate breaks one invariant, or says what implies it") {
  const Scratch scratch(zoo);
  const Json violated = resultOf("100", {"--violate", "wild", "--violators", "2"})["violated"];
  const Json violations = run("check zoo.use --state data/model1.soil --json").json()["violations"];
  REQUIRE(violations.size() == 1);
  CHECK(violations[0]["name"] == "Fish::wild");
  CHECK(violations[0]["objects"] == violated["objects"]);
  CHECK(violated["objects"].size() == 2);
  CHECK(run("test zoo.use data").code == 0);
  CHECK(causesOf(resultOf("100", {"--violate", "Animal::mortal"}, 1)) ==
        std::set<std::string>{"Animal::born", "Animal::mortal"});
}

TEST_CASE("generate: its options may stand in specimen.toml, and it writes a page") {
  const Scratch scratch(zoo);
  writeFile("specimen.toml", "[generate]\nobjects = ['Bird=40', 'Parrot=0']\nshare = ['25% of Bird: tame']\n");
  CHECK(run("generate zoo.use --json --report page.html").json()["shares"][0]["reached"] == 0.25);
  CHECK(mentions(filesIn(".").at("page.html"), "Animal.age"));
}

TEST_CASE("generate: a stopped run leaves the folder as it was") {
  const Scratch scratch(zoo);
  resultOf("20");
  const Files before = filesIn("data");
  const Printed answer = run("generate zoo.use --objects 1000 --out data --json", true);
  CHECK(answer.code == 3);
  CHECK(answer.json()["status"] == "unknown");
  CHECK(answer.json()["models"].empty());
  CHECK(filesIn("data") == before);
}

TEST_CASE("generate: a faulty option is refused with its place") {
  const Scratch scratch(zoo);
  const std::tuple<std::string, Words, std::string> cases[] = {
      {"Pen=1,Fsh=2", {}, "--objects:1:7"},
      {"10,000", {}, "without separators"},
      {"Pen=-1", {}, "a whole number"},
      {"5000001", {}, "limit of 5000000"},
      {"99999999999999999999999", {}, "limit of 5000000"},
      {"5", {"--share", "Bird: tame"}, "a percentage, a class and a condition"},
      {"5", {"--share", "101% of Bird: tame"}, "between 0% and 100%"},
      {"5", {"--share", "1% of Bird: age"}, "--share:1:13"},
      {"5", {"--distribution", "Bird.age=normal(1,1)"}, "write Animal.age"},
      {"5", {"--distribution", "Animal.age=normal(1)"}, "normal(mean, deviation)"},
      {"5", {"--distribution", "Animal.age=normal(1,0)"}, "above 0"},
      {"5", {"--distribution", "Animal.name=uniform(1,2)"}, "this is for numbers"},
      {"5", {"--distribution", "Animal.age=values('a')"}, "--distribution:1:19"},
      {"5", {"--violate", "wilt"}, "did you mean 'wild'?"},
      {"5", {"--violators", "2"}, "only with --violate"}};
  for (const auto& [objects, more, reason] : cases) {
    const Printed answer = generated(objects, more);
    INFO(answer.err);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, reason));
  }
  CHECK(mentions(run("generate zoo.use").err, "needs --objects"));
}

}  // namespace
}  // namespace specimen
