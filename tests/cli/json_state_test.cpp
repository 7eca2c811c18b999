#include "base/system/files.hpp"
#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

Files depotFiles() {
  return filesIn(projectPath("tests/cli/states"));
}

/// As a script.
std::string depotStateIn(const std::string& file) {
  const Printed answer = run("simulate depot.use --json --state " + file);
  REQUIRE_MESSAGE(answer.code == 0, answer.err);
  CHECK(answer.err.empty());
  return answer.json()["state"];
}

TEST_CASE("an object model that an earlier version wrote as JSON is read whole") {
  const Scratch scratch(depotFiles());
  CHECK(depotStateIn("depot-released.json") == depotStateIn("depot.soil"));
}

TEST_CASE("JSON keeps the states of state machines") {
  const Scratch scratch(depotFiles());
  writeFile("closed.soil", "!new Shelf('s')\nstate s in Life::closed\n");
  REQUIRE(run("complete depot.use --state closed.soil --format json --out found").code == 0);
  CHECK(mentions(depotStateIn("found/model1.json"), "state s in Life::closed"));
}

TEST_CASE("a suite's JSON object models are cases, and its other JSON is not") {
  const Scratch scratch(depotFiles());
  std::filesystem::create_directory("suite");
  writeFile("suite/package.json", R"({"name": "other"})");
  writeFile("suite/valid.json", readFile("depot-released.json"));
  writeFile("suite/invalid.json", readFile("depot-released.json"));
  const nlohmann::json result = run("test depot.use suite --json").json();
  CHECK(result["passed"] == 1);
  CHECK(result["failed"] == 1);
}

TEST_CASE("a fault in a JSON state has its place") {
  const Scratch scratch(depotFiles());
  const std::string item = R"({"name": "a", "class": "Item"})";
  const std::pair<std::string, std::string> faults[] = {
      {R"("objects": [,])", "2:13: error: this is not valid JSON"},
      {R"("objects": [], "objects": [])", "2:16: error: 'objects' is given twice"},
      {R"("version": 2)", "2:12: error: this Specimen reads only version 1"},
      {R"("objects": 7)", "2:12: error: expected an array"},
      {R"("objects": [{"name": "a"}])", "2:13: error: the field 'class' is missing"},
      {R"("objects": [{"name": "a", "class": "Iten"}])", "2:36: error: unknown class 'Iten'"},
      {R"("objects": [)" + item + ", " + item + "]", "2:54: error: there is already an object named 'a'"},
      {R"("objects": [{"name": "a", "class": "Storage"}])", "2:22: error: 'a' is of an association class"},
      {R"("objects": [{"name": "a", "class": "Item", "attributes": {"kinds": "null"}}])",
       "2:59: error: unknown attribute"},
      {R"("objects": [{"name": "a", "class": "Item", "attributes": {"kind": 1}}])", "2:67: error: the value of 'kind'"},
      {R"("objects": [{"name": "a", "class": "Shelf", "attributes": {"label": "'\"\u00e9' + b"}}])",
       "2:83: error: unknown"},
      {R"("objects": [{"name": "a", "class": "Shelf", "attributes": {"free": "1"}}])",
       "2:60: error: 'free' is derived"},
      {R"("links": [{"association": "Audit", "ends": []}])", "2:11: error: a link of 'Audit' needs 2 ends"},
      {R"("links": [{"association": "Audit", "ends": [{"role": "auditor", "object": "a"}, {}]}], "objects": [)" + item +
           "]",
       "2:75: error: 'a' is of the class 'Item'"},
  };
  for (const auto& [fields, complaint] : faults) {
    writeFile("s.json", "{\"format\": \"specimen-object-model\",\n" + fields + "}");
    const Printed answer = run("check depot.use --state s.json");
    CHECK(answer.code == 2);
    CHECK_MESSAGE(mentions(answer.err, "s.json:" + complaint), answer.err);
  }
  writeFile("s.json", "[]");
  CHECK(mentions(run("check depot.use --state s.json").err, "s.json:1:1: error: this JSON is not an object model"));
}

}  // namespace
}  // namespace specimen
