#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

struct Example {
  Scratch scratch{filesIn(projectPath("models/bibliography"))};
};

TEST_CASE_FIXTURE(Example, "the suite in testcases/ is current; scripts/update-testcases renews it") {
  CHECK(mentions(run("classify --out suite").out, "8 classes, exhaustive"));
  checkSuiteIsCurrent("bibliography");
}

TEST_CASE_FIXTURE(Example, "revision 1 needs more pages than there are volumes") {
  const Printed tight = run("complete revision1.use --section tight");
  CHECK(tight.code == 1);
  CHECK(mentions(tight.out, "invariant Publishing::paperIsListed"));
  CHECK(run("complete revision1.use --section roomy").code == 0);
}

TEST_CASE_FIXTURE(Example, "revision 2 admits surplus objects") {
  CHECK(run("complete revision2.use --count 2 --json").json()["models"].size() == 2);
}

TEST_CASE_FIXTURE(Example, "revision 3 gives each test case exactly one site") {
  const nlohmann::json suite = run("classify --out suite --json").json();
  REQUIRE(suite["classes"].size() == 8);
  for (const nlohmann::json& source : suite["classes"]) {
    const nlohmann::json sites = run("complete --all --json --state " + source["file"].get<std::string>()).json();
    CHECK(sites["models"].size() == 1);
    CHECK(sites["exhaustive"] == true);
  }
}

TEST_CASE_FIXTURE(Example, "revision 3 needs no bounds file") {
  const Printed answer = run("complete revision3.use --no-config --state two-volumes.soil");
  CHECK(mentions(answer.out, "adds 7 objects (2 Page, 2 Listing, 2 Profile, 1 Publishing)"));
  CHECK(mentions(answer.out, ".displayName := 'Omar Sato'"));
}

}  // namespace
}  // namespace specimen
