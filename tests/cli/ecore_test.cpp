#include <set>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/ecore_text.hpp"

namespace specimen::ecore {
namespace {

const Files copying{{"p.ecore", package("p", cls("Item", attribute("key", "EString", R"(lowerBound="1" iD="true")") +
                                                             attribute("n", "EInt", R"(defaultValueLiteral="3")")))},
                    {"q.ecore", package("q", cls("Item", attribute("key", "EString", R"(lowerBound="1" iD="true")") +
                                                             attribute("n", "EInt") +
                                                             reference("from", "urn:p#//Item", R"(lowerBound="1")")))},
                    {"copy.ocl",
                     "context p::Item inv copied: q::Item.allInstances()->one(from = self)\n"
                     "context q::Item inv same: key = from.key and n = from.n"},
                    {"in.xmi", xmi(R"(<p:Item key="a"/>)")},
                    {"specimen.toml", "model = [\"p.ecore\", \"q.ecore\"]\nconstraints = \"copy.ocl\"\n"}};

TEST_CASE("a frozen source keeps its defaults, and each metamodel gets an XMI file of its own") {
  const Scratch scratch(copying);
  const Printed answer = run("complete --state in.xmi --freeze p --format xmi --out out --json");
  REQUIRE(answer.code == 0);
  CHECK(answer.json()["models"][0]["files"] == nlohmann::json{"out/model1-p.xmi", "out/model1-q.xmi"});
  CHECK(mentions(readFile("out/model1-q.xmi"), "key=\"a\" n=\"3\">\n  <from href=\"model1-p.xmi#a\"/>"));
  CHECK(run("check --state out/model1-p.xmi --state out/model1-q.xmi").code == 0);
  CHECK(run("check --state out/model1-q.xmi").code == 0);
  CHECK(mentions(run("check --state out/model1-p.xmi").out,
                 "p::Item::copied is violated\n  by item1 (out/model1-p.xmi:2:2)"));
  CHECK(run("test p.ecore q.ecore out --json").json()["passed"] == 1);
  writeFile("out/model1-p.xmi", xmi(R"(<p:Item key="a" n="4"/>)"));
  CHECK(run("test out --json").json()["failed"] == 1);
}

TEST_CASE("a default that a frozen object keeps is blamed as a fact") {
  Files files = copying;
  files["copy.ocl"] += "\ncontext q::Item inv large: n > 3";
  const Scratch scratch(files);
  const nlohmann::json report = run("complete --state in.xmi --freeze p --json").json();
  const auto& causes = report["conflicts"][0];
  const auto cause = std::ranges::find_if(causes, [](const auto& each) { return each["name"] == "item1.n"; });
  REQUIRE(cause != causes.end());
  CHECK((*cause)["kind"] == "fact");
}

TEST_CASE("validate takes packages or files as its sides, and writes and reads them as XMI") {
  Files files = copying;
  files["q.ecore"] = package("q", cls("Item", attribute("key", "EString", R"(lowerBound="1" iD="true")")));
  files["copy.ocl"] =
      "context p::Item inv copied: q::Item.allInstances().key = p::Item.allInstances().key\n"
      "context q::Item inv hasSource: p::Item.allInstances()->notEmpty()";
  const Scratch scratch(files);
  const Printed answer = run("validate --source p --target q.ecore --scope 1 --format xmi --out suite --json");
  REQUIRE(answer.code == 0);
  CHECK(mentions(readFile("suite/case1-source.xmi"), "<p:Item"));
  CHECK(mentions(readFile("suite/case1-target.xmi"), "<q:Item"));
  CHECK(run("test suite").code == 0);
  CHECK(run("validate --source p::Item --target q::Item --tests suite").code == 0);
  CHECK(mentions(run("validate --source Item --target q").err, "did you mean 'p::Item' or 'q::Item'?"));
}

TEST_CASE("a suite of XMI files states its expectations, and a source goes with its target") {
  const Scratch scratch(copying);
  std::filesystem::create_directory("suite");
  writeFile("suite/alone.xmi", "<!-- expect: violates p::Item::copied -->\n" + copying.at("in.xmi"));
  writeFile("suite/pair-source.xmi", copying.at("in.xmi"));
  writeFile("suite/pair-target.xmi", xmi(R"(<q:Item key="a" n="3" from="pair-source.xmi#a"/>)"));
  writeFile("suite/wrong.xmi", xmi("<q:Item/>"));
  const nlohmann::json result = run("test suite --json").json();
  CHECK(result["passed"] == 2);
  CHECK(result["failed"] == 1);
}

TEST_CASE("a completion changes a default only where it must") {
  const Scratch scratch(
      {{"p.ecore",
        package("p", cls("A", ocl("adult", "age >= 18") + attribute("age", "EInt") + attribute("n", "EInt") +
                                  attribute("name", "EString", R"(lowerBound="1")") + attribute("note", "EString")))},
       {"a.xmi", xmi("<p:A/>")}});
  REQUIRE(run("complete p.ecore --state a.xmi --format xmi --out out").code == 0);
  CHECK(run("eval p.ecore --state out/model1.xmi --expr Sequence{a1.age>17,a1.n,a1.name<>null,a1.note}")
            .out.starts_with("Sequence{true,0,true,null}"));
}

TEST_CASE("a completion of many objects keeps their defaults too") {
  std::string objects = "<p:A/>";
  for (int number = 0; number < 300; ++number) objects += R"(<p:A name="given"/>)";
  const Scratch scratch(
      {{"p.ecore", package("p", cls("A", attribute("n", "EInt") + attribute("name", "EString", R"(lowerBound="1")")))},
       {"a.xmi", xmi(objects)}});
  CHECK(mentions(run("complete p.ecore --state a.xmi --out out").out, "0 links and 1 missing value"));
}

TEST_CASE("a conflict blames the declarations in the Ecore file") {
  const Scratch scratch(
      Files{{"p.ecore", package("p", cls("A", ocl("large", "n > 127") + "\n" + attribute("n", "EByte")))}});
  const Printed answer = run("find p.ecore");
  CHECK(answer.code == 1);
  CHECK(mentions(answer.out, "A::n range: each A needs n from -128 to 127\n    p.ecore:3:"));
  CHECK(mentions(answer.out, "A::large\n    p.ecore:2:"));
}

TEST_CASE("each mutant of an Ecore model is an Ecore file, and strengthening kills them") {
  const Scratch scratch(Files{{"p.ecore", package("p", cls("A", ocl("few", "bs->size() &lt; 2") +
                                                                    reference("bs", "#//B", R"(upperBound="3")")) +
                                                           cls("B"))}});
  const nlohmann::json result =
      run("mutate p.ecore --tests suite --strengthen --scope 4 --operators ROR,multiplicity --history h.db --json")
          .json();
  CHECK(result["score"] == 1);
  std::set<std::string> texts;
  for (const nlohmann::json& mutant : result["mutants"]) {
    const std::string id = mutant["id"];
    const std::string text = run("mutate p.ecore --show " + id).out;
    CHECK(text == run("mutate --history h.db --show " + id).out);
    texts.insert(text);
    writeFile("mutant.ecore", text);
    CHECK(run("test mutant.ecore suite").code == (mutant["status"] == "killed" ? 1 : 0));
  }
  CHECK(texts.size() == result["mutants"].size());
  CHECK(texts.size() > 8);
}

TEST_CASE("Ecore and XMI do not go with USE") {
  Files files = copying;
  files["m.use"] = "model M class A end";
  const Scratch scratch(files);
  CHECK(mentions(run("check m.use p.ecore --no-config").err, "Ecore and USE cannot be mixed"));
  CHECK(mentions(run("check m.use --state in.xmi --no-config").err, "an XMI file needs a MODEL in Ecore"));
  CHECK(mentions(run("find m.use --format xmi --out out --no-config").err, "only for a MODEL in Ecore"));
  CHECK(mentions(run("check in.xmi --no-config").err, "an object model in --state"));
}

}  // namespace
}  // namespace specimen::ecore
