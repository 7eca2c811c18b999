#include <set>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/ecore_text.hpp"

namespace specimen {
namespace {

const Files zooFiles{{"zoo.use", R"(model Zoo
  abstract class Animal end
  class Heron < Animal end
  class Otter < Animal end
  class Keeper operations hatch() begin new Heron end adopt() begin new Otter end end)"},
                     {"keeper.soil", "!new Keeper('k')"}};

nlohmann::json foundInZoo(const std::string& bounds, const std::string& options = "") {
  writeFile("b.properties", bounds);
  return run("find zoo.use --json --bounds b.properties " + options).json();
}

TEST_CASE("the max of an abstract class bounds the total of its subclasses, unless it is 0") {
  const Scratch scratch(zooFiles);
  const std::string kinds = "Heron_min = 1\nHeron_max = 2\nOtter_min = 1\nOtter_max = 2\n";
  CHECK(foundInZoo(kinds + "Animal_max = 0", "--all")["models"].size() == 4);
  CHECK(foundInZoo(kinds + "Animal_max = 3", "--all")["models"].size() == 3);
  const nlohmann::json tight = foundInZoo(kinds + "Animal_max = 1");
  std::set<std::string> causes;
  for (const nlohmann::json& cause : tight["conflicts"][0]) causes.insert(cause["name"]);
  CHECK(causes == std::set<std::string>{"Animal_max", "Heron_min", "Otter_min"});
  CHECK(tight["forAnyNumber"] == false);

  const nlohmann::json open =
      foundInZoo("Heron_min = 0\nHeron_max = -1\nOtter_min = 0\nOtter_max = -1\nAnimal_max = 3", "--all");
  CHECK(open["models"].size() == 10);
  CHECK(open["exhaustive"] == true);
}

TEST_CASE("the max of an abstract class also bounds the states of a trace") {
  const Scratch scratch(zooFiles);
  writeFile("b.properties", "Heron_max = 2\nOtter_max = 2\nAnimal_max = 3");
  const auto reach = [](const std::string& count) {
    return run(
        "simulate zoo.use --state keeper.soil --bounds b.properties --steps 5 --reach Animal.allInstances->size()=" +
        count);
  };
  CHECK(reach("3").code == 0);
  const Printed beyond = reach("4");
  CHECK(beyond.code == 1);
  CHECK_MESSAGE(mentions(beyond.out, "at most 3 Animal objects"), beyond.out);
}

TEST_CASE("the printed bounds rule out no value and no size of a collection") {
  const Scratch scratch(Files{{"m.use", R"(model M class A attributes code : String  n : Integer  ns : Set(Integer) end
    class A_n end class String end
    constraints context A inv: code.matches('[A-Z]{3}') and n * n = 1522756 and ns->size() = 5)"}});
  std::string bounds = run("bounds m.use").out;
  writeFile("b.properties", bounds.replace(bounds.find("A_min = 0"), 9, "A_min = 1"));
  const Printed answer = run("find m.use --bounds b.properties");
  CHECK(answer.code == 0);
  CHECK(answer.err.empty());
}

TEST_CASE("the printed bounds are read back for any name") {
  for (const std::string name :
       {"Order Line", "a=b:c", "#1", "--x", "[s]", "a/*b", "back\\", "\\u0041", "no\u00A0break", "Größe"}) {
    CAPTURE(name);
    const Scratch scratch(
        Files{{"m.ecore", ecore::package("p", ecore::cls(name, ecore::attribute("the " + name, "EInt")))}});
    std::string bounds = run("bounds m.ecore --scope 2").out;
    writeFile("b.properties", bounds.replace(bounds.find("_min = 0"), 8, "_min = 2"));
    const Printed answer = run("find m.ecore --json --bounds b.properties");
    CHECK_FALSE(mentions(answer.err, "b.properties"));
    CHECK(answer.json()["models"][0]["objects"] == 2);
  }
}

}  // namespace
}  // namespace specimen
