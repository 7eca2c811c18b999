#include "base/system/files.hpp"
#include "cli/progress.hpp"
#include "run.hpp"

namespace specimen {
namespace {

using Json = nlohmann::json;

const Files club = {
    {"club.use", R"(model Club
class Member attributes age : Integer
operations forever() : Boolean = not self.forever()
end
class Ghost end
association Haunts between Ghost[*] Member[1] end
constraints
context Member inv adult: age >= 18
context Ghost inv none: false
)"},
    {"club.properties", "[one]\nGhost_max = 0\nHaunts_min = 0\nMember_age = Set{18, 70}\n[haunted]\nGhost_min = 1\n"},
    {"club.ct", "[senior] Member.allInstances->exists(age > 65)\n[child] Member.allInstances->exists(age < 10)\n"},
    {"young.soil", "!create kim, lou : Member\n!kim.age := 12\n!lou.age := 40\n"},
    {"partial.soil", "!create kim : Member\n"},
    {"young.ocl", "context Member inv young: age < 30\n"},
    {"endless.ocl", "context Member inv endless: self.forever()\n"},
};

TEST_CASE("wrong usage and bad input give 2, a reason, and no result") {
  const Scratch scratch(club);
  const std::pair<std::string, std::string> cases[] = {
      {"", "a command is needed"},
      {"clasify club.use", "did you mean 'classify'?"},
      {"find club.use --scop 3", "did you mean '--scope'?"},
      {"find club.use other.use", "'other.use'"},
      {"find", "needs a MODEL"},
      {"eval --state young.soil --expr 1", "needs a MODEL"},
      {"eval", "needs --expr"},
      {"classify club.use", "needs --terms"},
      {"complete club.use", "needs --state"},
      {"find club.use --bounds club.properties --scope 2", "--bounds or --scope"},
      {"find club.use --section one", "only with --bounds"},
      {"find club.use --all --count 2", "--count or --all"},
      {"find club.use --count 0", "--count takes a whole number"},
      {"find club.use --seed -1", "--seed takes a whole number"},
      {"find club.use --timeout nan", "--timeout takes a number"},
      {"find club.use --out o --format xml", "'xml' is not a --format"},
      {"find club.use --format json", "needs --out"},
      {"find club.use --out club.ct", "not a folder"},
      {"complete club.use --state partial.soil --freeze Membr", "did you mean 'Member'?"},
      {"check absent.use --json", "cannot read 'absent.use'"},
      {"eval --expr 1+", "--expr:1:"},
  };
  for (const auto& [commandLine, reason] : cases) {
    const Printed answer = run(commandLine);
    INFO(answer.err);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, reason));
    CHECK(answer.out.empty());
  }
}

TEST_CASE("each command's help has an example") {
  for (const std::string command : {"check", "eval", "find", "classify", "complete", "bounds"}) {
    CHECK(mentions(run("--help").out, "  " + command + " "));
    const Printed help = run(command + " --help");
    CHECK(help.code == 0);
    CHECK(mentions(help.out, "Example:\n  specimen " + command));
  }
  CHECK(run("--version").out.starts_with("specimen "));
  CHECK(mentions(run("--version").out, "\nZ3 "));
  CHECK(mentions(run("check m.use s.soil").err, "did you mean --state s.soil?"));
}

TEST_CASE("check names the rules and the objects at fault") {
  const Scratch scratch(club);
  CHECK(run("check club.use --json").json()["violations"] == Json::array());
  CHECK(mentions(run("check club.use --state young.soil").out, "invariant Member::adult is violated\n  by kim"));
  const Printed answer = run("check --constraints young.ocl club.use --state young.soil --json");
  CHECK(answer.code == 1);
  CHECK(answer.json()["violations"][1]["name"] == "Member::young");
  CHECK(answer.json()["violations"][1]["objects"] == Json::array({"lou"}));
}

TEST_CASE("a rule that cannot be checked does not hide the others") {
  const Scratch scratch(club);
  const Printed answer =
      run("check club.use --constraints endless.ocl --constraints young.ocl --state young.soil --json");
  CHECK(answer.code == 3);
  CHECK(answer.json()["violations"].size() == 2);
  CHECK(mentions(answer.err, "Member::endless"));
}

TEST_CASE("eval gives the value and its type") {
  const Scratch scratch(club);
  CHECK(run("eval --expr -1/4").out == "-0.25 : Real\n");
  const Json json = run("eval club.use --state young.soil --expr kim.age --json").json();
  CHECK(json["value"] == "12");
  CHECK(json["type"] == "Integer");
}

TEST_CASE("what find prints is a valid script, and names the classes left empty") {
  const Scratch scratch(club);
  const Printed answer = run("find club.use");
  CHECK(answer.code == 0);
  CHECK(mentions(answer.out, "-- Left empty: Ghost."));
  writeFile("found.soil", answer.out);
  CHECK(run("check club.use --state found.soil").code == 0);
  CHECK(run("find club.use --bounds club.properties --all --json").json()["models"].size() == 2);
}

TEST_CASE("an unsatisfiable answer has a conflict with places") {
  const Scratch scratch(club);
  const Printed answer = run("complete club.use --state young.soil --json");
  CHECK(answer.code == 1);
  CHECK(answer.json()["status"] == "unsatisfiable");
  CHECK(answer.json()["models"] == Json::array());
  const Json cause = answer.json()["conflicts"][0][0];
  CHECK(cause["kind"] == "invariant");
  CHECK(cause["location"].get<std::string>().starts_with("club.use:8:"));
  CHECK(mentions(run("complete club.use --state young.soil").out, "!kim.age := 12"));
}

TEST_CASE("complete says what it added") {
  const Scratch scratch(club);
  CHECK(mentions(run("complete club.use --state partial.soil").out, "-- Added\n!kim.age := "));
  const Json added = run("complete club.use --state partial.soil --json").json()["models"][0]["added"];
  CHECK(added == Json{{"objects", Json::array()}, {"values", {"kim.age"}}, {"links", 0}});
}

TEST_CASE("classify writes files that check accepts, whatever the number of jobs") {
  const Scratch scratch(club);
  const std::string classify = "classify club.use --bounds club.properties --terms club.ct --json ";
  const Json json = run(classify + "--out a/b --jobs 1").json();
  CHECK(json["terms"] == Json::array({"senior", "child"}));
  CHECK(json["exhaustive"] == true);
  CHECK(json["impossible"].dump() == R"([[null,"true"]])");
  REQUIRE(json["classes"].size() == 2);
  for (const Json& found : json["classes"])
    CHECK(run("check club.use --state " + found["file"].get<std::string>()).code == 0);
  run(classify + "--out c --jobs 2");
  CHECK(filesIn("c") == filesIn("a/b"));
}

TEST_CASE("a stopped search gives 3 with all fixed fields, and leaves earlier results alone") {
  const Scratch scratch(club);
  run("classify club.use --terms club.ct --out suite");
  const Files before = filesIn("suite");
  const std::pair<std::string, std::vector<std::string>> cases[] = {
      {"find club.use", {"models", "conflicts"}},
      {"complete club.use --state partial.soil", {"models", "conflicts"}},
      {"classify club.use --terms club.ct --out suite", {"terms", "classes", "exhaustive", "conflicts"}}};
  for (const auto& [commandLine, fields] : cases) {
    const Printed answer = run(commandLine + " --json", true);
    CHECK(answer.code == 3);
    CHECK(answer.err == "undecided: interrupted\n");
    CHECK(answer.json()["status"] == "unknown");
    for (const std::string& field : fields) CHECK(answer.json().contains(field));
  }
  CHECK(filesIn("suite") == before);
  const Printed huge = run("eval --expr Set{1..1000000000} --json");
  CHECK(huge.code == 3);
  CHECK(huge.json().at("value").is_null());
}

TEST_CASE("printed bounds load without warnings, and without their value keys span the same space") {
  const Scratch scratch(
      {{"m.use", R"(model M
    class A attributes n : Integer  square : Integer  s : String  t : String  r : Real end
    constraints context A inv: square = n * n and t = s + '\\\'#' and (r.isUndefined() or r = 0.25))"},
       {"m.ct", "[square] A.allInstances->exists(square > 5000)\n~~~\n[undefined] A.allInstances->exists(r = null)"},
       {"t.ct", "[t] A.allInstances->exists(t.size() > 20)"}});
  std::string bounds = run("bounds m.use --scope 1").out;
  writeFile("m.properties", bounds.replace(bounds.find("A_min = 0"), 9, "A_min = 1"));
  const Printed finite = run("find m.use --bounds m.properties");
  CHECK(finite.code == 0);
  CHECK(finite.err.empty());
  writeFile("m.properties", bounds.substr(0, bounds.find("Integer_min")));
  for (const std::string terms : {"m.ct", "t.ct"}) {
    const Printed derived = run("classify m.use --scope 1 --terms " + terms);
    const Printed loaded = run("classify m.use --bounds m.properties --terms " + terms);
    CHECK(derived.code == 0);
    CHECK(loaded.err.empty());
    CHECK(loaded.out == derived.out);
  }
}

TEST_CASE("specimen.toml serves every command, and the command line wins") {
  const Scratch scratch(club);
  writeFile("specimen.toml",
            "model = \"club.use\"  # ours\nbounds = 'club.properties'\nterms = \"club.ct\"\n"
            "json = true\n[find]\nall = true\n[classify]\nout = \"suite\"\n");
  CHECK(run("check").json()["violations"].empty());
  CHECK(run("find").json()["models"].size() == 2);
  CHECK(run("find --count 1").json()["models"].size() == 1);
  CHECK(run("find --section haunted").code == 1);
  CHECK(run("find --scope 1 --count 3").json()["models"].size() == 3);
  CHECK(run("find --no-config").code == 2);
  CHECK(run("classify ./club.use").json()["classes"][0]["file"] == "suite/class1.soil");

  writeFile("next.use", club.at("club.use"));
  const Printed other = run("classify next.use");
  CHECK(mentions(other.err, "--bounds club.properties --terms club.ct (not its --out)"));
  CHECK(!other.json()["classes"][0].contains("file"));

  std::filesystem::current_path("suite");
  CHECK(run("classify --config ../specimen.toml").json()["classes"][0]["file"] == "../suite/class1.soil");
}

TEST_CASE("a fault in specimen.toml is an error with its place") {
  const Scratch scratch(club);
  const std::pair<std::string, std::string> cases[] = {
      {"seed = 1\nbound = 'x'", "specimen.toml:2:1: error: no command has an option 'bound'"},
      {"[check]\nscope = 3", "`check` has no option 'scope'"},
      {"[clasify]\nscope = 3", "did you mean 'classify'?"},
      {"scope = \"many\"", "specimen.toml:1:1: error: --scope takes a whole number"},
      {"json = 'maybe'", "specimen.toml:1:1: error:"}};
  for (const auto& [config, message] : cases) {
    writeFile("specimen.toml", config);
    const Printed answer = run("find club.use");
    INFO(answer.err);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, message));
  }
}

TEST_CASE("progress takes one line of a terminal, after a while, and is erased") {
  using std::chrono::milliseconds;
  const auto shownOn = [](std::size_t columns) {
    std::ostringstream stream;
    const Console console{stream, stream, columns};
    const ProgressLine::Clock::time_point start;
    ProgressLine line(console, start);
    line.show("too early", start + milliseconds(10));
    line.show("searching far and wide", start + milliseconds(2'000));
    line.show("too soon after", start + milliseconds(2'001));
    line.refresh(start + milliseconds(3'000));
    line.clear();
    line.refresh(start + milliseconds(4'000));
    return stream.str();
  };
  CHECK(shownOn(18) == "\r\x1b[K[2.0 s] searching\r\x1b[K[3.0 s] too soon \r\x1b[K");
  CHECK(shownOn(0).empty());
}

}  // namespace
}  // namespace specimen
