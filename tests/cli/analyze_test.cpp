#include "run.hpp"

namespace specimen {
namespace {

using Json = nlohmann::json;

const Files analyzedFiles = {
    {"club.use", R"(model Club
class Member attributes age : Integer end
association Care between Member[0..1] role carer Member[*] role wards end
constraints context Member
inv adult: age >= 18
inv born: age >= 0
inv minor: age < 10 implies carer <> null
inv older: carer.age >= age
)"},
    {"club.ct", "[child] Member.allInstances->exists(age < 10)\n"},
    {"ghost.use", "model M class A end class Ghost end constraints context Ghost inv none: false"},
    {"review.use", R"(model Review class Paper end class Person end
association Writes between Person[1..2] role authors Paper[1] role own end
association Reads between Person[3] role readers Paper[1] role other end
)"},
    {"review.properties",
     "Paper_min = 1\nPaper_max = 500\nPerson_min = 0\nPerson_max = 1500\n"
     "Writes_min = 0\nWrites_max = -1\nReads_min = 0\nReads_max = -1\n"},
};

std::string findingsOf(const Json& json) {
  std::string text;
  for (const Json& finding : json["findings"])
    text += finding["kind"].get<std::string>() + " " + finding["name"].get<std::string>() + "; ";
  return text;
}

TEST_CASE("analyze: only a contradiction or something dead gives 1") {
  const Scratch scratch(analyzedFiles);
  const Printed idle = run("analyze club.use --json");
  CHECK(idle.code == 0);
  CHECK(findingsOf(idle.json()) == "undefined Member::older; vacuous Member::minor; redundant Member::born; ");
  CHECK(idle.json()["findings"][1]["parts"][0] == Json{{"text", "age < 10"}, {"location", "club.use:7:12"}});
  CHECK(idle.json()["conflicts"].empty());

  const Printed dead = run("analyze ghost.use");
  CHECK(dead.code == 1);
  CHECK(mentions(dead.out, "ghost.use:1:27: dead class Ghost: it can have no objects (for any number of objects)"));
  CHECK(dead.out.ends_with("\n1 dead class, 1 vacuous invariant.\n"));
}

TEST_CASE("analyze: counting blames the multiplicities and one min, for any number of objects") {
  const Scratch scratch(analyzedFiles);
  const Printed answer = run("analyze review.use --bounds review.properties --json");
  CHECK(answer.code == 1);
  const Json json = answer.json();
  CHECK(findingsOf(json) == "contradiction Writes::authors, Writes::own, Reads::readers, Reads::other, Paper_min; ");
  CHECK(json["findings"][0]["forAnyNumber"] == true);
  CHECK(json["conflicts"] == json["findings"][0]["conflicts"]);
  CHECK(json["conflictsAreAll"] == true);
  CHECK(json["repairs"].size() == 5);
}

TEST_CASE("analyze --implies gives the reason or a counterexample") {
  const Scratch scratch(analyzedFiles);
  const Printed answer =
      run("analyze club.use --json --implies Member.allInstances->forAll(age>3) "
          "--implies Member.allInstances->forAll(a,b|a.age=b.age)");
  CHECK(answer.code == 0);
  const Json implications = answer.json()["implications"];
  CHECK(implications[0]["follows"] == true);
  CHECK(implications[0]["conflicts"][0][0]["name"] == "Member::adult");
  CHECK(implications[1]["follows"] == false);

  Files withExample = analyzedFiles;
  withExample["example.soil"] = implications[1]["counterexample"];
  const Scratch replay(withExample);
  CHECK(run("check club.use --state example.soil").code == 0);
  CHECK(run("eval club.use --state example.soil --expr Member.allInstances.age->asSet()->size()").out ==
        "2 : Integer\n");

  const Printed wrong = run("analyze club.use --implies 1+1");
  CHECK(wrong.code == 2);
  CHECK(mentions(wrong.err, "--implies:1:1: error: a property must be of type Boolean, not Integer"));
}

TEST_CASE("analyze claims nothing when it is stopped") {
  const Scratch scratch(analyzedFiles);
  const Printed answer = run("analyze club.use --json", true);
  CHECK(answer.code == 3);
  CHECK(answer.json()["status"] == "unknown");
  CHECK(answer.json()["findings"].empty());
  CHECK(answer.json()["conflictsAreAll"] == false);
}

TEST_CASE("classify --explain gives the conflict of a class that cannot occur") {
  const Scratch scratch(analyzedFiles);
  CHECK(run("classify club.use --terms club.ct --json").json()["reasons"].empty());
  const Printed answer = run("classify club.use --terms club.ct --explain");
  CHECK(answer.code == 0);
  CHECK(mentions(answer.out,
                 "child = true is impossible for any number of objects, because of:\n  invariant Member::adult\n"));
}

}  // namespace
}  // namespace specimen
