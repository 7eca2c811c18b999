#include <algorithm>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

/// tests/browser checks what the pages look like.
struct ReportedModel {
  Scratch scratch{{{"m.use",
                    "model Pets class Pet attributes name : String end class Tag attributes text : String end\n"
                    "constraints context Pet inv named: name <> '</script><!--'\n"
                    "context Pet inv tagged: Tag.allInstances->exists(text = name)\n"},
                   {"t.ct", "[many] Pet.allInstances->size() > 1"},
                   {"s.soil", "!create rex : Pet\n!rex.name := 'Rex'\n"}}};

  static nlohmann::json pageData(const std::string& path = "r.html") {
    const std::string page = readFile(path);
    const std::size_t begin = page.find('>', page.find("id=\"data\"")) + 1;
    return nlohmann::json::parse(page.substr(begin, page.find('<', begin) - begin));
  }

  static std::vector<std::string> sectionTitles() {
    std::vector<std::string> titles;
    const nlohmann::json data = pageData();
    std::ranges::transform(data["sections"], std::back_inserter(titles),
                           [](const auto& section) { return section["title"].template get<std::string>(); });
    return titles;
  }

  static inline const std::vector<std::string> commands{
      "check m.use --state s.soil",
      "find m.use --scope 2",
      "classify m.use --terms t.ct --scope 2 --out suite",
      "complete m.use --state s.soil",
      "analyze m.use --scope 2",
      "validate m.use --source Pet --target Tag --terms t.ct --scope 2",
      "test m.use suite",
      "mutate m.use --tests suite --scope 1 --operators jin-lano"};
};

TEST_CASE_FIXTURE(ReportedModel, "a report agrees with its command's text and exit code, and changes neither") {
  for (const std::string& command : commands) {
    INFO(command);
    const Printed plain = run(command);
    const Printed reported = run(command + " --report pages/r.html");
    CHECK(reported.out == plain.out);
    CHECK(reported.code == plain.code);
    const nlohmann::json data = pageData("pages/r.html");
    CHECK(data["tone"] == (plain.code == 0 ? "good" : "bad"));
    CHECK(data["files"][0]["text"] == readFile("m.use"));
    CHECK(data["drawingFailure"] == "");
    // The text of these two is a script.
    if (data["command"] != "find" && data["command"] != "complete")
      CHECK(mentions(plain.out, data["verdict"][0].get<std::string>()));
  }
}

TEST_CASE_FIXTURE(ReportedModel, "a report opens with the findings") {
  run("check m.use --state s.soil --report r.html");
  CHECK(sectionTitles() == std::vector<std::string>{"Findings", "State", "Model", "Source"});
  CHECK(mentions(readFile("r.html"), "<pre>Invalid: 1 violated rule in a state of 1 object.\n"));
  CHECK_FALSE(mentions(readFile("r.html"), "</script><!--"));
}

TEST_CASE_FIXTURE(ReportedModel, "a report does not depend on its name or on the number of threads") {
  run("classify m.use --terms t.ct --jobs 1 --report one.html");
  run("classify m.use --terms t.ct --jobs 3 --report other.html");
  CHECK(readFile("one.html") == readFile("other.html"));
}

TEST_CASE_FIXTURE(ReportedModel, "past the limit on diagrams, a report lists every row and says what is not drawn") {
  writeFile("n.use", "model N class A attributes n : Integer end");
  writeFile("n.properties", "Integer_min = 1\nInteger_max = 1001\n");
  REQUIRE(run("find n.use --bounds n.properties --all --report r.html").code == 0);
  const nlohmann::json details = pageData()["sections"][0]["blocks"][0]["details"];
  REQUIRE(details.size() == 1001);
  CHECK(details[999]["blocks"][0]["type"] == "figure");
  CHECK(details[1000]["blocks"][0]["text"] == "This is not drawn: a report holds 1000 diagrams at most.");
}

TEST_CASE_FIXTURE(ReportedModel, "an undecided run has its report") {
  REQUIRE(run(commands[2]).code == 0);
  for (const std::string& command : commands) {
    INFO(command);
    std::filesystem::remove("r.html");
    CHECK(run(command + " --report r.html", true).code == 3);
    CHECK(pageData()["tone"] == "open");
    CHECK(mentions(pageData()["verdict"].back().get<std::string>(), "interrupted"));
  }
}

TEST_CASE_FIXTURE(ReportedModel, "a simulation that is stopped before it has a state has its report") {
  writeFile("b.net", readFile(projectPath("models/load-balancer/balancer.net")));
  for (const std::string command : {"simulate b.net", "simulate b.net --verify"}) {
    INFO(command);
    std::filesystem::remove("r.html");
    CHECK(run(command + " --json --report r.html", true).json()["undecided"] == "interrupted");
    CHECK(pageData()["tone"] == "open");
  }
}

TEST_CASE_FIXTURE(ReportedModel, "a report that could not be written is refused before the search") {
  writeFile("mine.html", "<p>mine</p>");
  std::filesystem::create_directory("folder.html");
  for (const auto& [path, complaint] : {std::pair{"mine.html", "it is not such a report by Specimen"},
                                        {"folder.html", "it is not a plain file"},
                                        {"m.use/r.html", "is not a folder"},
                                        {"m.use", "the name must end in .html"}}) {
    const Printed answer = run(std::string("find m.use --out found --report ") + path);
    CHECK(answer.code == 2);
    CHECK_MESSAGE(mentions(answer.err, complaint), answer.err);
    CHECK_FALSE(std::filesystem::exists("found"));
  }
  CHECK(readFile("mine.html") == "<p>mine</p>");
}

TEST_CASE_FIXTURE(ReportedModel, "specimen.toml names a report for its own model alone") {
  writeFile("specimen.toml", "model = \"m.use\"\nreport = \"r.html\"\n");
  writeFile("other.use", "model Other");
  REQUIRE(run("check").code == 0);
  REQUIRE(run("check other.use").code == 0);
  CHECK(pageData()["model"] == "Pets");
}

}  // namespace
}  // namespace specimen
