#include "base/system/files.hpp"
#include "run.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;

const std::string shop = R"(model Shop
class Item
attributes
  price : Integer
operations
  isDear() : Boolean = price > 2
  cut(by : Integer) begin self.price := self.price - by end
    pre some: by > 0
    post lower: price < price@pre
  raise(by : Integer)
    pre some: by > 0
    post higher: price > price@pre
end
class Shelf end
association Holds between Shelf[0..1] Item[*] end
constraints
context Item inv positive: price > 0
)";

struct Shop {
  Scratch scratch{{{"m.use", shop},
                   {"b.properties", "Item_price = Set{1, 3}\nHolds_min = 0\nHolds_max = 0\n"},
                   {"t.ct", "[dear] Item.allInstances->exists(isDear())"}}};

  static void generate(const std::string& more = "") {
    REQUIRE(run("classify m.use --bounds b.properties --terms t.ct --out suite" + more).code == 0);
  }
  static void edit(const std::string& before, const std::string& after) {
    std::string text = readFile("m.use");
    writeFile("m.use", text.replace(text.find(before), before.size(), after));
  }
  static void add(const fs::path& name, const std::string& script) {
    fs::create_directories(("suite" / name).parent_path());
    writeFile("suite" / name, script);
  }
  static Printed test(const std::string& more = "") { return run("test m.use suite" + more); }
};

const std::string freeItem = "!create i : Item\n!i.price := 0\n";
const std::string cheapItem = "!create i : Item\n!i.price := 2\n";

TEST_CASE_FIXTURE(Shop, "a suite passes on its own model, whatever its format") {
  for (const char* formats : {"soil", "json", "json,soil"}) {
    generate(std::string(" --format ") + formats);
    CHECK(test().out == "2 cases: 2 passed, 0 failed.\n");
  }
  CHECK(nlohmann::json::parse(readFile("suite/manifest.json"))["files"][0]["verdicts"] ==
        nlohmann::json{{"Holds::shelf", true}, {"Item::positive", true}});
}

TEST_CASE_FIXTURE(Shop, "a change is named, and --update accepts it") {
  generate();
  std::string expected;
  SUBCASE("an invariant") {
    edit("price > 0", "price > 1");
    expected = "class1.soil: failed\n  Item::positive should hold, but is violated by item1\n    m.use:17:";
  }
  SUBCASE("a multiplicity") {
    edit("Item[*]", "Item[1]");
    expected = "Holds::item is new, and is violated by shelf1: has 0 item, needs 1";
  }
  SUBCASE("a term's value") {
    edit("price > 2", "price > 3");
    expected = "the term dear was true, and is now false";
  }
  SUBCASE("a term's operation") {
    edit("isDear", "isCostly");
    expected = "the term dear no longer fits the model";
  }
  const Files before = filesIn("suite");
  CHECK(test().code == 1);
  CHECK_MESSAGE(mentions(test().out, expected), test().out);
  CHECK(filesIn("suite") == before);
  CHECK(test(" --update").code == 0);
  CHECK(test().out == "2 cases: 2 passed, 0 failed.\n");
  writeFile("m.use", shop);
  generate();
  CHECK(filesIn("suite") == before);
}

TEST_CASE_FIXTURE(Shop, "a violation that is gone is a change too") {
  generate();
  edit("price > 0", "price > 1");
  test(" --update");
  edit("price > 1", "price > 0");
  CHECK(mentions(test().out, "Item::positive should be violated, but holds"));
  edit("inv positive", "inv positiv");
  CHECK(mentions(test().out, "did you mean 'Item::positiv'"));
}

TEST_CASE_FIXTURE(Shop, "--update rewrites term comments only in Specimen's own scripts") {
  generate();
  add("class1.soil", readFile("suite/class1.soil") + "-- mine\n");
  add("extra.soil", freeItem);
  const Files before = filesIn("suite");
  edit("price > 2", "price < 2");
  const nlohmann::json result = test(" --update --json").json();
  CHECK(result["updated"] == 2);
  CHECK(result["failed"] == 1);
  CHECK(mentions(readFile("suite/class2.soil"), "-- dear = false"));
  CHECK(readFile("suite/class1.soil") == before.at("class1.soil"));
  CHECK(readFile("suite/extra.soil") == freeItem);

  add("manifest.json", " " + readFile("suite/manifest.json"));
  writeFile("m.use", shop);
  CHECK(test().code == 1);
  CHECK(test(" --update").code == 2);
}

TEST_CASE_FIXTURE(Shop, "a script that is gone or no longer runs fails, even with --update") {
  generate();
  fs::remove("suite/class1.soil");
  edit("class Shelf end\nassociation Holds between Shelf[0..1] Item[*] end", "");
  const Printed answer = test(" --update");
  CHECK(answer.code == 1);
  CHECK(mentions(answer.out, "class1.soil: failed\n  the file is gone"));
  CHECK(mentions(answer.out, "class2.soil: failed\n  the script does not run"));
}

TEST_CASE_FIXTURE(Shop, "a checkout with CRLF is the same suite") {
  generate();
  for (const auto& [name, content] : filesIn("suite")) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char letter : content) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    add(name, saved);
  }
  CHECK(test().code == 0);
  edit("price > 2", "price > 3");
  CHECK(test(" --update").code == 0);
}

TEST_CASE_FIXTURE(Shop, "a script states its expectation by a comment or by its name") {
  const std::tuple<const char*, std::string, int> cases[] = {
      {"a.soil", cheapItem, 0},
      {"a.cmd", freeItem, 1},
      {"invalid/a.soil", freeItem, 0},
      {"invalid2.soil", cheapItem, 1},
      {"priceInvalid.soil", freeItem, 0},
      {"invalidate.soil", cheapItem, 0},
      {"invalid.soil", "-- expect: valid\n" + cheapItem, 0},
      {"a.soil", "\t--Expect : INVALID \r\n" + freeItem, 0},
      {"a.soil", "-- expect: violates Item::positive\n" + freeItem, 0},
      {"a.soil", "-- expect: violates Item::positive, Holds::shelf\n" + freeItem, 1},
      {"a.soil", "-- expect: violates Holds::shelf\n" + freeItem, 1},
      {"a.soil", "-- expect: violates\n" + freeItem, 2},
      {"a.soil", "-- expect: validity\n" + freeItem, 2},
      {"a.soil", "-- expect: valid\n-- expect: invalid\n" + freeItem, 2},
      {"_shared.soil", cheapItem, 2},
      {"a.soil", cheapItem + "!i.cut(1)", 0},
      {"a.soil", cheapItem + "!i.cut(0)", 1},
      {"a.soil", "-- expect: violates Item::cut::some, Item::positive\n" + cheapItem + "!i.cut(0)\n!i.cut(2)", 0},
      {"a.soil", "-- expect: violates Item::raise::some\n" + cheapItem + "!openter i raise(0)\n!opexit", 0},
      {"a.soil", "-- expect: violates Item::raise::higher\n" + cheapItem + "!openter i raise(1)\n!opexit", 0},
  };
  for (const auto& one : cases) {
    fs::remove_all("suite");
    add(std::get<0>(one), std::get<1>(one));
    const Printed answer = test();
    CHECK_MESSAGE(answer.code == std::get<2>(one), std::get<1>(one), answer.out, answer.err);
  }
}

TEST_CASE_FIXTURE(Shop, "--junit has a failure for each changed case, and replaces only its own report") {
  add("a<&>.soil", freeItem);
  add("b.soil", cheapItem);
  CHECK(test(" --junit reports/junit.xml").code == 1);
  CHECK(test(" --junit reports/junit.xml").code == 1);
  const std::string xml = readFile("reports/junit.xml");
  CHECK(mentions(xml, R"(<testsuite name="suite" tests="2" failures="1" errors="0">)"));
  CHECK(mentions(xml, "a&lt;&amp;"));
  CHECK(mentions(xml, R"(<failure message="Item::positive should hold, but is violated by i">)"));
  CHECK(test(" --junit m.use").code == 2);
  CHECK(readFile("m.use") == shop);
}

TEST_CASE_FIXTURE(Shop, "what was not checked has not passed") {
  generate();
  const Printed stopped = run("test m.use suite --json", true);
  CHECK(stopped.code == 3);
  CHECK(stopped.json()["passed"] == 0);
  CHECK(run("test m.use nowhere").code == 2);
}

TEST_CASE_FIXTURE(Shop, "the model and the suite may come from specimen.toml") {
  generate();
  writeFile("specimen.toml", "model = \"m.use\"\ntests = \"suite\"\n");
  CHECK(run("test").code == 0);
  CHECK(run("test suite").code == 0);
}

}  // namespace
}  // namespace specimen
