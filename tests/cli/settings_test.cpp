#include "base/system/files.hpp"
#include "run.hpp"

namespace specimen {
namespace {

struct TwoModels {
  Scratch scratch{
      {{"in/shop.use", "model Shop class Item attributes n : Integer end constraints context Item inv: n > 0"},
       {"in/zoo.use", "model Zoo class Ape attributes n : Integer end constraints context Ape inv: n > 0"},
       {"in/shop-tests/one.soil", "!new Item('i')\n!i.n := 1"},
       {"in/zoo-tests/two.soil", "!new Ape('a')\n!a.n := 1"},
       {"in/café#1.soil", "!new Item('i')"}}};

  TwoModels() { std::filesystem::current_path("in"); }

  static Printed runUnder(const std::string& settings, const std::string& commandLine) {
    writeFile("specimen.toml", settings);
    return run(commandLine);
  }
  static void checkRefusal(const Printed& answer, const std::string& message) {
    CHECK(answer.code == 2);
    CHECK_MESSAGE(mentions(answer.err, message), answer.err);
  }
};

TEST_CASE_FIXTURE(TwoModels, "specimen.toml may use any spelling of TOML") {
  for (const std::string spelling :
       {R"(state = "caf\u00e9#1.soil")", "state = '''\ncafé#1.soil'''", "eval.state = 'café#1.soil'",
        "eval = {'state' = 'café#1.soil'}", "[ \"eval\" ] # queries\nstate = [\n  'café#1.soil', # one\n]",
        "state = 'café#1.soil'\ntimeout = 1_000.5\nseed = 0x10"}) {
    INFO(spelling);
    CHECK(runUnder("json = true\n" + spelling, "eval shop.use --expr Item.allInstances->size()").json()["value"] ==
          "1");
  }
}

TEST_CASE_FIXTURE(TwoModels, "what is not TOML, or no option's value, is refused at its place") {
  const std::pair<std::string, std::string> faults[] = {
      {"seed = 1\nout = \"open", "specimen.toml:2:12: error: this is not TOML"},
      {"seed = 1\nseed = 2", "specimen.toml:2:8: error: this is not TOML"},
      {"find = {out = 'é', sede = 1}", "specimen.toml:1:20: error: `find` has no option 'sede'"},
      {"out = 2020-01-01", "specimen.toml:1:7: error: an option takes a string"},
      {"[find.deep]\nseed = 1", "specimen.toml:1:1: error: an option takes a string"},
      {R"(out = "a\u0000b")", "specimen.toml:1:7: error: an option cannot hold"},
      {"seed = [1, 2]", "specimen.toml:1:1: error:"},
      {std::string(300'000, '#'), "larger than the limit of 256 KiB"}};
  for (const auto& [settings, message] : faults) checkRefusal(runUnder(settings, "find shop.use"), message);
}

TEST_CASE_FIXTURE(TwoModels, "a file that nobody named writes only within its folder") {
  std::filesystem::create_directory_symlink("..", "up");
  std::filesystem::create_symlink("../made.html", "dangling.html");
  const std::pair<std::string, std::string> uses[] = {{"out", "find shop.use"},
                                                      {"report", "check shop.use"},
                                                      {"junit", "test shop.use shop-tests"},
                                                      {"history", "mutate shop.use --tests shop-tests"},
                                                      {"report-json", "mutate shop.use --tests shop-tests"},
                                                      {"tests", "mutate shop.use --strengthen"},
                                                      {"tests", "test shop.use --update"}};
  for (const auto& [key, command] : uses) {
    for (const char* path : {"../made.html", "up/made.html", "dangling.html"})
      checkRefusal(runUnder(key + " = '" + path + "'", command), "leads out of the folder");
  }
  CHECK_FALSE(std::filesystem::exists("../made.html"));
  CHECK(runUnder("out = '../made'", "find shop.use --config specimen.toml").code == 0);
  CHECK(runUnder("tests = '../made'", "test shop.use").code == 0);
}

TEST_CASE_FIXTURE(TwoModels, "a run on another model writes none of the files of the model in specimen.toml") {
  for (const std::string model : {"model = 'shop.use'\n", "check.model = 'shop.use'\n"}) {
    writeFile("specimen.toml",
              model + "out = 'o'\njunit = 'j'\nhistory = 'h'\nreport-json = 'r'\ntests = 'shop-tests'");
    const Files before = filesIn(".");
    CHECK(mentions(run("find zoo.use").err, "does without its --out"));
    CHECK(run("test zoo.use zoo-tests").code == 0);
    CHECK(run("mutate zoo.use --tests zoo-tests --min-score 0").code == 0);
    checkRefusal(run("mutate zoo.use --strengthen"), "needs --tests");
    checkRefusal(run("test zoo.use --update"), "needs a DIR");
    CHECK(filesIn(".") == before);
    CHECK_FALSE(std::filesystem::exists("o"));
    CHECK(run("test ./shop.use").code == 0);
    CHECK(std::filesystem::remove("j"));
  }
}

TEST_CASE_FIXTURE(TwoModels, "the folder of a specimen.toml without a model stays with the model that has filled it") {
  REQUIRE(runUnder("out = 'o'", "find shop.use").code == 0);
  checkRefusal(run("find zoo.use"), "holds results for the model Shop");
  CHECK(run("find shop.use").code == 0);
  CHECK(run("find zoo.use --out o").code == 0);
}

}  // namespace
}  // namespace specimen
