#include "run.hpp"

namespace specimen {
namespace {

const Files gateFiles = {{"gate.net", R"(net Gate
type Weight = Integer inv: self >= 1
token Car attributes weight : Weight end
place outside, inside : Car
globals load : Integer init = 0
transition enter
  in c from outside
  out c to inside
  pre Bears: load + c.weight <= 3
  begin load := load + c.weight end
  post Rose: load > load@pre
end
transition leave
  in c from inside
  out c to outside
  begin load := load - c.weight end
end
constraints inv Summed: load = inside.weight->sum()
marking a in outside (weight = 1) end
)"},
                         {"suite/enter.trace", R"(specimen trace 1
start
  load = 0
  a in outside (weight = 1)

fire enter(c = a)
  load = 1
  a in inside
)"}};

/// Of the first mutant of the site that has this edit.
std::string fateOfEdit(const Printed& answer, const std::string& site, const std::string& previous,
                       const std::string& replacement) {
  const nlohmann::json json = answer.json();
  for (const nlohmann::json& mutant : json["mutants"]) {
    if (mutant["constraint"] == site && mutant["previous"] == previous && mutant["new"] == replacement)
      return mutant["status"];
  }
  return "no such mutant";
}

TEST_CASE("mutate: traces kill the mutants of a net, and one step decides the others") {
  const Scratch scratch(gateFiles);
  const Printed answer = run("mutate gate.net --tests suite --scope 2 --json");
  REQUIRE(answer.code == 1);
  CHECK(answer.json()["counts"]["undecided"] == 0);
  CHECK(fateOfEdit(answer, "enter", "+", "-") == "killed");
  CHECK(fateOfEdit(answer, "enter", "load := load + c.weight", "") == "killed");
  CHECK(fateOfEdit(answer, "enter::c to inside", "inside", "outside") == "killed");
  CHECK(fateOfEdit(answer, "enter::Bears", "<=", "<") == "survived");
  CHECK(fateOfEdit(answer, "leave", "-", "+") == "survived");
  CHECK(fateOfEdit(answer, "leave::c to outside", "out c to outside", "") == "survived");
  CHECK(fateOfEdit(answer, "Car::weight_Weight", ">=", "=") == "survived");
  // Weights are positive, so these hold in every step from a valid state.
  CHECK(fateOfEdit(answer, "enter::Rose", ">", "<>") == "equivalent");
  CHECK(fateOfEdit(answer, "leave", "c.weight", "c.weight.abs()") == "equivalent");
}

TEST_CASE("mutate: without bounds, a mutant of a step is equivalent only by a proof") {
  Files files = gateFiles;
  std::string& net = files["gate.net"];
  net.insert(net.find("  begin load := load -"), "  pre Calm: outside->size() < 9\n");
  const Scratch scratch(files);
  const Printed answer = run("mutate gate.net --tests suite --operators ROR,ABS --json");
  CHECK(fateOfEdit(answer, "enter::Rose", ">", "<>") == "equivalent");
  CHECK(fateOfEdit(answer, "leave", "c.weight", "c.weight.abs()") == "equivalent");
  CHECK(fateOfEdit(answer, "leave::Calm", "<", "<=") == "survived");
  const nlohmann::json json = answer.json();
  for (const nlohmann::json& mutant : json["mutants"]) CHECK(mutant["forAnyNumber"] != false);
}

TEST_CASE("mutate: --strengthen adds traces that kill all survivors of a net") {
  const Scratch scratch(gateFiles);
  const std::string command = "mutate gate.net --tests suite --scope 2 --operators ROR,behaviour --history h.db --json";
  const Printed strengthened = run(command + " --strengthen");
  REQUIRE(strengthened.code == 0);
  CHECK(strengthened.json()["scoreBefore"] < 1);
  CHECK(strengthened.json()["added"][0] == "added1.trace");
  CHECK(run("test gate.net suite").code == 0);
  const Printed again = run(command);
  CHECK(again.json()["score"] == 1);
  CHECK(mentions(again.err, "earlier results served"));

  const std::string id = again.json()["mutants"][0]["id"];
  const Printed shown = run("mutate gate.net --show " + id);
  CHECK(mentions(shown.out, "net Gate"));
  CHECK(shown.out != gateFiles.at("gate.net"));
}

TEST_CASE("mutate: a trace that fails on the original stops the run") {
  Files files = gateFiles;
  files["suite/wrong.trace"] = "specimen trace 1\nfire enter(c = a)\n  load = 2\n  a in inside\n";
  const Scratch scratch(files);
  const Printed answer = run("mutate gate.net --tests suite");
  CHECK(answer.code == 2);
  CHECK(mentions(answer.err, "wrong.trace fails on the original"));
}

TEST_CASE("mutate: contracts and bodies of a class model, with traces") {
  const Scratch scratch({{"tank.use", R"(model Tank
class Tank
attributes level : Integer
operations
  fill(amount : Integer) begin self.level := self.level + amount end
  pre some: amount > 0
  post rose: level >= level@pre + amount
  drain()
  pre wet: level > 0
  post dry: level = 0
end
)"},
                         {"suite/fill.trace", R"(specimen trace 1
start
  !new Tank('t')
  !t.level := 0

fire t.fill(amount = 2)
  !t.level := 2
)"}});
  const std::string command = "mutate tank.use --tests suite --scope 1 --operators ROR,AOR --json";
  const Printed answer = run(command);
  CHECK(fateOfEdit(answer, "Tank::fill", "+", "-") == "killed");
  CHECK(fateOfEdit(answer, "Tank::fill::some", ">", ">=") == "survived");
  CHECK(fateOfEdit(answer, "Tank::fill::rose", ">=", "=") == "equivalent");
  CHECK(fateOfEdit(answer, "Tank::drain::wet", ">", ">=") == "survived");
  const Printed strengthened = run(command + " --strengthen");
  CHECK(strengthened.code == 0);
  CHECK(fateOfEdit(strengthened, "Tank::drain::dry", "=", "<=") == "killed");
  CHECK(run("test tank.use suite").code == 0);
}

}  // namespace
}  // namespace specimen
