#include "report/folder/folder.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "base/system/files.hpp"
#include "formats/state_files.hpp"
#include "formats/suite/manifest.hpp"
#include "formats/suite/suite_folder.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

struct Folder {
  Scratch scratch;
  Inputs inputs;
  Model model = inputs.model("model M class A end");
  OutputFolder folder{"out", "classify", {Format::Soil}};

  WrittenFiles write(std::int64_t classes, const std::string& object = "a") {
    ClassifyReport report{inputs.terms(model, "[size] A.allInstances->size()"), {{Status::Satisfiable, true}}};
    for (std::int64_t size = 0; size < classes; ++size) {
      report.result.classes.push_back(
          {{Value::integer(size)}, inputs.state(model, "!create " + object + " : A").objects});
    }
    return writeFolder(folder, model, report);
  }

  void checkRefused(const char* cause) {
    const Files before = filesIn("out");
    CHECK_THROWS_WITH_AS(checkFolder(folder, std::nullopt), Contains(cause), InputError);
    CHECK_THROWS_WITH_AS(write(3, "other"), Contains(cause), InputError);
    CHECK(filesIn("out") == before);
  }
};

TEST_CASE_FIXTURE(Folder, "the manifest has each file's term values") {
  folder.formats.push_back(Format::Json);
  CHECK(write(2) == WrittenFiles{{"out/class1.soil", "out/class1.json"}, {"out/class2.soil", "out/class2.json"}});
  const auto manifest = nlohmann::json::parse(readFile("out/manifest.json"));
  CHECK(manifest["version"] == 1);
  CHECK(manifest["exhaustive"] == true);
  CHECK(manifest["terms"][0]["expression"] == "A.allInstances->size()");
  CHECK(manifest["files"][2]["file"] == "class2.soil");
  CHECK(manifest["files"][2]["values"][0] == "1");
  CHECK(mentions(readFile("out/class2.soil"), "-- size = 1\n"));
  CHECK(digestOf("123456789") == "995dc9bbdf1939fa");  // The check value of CRC-64/XZ.
}

TEST_CASE_FIXTURE(Folder, "a source has its own file, with only the verdicts that bind it") {
  model = inputs.model("model M class A end class B end association R between A[1] B[1] end");
  folder.command = "validate";
  const ObjectModel source = inputs.state(model, "!create a : A").objects;
  const ObjectModel pair = inputs.state(model, "!create a : A\n!create b : B\n!insert (a, b) into R").objects;
  const FolderContent content{
      .cases = {{"case1", &pair, {}, &source, &source}, {"case2", nullptr, {}, nullptr, &source}},
      .bindsSource = [](const Constraint& constraint) { return constraint.name == "R::a"; }};
  CHECK(writeFolder(folder, model, content) ==
        WrittenFiles{{"out/case1.soil", "out/case1-source.soil"}, {"out/case2-source.soil"}});
  const auto files = nlohmann::json::parse(readFile("out/manifest.json"))["files"];
  CHECK(files[0]["source"] == "case1-source.soil");
  CHECK(files[0]["verdicts"].size() == 2);
  CHECK(files[1]["sourceOnly"] == true);
  CHECK(files[1]["verdicts"] == nlohmann::json{{"R::a", true}});
  writeFile("out/case3-source.soil", "mine");
  CHECK_THROWS_AS(checkFolder(folder, std::nullopt), InputError);
}

TEST_CASE_FIXTURE(Folder, "a rerun leaves what a first run would, and the user's files") {
  write(1);
  Files expected = filesIn("out");
  write(3, "other");
  writeFile("out/notes.txt", expected["notes.txt"] = "mine");
  writeFile("out/class01.soil", expected["class01.soil"] = readFile("out/class1.soil"));
  write(1);
  CHECK(filesIn("out") == expected);
}

TEST_CASE_FIXTURE(Folder, "a file that is not Specimen's is never replaced") {
  write(2);
  SUBCASE("foreign") {
    writeFile("out/class3.soil", "mine");
    checkRefused("did not write it");
    CHECK_NOTHROW(checkFolder(folder, 2));
  }
  SUBCASE("edited") {
    writeFile("out/class2.soil", readFile("out/class2.soil") + "-- checked\n");
    checkRefused("changed since");
  }
  SUBCASE("a link") {
    fs::rename("out/class1.soil", "moved");
    fs::create_symlink("../moved", "out/class1.soil");
    checkRefused("class1.soil");
  }
  SUBCASE("a foreign manifest") {
    writeFile("out/manifest.json", R"({"files": []})");
    checkRefused("manifest.json");
  }
  SUBCASE("an edited manifest") {
    writeFile("out/manifest.json", " " + readFile("out/manifest.json"));
    checkRefused("manifest.json");
  }
  SUBCASE("an input") {
    folder.inputs = {"./out/class2.soil"};
    checkRefused("an input of this run");
  }
}

TEST_CASE_FIXTURE(Folder, "a folder that cannot be made is refused before the search") {
  writeFile("out", "a file");
  folder.path = "out/deeper";
  CHECK_THROWS_WITH_AS(checkFolder(folder, 1), Contains("not a folder"), InputError);
}

TEST_CASE_FIXTURE(Folder, "after a killed run, old and new files are both Specimen's") {
  write(1);
  const Files expected = filesIn("out");
  writeFile("out/class1.soil", "new");
  writeFile("out/class2.soil", "old");
  writeFile("out/manifest.json", toText({.command = "classify",
                                         .files = {{"class1.soil", digestOf("new")}, {"class2.soil", digestOf("new")}},
                                         .superseded = {{"class2.soil", digestOf("old")}}}));
  write(1);
  CHECK(filesIn("out") == expected);
}

TEST_CASE_FIXTURE(Folder, "a manifest cannot reach outside its folder") {
  write(1);
  writeFile("outside", "mine");
  writeFile("out/manifest.json", toText({.command = "classify", .files = {{"../outside", digestOf("mine")}}}));
  write(0);
  CHECK(readFile("outside") == "mine");
}

TEST_CASE_FIXTURE(Folder, "each result's tables get a folder, in which only Specimen's own files are replaced") {
  folder.formats = {Format::Csv, Format::Sql};
  folder.model = &model;
  CHECK(write(3).back() == std::vector<std::string>{"out/class3/A.csv", "out/class3.sql"});
  CHECK(StatePaths(std::vector<std::string>{"out/class2"}, {}).files() == std::vector<std::string>{"out/class2/A.csv"});
  CHECK_THROWS_WITH(StatePaths(std::vector<std::string>{"out"}, {}), Contains("several folders of CSV files"));
  CHECK(readSuite("out", inputs.sources, {}).size() == 3);
  writeFile("out/class2/notes.txt", "mine");
  write(1, "b");
  CHECK(readFile("out/class1/A.csv") == "id\r\nb\r\n");
  CHECK(filesIn("out/class2") == Files{{"notes.txt", "mine"}});
  CHECK(!fs::exists("out/class3"));
  CHECK(StatePaths(std::vector<std::string>{"out"}, {}).files() == std::vector<std::string>{"out/class1/A.csv"});

  const auto checkKept = [&](const char* path, const char* cause) {
    CHECK_THROWS_WITH(checkFolder(folder, std::nullopt), Contains(cause));
    CHECK_THROWS_WITH(write(3), Contains(cause));
    CHECK(readFile(path) == "mine");
    fs::remove(path);
  };
  writeFile("out/class1/A.csv", "mine");
  checkKept("out/class1/A.csv", "it was changed since");
  writeFile("out/class2/A.csv", "mine");
  checkKept("out/class2/A.csv", "Specimen did not write it");
  fs::create_directory("elsewhere");
  writeFile("elsewhere/A.csv", "mine");
  fs::create_directory_symlink("../elsewhere", "out/class3");
  checkKept("elsewhere/A.csv", "it is not a plain folder");
}

TEST_CASE_FIXTURE(Folder, "a data set's tables lie in the folder itself, and the manifest holds no copy of them") {
  folder.command = "generate";
  folder.formats = {Format::JsonLines, Format::Csv};
  CHECK(write(1) == WrittenFiles{{"out/A.jsonl", "out/A.csv"}});
  CHECK(readFile("out/A.jsonl") == "{\"id\":\"a\"}\n");
  Manifest manifest = readManifest(readFile("out/manifest.json"), "");
  CHECK(manifest.files.front().script.empty());
  CHECK(readSuite("out", inputs.sources, {}).front().script->name == "out/A.csv");
  ++manifest.tableVersion;
  writeFile("out/manifest.json", toText(manifest));
  CHECK_THROWS_WITH(StatePaths(std::vector<std::string>{"out"}, {}), Contains("version 2 of the format"));
}

}  // namespace
}  // namespace specimen
