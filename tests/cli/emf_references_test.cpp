// References, and the files that they lead to, mean what they mean to EMF.
#include "base/system/files.hpp"
#include "run.hpp"
#include "support/ecore_text.hpp"

namespace specimen::ecore {
namespace {

const std::string many = R"(upperBound="-1" )";
const std::string parts = many + R"(containment="true" )";
const std::string ofEcore = "http://www.eclipse.org/emf/2002/Ecore#//";

std::string valueIn(const std::string& state, const std::string& expression, const std::string& model = "p.ecore") {
  const Printed answer = runArguments({"eval", model, "--state", state, "--expr", expression, "--json"});
  return answer.code == 0 ? answer.json()["value"].get<std::string>() : answer.err;
}

std::string statusOf(const std::string& constraints, const std::string& more = "") {
  writeFile("more.ocl", constraints);
  return run("find p.ecore --constraints more.ocl --json " + more).json()["status"];
}

TEST_CASE("a reference that is not unique holds an object more than once, in every format") {
  const Scratch scratch(
      {{"p.ecore",
        package("p", cls("Song") + cls("List", reference("songs", "#//Song",
                                                         R"(lowerBound="2" upperBound="3" unique="false")")))},
       {"day.xmi", xmi(R"(<p:List songs="a b a"/><p:Song xmi:id="a"/><p:Song xmi:id="b"/>)")},
       {"long.xmi", xmi(R"(<p:List songs="a a a a"/><p:Song xmi:id="a"/>)")},
       {"one.properties", "Song_max = 1"}});
  REQUIRE(run("complete p.ecore --state day.xmi --format xmi,soil,json --out out").code == 0);
  for (const char* file : {"day.xmi", "out/model1.xmi", "out/model1.soil", "out/model1.json"})
    CHECK(valueIn(file, "list1.songs") == "Sequence{a,b,a}");
  CHECK(mentions(run("check p.ecore --state long.xmi").out, "has 4 songs, needs 2..3"));
  CHECK(run("find p.ecore --bounds one.properties").code == 0);
  const std::string some = "context Song inv used: List.allInstances()->notEmpty()\n";
  CHECK(statusOf(some + "context List inv hit: songs->exists(s | songs->count(s) = 3)") == "satisfiable");
  CHECK(statusOf(some + "context List inv none: songs->isEmpty()") == "unsatisfiable");
  const Printed implied = runArguments(
      {"analyze", "p.ecore", "--implies", "List.allInstances()->forAll(l | l.songs->isUnique(s | s))", "--json"});
  CHECK(implied.json()["implications"][0]["follows"] == false);
}

TEST_CASE("each end of a many-to-many reference has its own order, in every format") {
  const Scratch scratch(
      {{"p.ecore", package("p", cls("A", reference("bs", "#//B", many + R"(eOpposite="#//B/as")")) +
                                    cls("B", reference("as", "#//A", many + R"(eOpposite="#//A/bs")")))},
       {"crossed.xmi", xmi(R"(<p:A xmi:id="a" bs="x y"/><p:A xmi:id="b" bs="y x"/>)"
                           R"(<p:B xmi:id="x" as="b a"/><p:B xmi:id="y" as="a b"/>)")}});
  for (const std::string more : {"", " --freeze A,B"}) {
    REQUIRE(run("complete p.ecore --state crossed.xmi --format xmi,soil,json --out out" + more).code == 0);
    for (const char* file : {"crossed.xmi", "out/model1.xmi", "out/model1.soil", "out/model1.json"})
      CHECK(valueIn(file, "Sequence{a.bs, b.bs, x.as, y.as}->flatten()") == "Sequence{x,y,y,x,b,a,a,b}");
  }
  CHECK(statusOf("context B inv some: as->notEmpty()\ncontext A inv modest: bs->first().as->first() <> self",
                 "--scope 2 --out found") == "satisfiable");
  CHECK(run("test p.ecore found --constraints more.ocl").code == 0);
}

TEST_CASE("the objects of a feature map count, and keep their order") {
  const std::string member = parts + R"(derived="true" transient="true" volatile="true")";
  const std::string inGroup = schema({{"kind", "element"}, {"group", "#group:0"}});
  const Scratch scratch(
      {{"p.ecore", package("p", cls("Book") + cls("Disc") +
                                    cls("Shelf", attribute("group", "EFeatureMapEntry", many + R"(lowerBound="1")",
                                                           schema({{"kind", "group"}, {"name", "group:0"}})) +
                                                     reference("book", "#//Book", member, inGroup) +
                                                     reference("disc", "#//Disc", member, inGroup) +
                                                     reference("best", "#//Book", member)))},
       {"mixed.xmi", xmi("<p:Shelf><book/><disc/><book/></p:Shelf>")},
       {"empty.xmi", xmi("<p:Shelf/>")},
       {"lost.xmi", xmi("<p:Shelf><best/></p:Shelf>")}});
  CHECK(valueIn("mixed.xmi", "shelf1.book") == "OrderedSet{book1,book2}");
  REQUIRE(run("complete p.ecore --state mixed.xmi --format xmi --out out").code == 0);
  CHECK(mentions(readFile("out/model1.xmi"), "<book/>\n  <disc/>\n  <book/>"));
  CHECK(run("check p.ecore --state empty.xmi").code == 1);
  CHECK(mentions(run("check p.ecore --state lost.xmi").err, "'best' is derived, so no object can stand within it"));
}

TEST_CASE("a reference never binds to another file of the same name") {
  const std::string types = cls("Price", attribute("amount", "EInt"));
  const Scratch scratch(
      {{"p.ecore", package("p", cls("A", reference("next", "#//A")))},
       {"q.ecore", package("q", cls("Order", reference("price", "platform:/plugin/west/model/types.ecore#//Price")))}});
  for (const char* folder : {"east/model", "west/model", "north/model", "now"})
    std::filesystem::create_directories(folder);
  writeFile("east/model/types.ecore", package("east", cls("Price")));
  writeFile("north/model/types.ecore", package("north", cls("Price")));
  writeFile("west/model/types.ecore", package("west", types));
  CHECK(
      run("eval q.ecore east/model/types.ecore west/model/types.ecore --expr Order.allInstances().price.amount").code ==
      0);
  CHECK(mentions(run("check q.ecore east/model/types.ecore north/model/types.ecore").err, "may be"));
  writeFile("now/a.xmi", xmi(R"(<p:A><next href="../then/a.xmi#/0"/></p:A>)"));
  writeFile("a.xmi", xmi("<p:A/>"));
  CHECK(mentions(run("check p.ecore --state now/a.xmi --state a.xmi").err, "cannot find the XMI file '../then/a.xmi'"));
  CHECK(run("eval p.ecore --state a.xmi --state ./a.xmi --expr A.allInstances()->size() --json").json()["value"] ==
        "1");
}

TEST_CASE("an ID is unique within its file, and objects keep their xmi:id") {
  const Scratch scratch({{"p.ecore", package("p", cls("Room", attribute("number", "EString", R"(iD="true")") +
                                                                  reference("next", "#//Room")))},
                         {"north.xmi", xmi(R"(<p:Room xmi:id="_a-1" number="1"/><p:Room number="2" next="_a-1"/>)")},
                         {"south.xmi", xmi(R"(<p:Room number="1"><next href="north.xmi#1"/></p:Room>)")},
                         {"twice.xmi", xmi(R"(<p:Room number="1"/><p:Room number="1"/>)")}});
  CHECK(run("check p.ecore --state twice.xmi").code == 1);
  CHECK(run("complete p.ecore --state twice.xmi").code == 1);
  REQUIRE(run("complete p.ecore --state north.xmi --state south.xmi --format xmi --out out").code == 0);
  CHECK(mentions(readFile("out/model1.xmi"), R"(<p:Room xmi:id="_a-1" number="1"/>)"));
  CHECK(mentions(readFile("out/model1-south.xmi"), R"(<next href="model1.xmi#_a-1"/>)"));
  CHECK(run("test p.ecore out").code == 0);
}

TEST_CASE("a path finds the object whose key is null") {
  const Scratch scratch(
      {{"p.ecore", package("p", cls("File", attribute("kind", "EString")) +
                                    cls("Folder", reference("files", "#//File", parts + R"(eKeys="#//File/kind")") +
                                                      reference("main", "#//File")))},
       {"a.xmi", xmi(R"(<p:Folder main="//@files[kind=null]"><files kind="null"/><files/></p:Folder>)")}});
  CHECK(valueIn("a.xmi", "folder1.main") == "file2");
}

TEST_CASE("an object model refers into metamodels, which are not copied when it is written") {
  const Scratch scratch(
      {{"p.ecore", package("p", cls("Entry", reference("subject", ofEcore + "EClass")))},
       {"q.ecore",
        package("q", cls("Plant", attribute("height", "EInt")) + cls("Tree", "", R"(eSuperTypes="#//Plant")"))},
       {"deep.ocl", "context Entry inv tall: subject.eAllAttributes->exists(eAttributeType.name = 'EInt')"},
       {"tree.xmi", xmi(R"(<p:Entry><subject href="q.ecore#//Tree"/></p:Entry>)")},
       {"own.xmi", xmi(R"(<p:Entry><subject href="urn:p#//Entry"/></p:Entry><p:Entry><subject href=")" + ofEcore +
                       R"(EPackage"/></p:Entry>)")}});
  CHECK(valueIn("own.xmi", "Entry.allInstances().subject.name") == "Bag{'EPackage','Entry'}");
  for (const std::string more : {"", " --constraints deep.ocl"}) {
    REQUIRE(run("complete p.ecore --state tree.xmi --format xmi --out out" + more).code == 0);
    CHECK(mentions(readFile("out/model1.xmi"), R"(<subject href="../q.ecore#//Tree"/>)"));
    CHECK(!mentions(readFile("out/model1.xmi"), "ecore:E"));
    CHECK(run("check p.ecore --state out/model1.xmi" + more).code == 0);
  }
}

TEST_CASE("constraints on Ecore itself check a metamodel") {
  const Scratch scratch(
      {{"style.ocl",
        "import 'http://www.eclipse.org/emf/2002/Ecore'\n"
        "context EClass inv keyed: not abstract implies eIDAttribute <> null\n"
        "context EReference inv owned: container implies not many"},
       {"q.ecore", package("q", cls("Named", attribute("name", "EString", R"(iD="true")"), R"(abstract="true")") +
                                    cls("Tree", "", R"(eSuperTypes="#//Named")") + cls("Weed"))}});
  const nlohmann::json violations = run("check style.ocl --state q.ecore --json").json()["violations"];
  REQUIRE(violations.size() == 1);
  CHECK(violations[0]["objects"] == nlohmann::json{"eClass3"});
}

TEST_CASE("what KM3 allows and EMF loads is read as EMF uses it") {
  const Scratch scratch(
      {{"p.ecore",
        package("p", cls("Part", reference("whole", "#//Whole", R"(containment="true" eOpposite="#//Whole/parts")") +
                                     attribute("name", "EString")) +
                         cls("Whole", reference("parts", "#//Part", parts + R"(eOpposite="#//Part/whole")")) +
                         cls("Bolt", attribute("name", "EInt"), R"(eSuperTypes="#//Part")"))},
       {"a.xmi", xmi(R"(<p:Whole><parts xsi:type="p:Bolt" name="M8"/></p:Whole>)")}});
  CHECK(valueIn("a.xmi", "bolt1.whole.parts.name") == "Sequence{'M8'}");
  const std::string warnings = run("check p.ecore").err;
  CHECK(mentions(warnings, "only 'parts' is one"));
  CHECK(mentions(warnings, "'name' is the one that is inherited"));
}

}  // namespace
}  // namespace specimen::ecore
