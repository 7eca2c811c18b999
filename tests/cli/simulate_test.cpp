#include <fmt/core.h>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

/// A folder with both examples, and no configuration.
struct Behaviours {
  Scratch scratch{{{"b.net", readFile(projectPath("models/load-balancer/balancer.net"))},
                   {"l.use", readFile(projectPath("models/library/library.use"))},
                   {"l.soil", readFile(projectPath("models/library/opening.soil"))}}};

  static Printed balance(const std::string& commands) { return runWithInput("simulate b.net", commands); }
  static Printed lend(const std::string& commands) { return runWithInput("simulate l.use --state l.soil", commands); }

  static void replace(const char* file, std::string_view old, std::string_view text) {
    std::string content = readFile(file);
    REQUIRE(mentions(content, old));
    writeFile(file, content.replace(content.find(old), old.size(), text));
  }

  static void expect(const Printed& answer, int code, std::string_view part) {
    INFO(answer.out, answer.err, "\nshould have: ", part);
    CHECK(answer.code == code);
    CHECK(mentions(answer.out + answer.err, part));
  }
};

TEST_CASE_FIXTURE(Behaviours, "the simulator fills in arguments, answers queries, and takes steps back") {
  const Printed answer =
      runWithInput("simulate b.net --json",
                   "fire arrive(3)\r\n\r\n-- a comment\r\n\tfire dispatch(s = s3)\r\n? s3.load\r\nundo\r\n?waiting\r\n"
                   "reset\r? waiting\rfire arrive(size = 1 + 1)\r\nfire dispatch\r\nquit\r\nnonsense");
  REQUIRE(answer.code == 0);
  CHECK(answer.json()["answers"] == nlohmann::json{"3", "Set{Request1}", "Set{}"});
  CHECK(answer.json()["steps"].size() == 2);
  CHECK(answer.json()["steps"][1]["call"] == "dispatch(r = Request1, s = s1)");
  CHECK(answer.json()["fireable"] == nlohmann::json{"arrive", "finish", "stop"});
  expect(balance("fire arrive(3)\nfireable dispatch"), 0,
         "  dispatch(r = Request1, s = s2)\n  dispatch(r = Request1, s = s3)\n");
}

TEST_CASE_FIXTURE(Behaviours,
                  "a violation is named and explained, and the simulation goes on from the state before it") {
  replace("b.net", "backlog := backlog + size", "backlog := size + 1");
  const Printed answer = balance("fire arrive(2)\n? Sequence{backlog, waiting->size()}");
  expect(answer, 1, "the invariant LoadBalancer::BacklogIsRight does not hold");
  expect(answer, 1, "backlog is 3");
  expect(answer, 1, "Sequence{0,0}");
  CHECK_FALSE(mentions(answer.out, "= net"));
}

TEST_CASE_FIXTURE(Behaviours, "a simulation starts from any valid state, and from no other") {
  writeFile("busy.soil", "served = 7\nonly in up (capacity = 9, load = 1)\njob in running (size = 1, server = only)");
  expect(runWithInput("simulate b.net --state busy.soil", "fire finish"), 0, "served = 8");
  replace("busy.soil", "size = 1", "size = 4");
  const Printed invalid = runWithInput("simulate b.net --state busy.soil", "fire finish");
  expect(invalid, 1, "the type constraint Request::size_Size does not hold for job");
  CHECK_FALSE(mentions(invalid.out, "Step 1"));
  expect(balance("! s4 in down (capacity = 1)\nfire restart\n? up->size()"), 0, "\n4\n");
  expect(balance("! s1 in up (load = 1)\nfire arrive(1)\ntrace"), 1, "No step was taken.");
  expect(balance("fire arrive(9)\n! served := 9\n? served"), 1, "\n9\n");
  CHECK(runWithInput("simulate b.net --json", "fire arrive(9)\n! served = 9").json()["steps"].size() == 1);
  expect(balance("fire arrive(1)\n! s1 in down\nundo\ntrace"), 0, "1  arrive(size = 1)");
}

TEST_CASE_FIXTURE(Behaviours, "a faulty command ends a script, and is placed on its line") {
  expect(balance("state\n\nfire arive"), 2, "input:3:6: error: unknown transition 'arive'");
  expect(balance("fier arrive"), 2, "did you mean 'fire'?");
  expect(balance("arrive(1)"), 2, "'fire' takes a step");
  expect(balance("fire"), 2, "'fire' needs CALL");
  expect(balance("fire arrive(1, 2)"), 2, "'arrive' takes 1 argument, not 2");
  expect(balance("fire arrive(sise = 1)"), 2, "did you mean 'size'?");
  expect(balance("fire arrive('x')"), 2, "size must be of type Integer, not String");
  expect(balance("fire finish"), 2, "no arguments let this fire now");
  expect(balance("undo"), 2, "there is nothing to undo");
  expect(balance("reset now"), 2, "'reset' takes nothing more");
  expect(lend("fire remind"), 2, "more than one object has the operation 'remind'");
}

TEST_CASE_FIXTURE(Behaviours, "saving and drawing replace only what Specimen wrote") {
  writeFile("mine.trace", "notes");
  expect(balance("save mine"), 2, "will not replace");
  REQUIRE(balance("save edited -- a note").code == 0);
  replace("edited.trace", "start", "-- Mine.\nstart");
  expect(balance("save edited"), 2, "it was changed since");
  expect(lend("save l.soil"), 2, "will not replace");
  CHECK(readFile("mine.trace") == "notes");
  expect(balance("save \"a b\"\nfire arrive(1)\nsave a b.trace\ndraw now.dot"), 0, "Saved 1 step in a b.trace.");
  CHECK(mentions(readFile("now.dot"), "Request1"));
  runWithInput("simulate b.net --report page.html", "fire arrive(1)\nfire arrive(9)");
  CHECK(mentions(readFile("page.html"), "2 steps: 1 refused, 0 violations."));
}

TEST_CASE_FIXTURE(Behaviours, "a saved state keeps the states of machines") {
  REQUIRE(lend("fire dune1.lend(ada)\nfire dune1.remind\nsave late.soil").code == 0);
  expect(run("eval l.use --state late.soil --expr dune1.oclInState(overdue)"), 0, "true");
  replace("late.soil", "Life::overdue", "Life::overdu");
  expect(run("check l.use --state late.soil"), 2, "did you mean 'overdue'?");
}

TEST_CASE_FIXTURE(Behaviours, "the other commands speak of a net's tokens and markings") {
  expect(run("check b.net"), 0, "4 places, 5 transitions, 5 invariants");
  expect(run("eval b.net --expr up.capacity->sum()"), 0, "9 : Integer");
  writeFile("found.soil", run("find b.net --scope 2").out);
  expect(run("check b.net --state found.soil"), 0, "in a marking of 2 tokens");
  writeFile("part.soil", "a in up (capacity = 3, load = 2)  r in running (size = 2)");
  expect(run("complete b.net --state part.soil"), 0, "r in running (size = 2, server = a)");
  CHECK(run("check b.net --state part.soil --json").json()["violations"][0]["objects"].empty());
  expect(run("validate b.net --source Server --target Request"), 2, "not a net");
}

TEST_CASE_FIXTURE(Behaviours, "a replay shows the first difference of each kind") {
  balance("fire arrive(2)\nfire arrive(4)\nfire dispatch(Request1, s2)\nfire stop(s1)\nfire finish\nsave t/a");
  expect(run("test b.net t"), 0, "transitions: 4 of 5\n    never restart");
  const std::string right = readFile("b.net");
  const std::array<const char*, 3> faults[] = {
      {"self <= 3", "self <= 4", "step 2: arrive should violate argument type arrive::size_Size, but fires"},
      {"up->size() > 1", "up->size() > 3", "step 1: stop should be fireable, but is not"},
      {"up->size() > 1", "up->size() > 1 and s.capacity > 2",
       "step 4: stop is refused: the precondition stop::NotTheLast"},
      {"out s to down", "out s to up", "step 4: s1 should be in down, but is in up"},
      {"r.size := size;", "r.size := size; served := 5;", "step 1: served should be 0, but is 5"},
      {"s.load + r.size", "s.load + 1", "step 3: dispatch is a violation: the invariant LoadBalancer::LoadsAreRight"},
      {"in s from down\n  out s to up", "", "step 1: restart should not be fireable, but is"},
      {"place up, down", "constraints inv: served > 0 place up, down",
       "at the start: the invariant LoadBalancer::inv1"},
      {"arrive(size : Size)", "arrive(size : Size, b : Boolean)", "step 1: the argument 'b' is missing"}};
  for (const auto& [old, text, message] : faults) {
    replace("b.net", old, text);
    expect(run("test b.net t"), 1, message);
    writeFile("b.net", right);
  }
}

TEST_CASE_FIXTURE(Behaviours,
                  "--update renews expectations, keeps comments, and names a step that can no longer fire") {
  std::filesystem::create_directory("t");
  writeFile("t/a.trace",
            "specimen trace 1\n-- Why.\nstart\n  a in up (capacity = 3)\n-- The big one.\nfire arrive(3)\nfire "
            "dispatch(Request1, a) -- It fits.\n");
  expect(run("test b.net t"), 1, "step 1: Request1 should be absent, but is in waiting");
  expect(run("test b.net t --update"), 0, "1 updated");
  const std::string renewed = readFile("t/a.trace");
  CHECK(mentions(renewed, "-- It fits.\nfireable arrive, dispatch\n"));
  CHECK(renewed.starts_with("specimen trace 1\n-- Why.\n"));
  CHECK(mentions(renewed, "-- The big one.\nfireable arrive\nfire arrive(size = 3)\n  backlog = 3\n"));
  expect(run("test b.net t"), 0, "1 passed");

  replace("b.net", "r.size <= s.room()", "r.size < s.room()");
  const Printed stuck = run("test b.net t --update --json --junit junit.xml");
  CHECK(stuck.code == 1);
  const nlohmann::json change = stuck.json()["cases"][0]["changes"].back();
  CHECK(change["step"] == 2);
  CHECK(change["actual"] == "precondition dispatch::Fits");
  CHECK(mentions(readFile("junit.xml"), "step 2: it can no longer fire"));
  CHECK(readFile("t/a.trace") == renewed);
}

TEST_CASE_FIXTURE(Behaviours, "a recorded effect of a contract passes while the contract allows it") {
  REQUIRE(lend("fire dune1.lend(ada)\nfire dune1.remind\nfire ada.pay(1)\nfire dune.acquire\nsave t/a").code == 0);
  replace("l.use", "fine = fine@pre - amount", "fine < fine@pre");
  expect(run("test l.use t"), 0, "1 passed");
  replace("l.use", "fine < fine@pre", "fine = 0");
  expect(run("test l.use t"), 1, "step 3: ada.pay is a violation: the postcondition Member::pay::IsPaid");
  expect(run("test l.use t --update"), 0, "1 updated");
  CHECK(mentions(readFile("t/a.trace"), "returns 0\n  !ada.fine := 0\n"));
  expect(run("test l.use t"), 0, "1 passed");
}

TEST_CASE_FIXTURE(Behaviours, "what the solver does not find is undecided, and fails no replay") {
  writeFile("p.net", "net P transition t(x : Set(Integer)) pre: x->sum() = 210 and x->forAll(i | i <= 20) end");
  expect(runWithInput("simulate p.net", "fireable t"), 0, "t: undecided: an argument may be a larger collection");
  expect(runWithInput("simulate p.net", "fire t"), 3, "undecided");
  REQUIRE(runWithInput("simulate p.net", "fire t(Set{1..20})\nsave t/a").code == 0);
  CHECK(mentions(readFile("t/a.trace"), "fireable t\nfire t("));
  CHECK(readFile("t/a.trace").ends_with("fireable t?\n"));
  expect(run("test p.net t"), 0, "1 passed");
}

TEST_CASE_FIXTURE(Behaviours, "arguments are solved at any magnitude") {
  writeFile("p.net",
            "net P transition t(x : Integer) pre: x.mod(1000003) = 1000002 and x div 1000003 = 1000001 * 999 end");
  expect(runWithInput("simulate p.net", "fire t"), 0, "Step 1: t(x = 999003997002999)");
}

TEST_CASE_FIXTURE(Behaviours,
                  "a contract that no state meets is a violation, and one that may need more is undecided") {
  const std::string steps = "fire dune1.lend(ada)\nfire dune1.remind\nfire ada.pay(1)";
  replace("l.use", "fine = fine@pre - amount", "fine = 1 and fine = 2");
  expect(lend(steps), 1, "no next state meets all postconditions");
  replace("l.use", "copies = copies@pre->including(result)", "copies->size() = 30");
  expect(lend("fire dune.acquire"), 3, "more than 16 new objects of a class; --scope sets a limit");
  expect(runWithInput("simulate l.use --state l.soil --scope 3", "fire dune.acquire"), 1,
         "no next state within the bounds");
}

TEST_CASE_FIXTURE(Behaviours, "Ecore operations can be fired and replayed, though overloaded or oddly named") {
  const std::string parameter =
      R"(<eParameters name="in" eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//)";
  writeFile("o.ecore", R"(<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
      xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="o" nsURI="urn:o"><eClassifiers xsi:type="ecore:EClass" name="A">
      <eOperations name="set-to">)" +
                           parameter + R"(EInt"/></eOperations><eOperations name="set-to">)" + parameter +
                           R"(EString"/></eOperations><eOperations name="let"/></eClassifiers></ecore:EPackage>)");
  expect(runWithInput("simulate o.ecore",
                      "!create a : A\nfire a._'set-to'('x')\nfire a._'set-to'(2)\nfire a._'let'\nsave t/a"),
         0, "Saved 3 steps");
  CHECK(mentions(readFile("t/a.trace"), "fireable a.let, a.set-to\nfire a._'set-to'(_'in' = 2)\n"));
  expect(run("test o.ecore t"), 0, "operations: 3 of 3");
}

TEST_CASE_FIXTURE(Behaviours, "coverage counts transitions, pairs across refusals, and both values of each condition") {
  balance(
      "fire arrive(1)\nfire arrive(0)\nfire arrive(1)\nfire stop(s1)\nsave t/a\nreset\nfire stop(s1)\nfire "
      "restart\nsave t/b");
  const nlohmann::json coverage = run("test b.net t --json").json()["coverage"];
  CHECK(coverage["transitions"]["missing"] == nlohmann::json{"dispatch", "finish"});
  CHECK(coverage["pairs"]["covered"] == 3);
  CHECK(coverage["pairs"]["total"] == 25);
  CHECK(coverage["conditions"]["covered"] == 6);
  CHECK(coverage["conditions"]["missing"][0] == "false in arrive::size_Size: self <= 3");
}

TEST_CASE_FIXTURE(Behaviours, "a long trace replays, and a wrong value near its end is found") {
  std::string commands = "fire arrive(1)\nfire dispatch\n";
  for (int round = 0; round < 40; ++round) commands += "fire arrive(2)\nfire dispatch\nfire finish\n";
  REQUIRE(balance(commands + "save t/long").code == 0);
  expect(run("test b.net t"), 0, "1 passed");
  replace("t/long.trace", "served = 39", "served = 38");
  expect(run("test b.net t"), 1, "step 119: served should be 38, but is 39");
}

TEST_CASE("the traces in testcases/ are current; scripts/update-testcases renews them") {
  for (const char* name : {"load-balancer", "library"}) {
    const Printed answer =
        runArguments({"test", "--json", "--config", projectPath(fmt::format("models/{}/specimen.toml", name))});
    INFO(answer.out, answer.err);
    REQUIRE(answer.code == 0);
    CHECK(answer.json()["coverage"]["transitions"]["missing"].empty());
  }
}

}  // namespace
}  // namespace specimen
