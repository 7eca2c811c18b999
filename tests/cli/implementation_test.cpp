#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/system/command_line.hpp"
#include "base/system/files.hpp"
#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

using Words = std::vector<std::string>;

/// Each item becomes a good of the same weight. `trace` is what relates them, beside the rule.
Files depot(const std::string& rule, const std::string& trace = "") {
  return {{"depot.use", fmt::format(R"(model Depot
class Item attributes weight : Integer end
class Good attributes weight : Integer end
class Rules end
{}
constraints
context Item inv light: weight >= 1 and weight <= 9
context Good inv positive: weight > 0
context Rules inv rule: {})",
                                    trace, rule)},
          {"specimen.toml", "model = 'depot.use'\nsource = 'Item'\ntarget = 'Good'\ntests = 'cases'\n"},
          {"cases/one.soil", "!new Item('a')\n!a.weight := 1\n"},
          {"cases/four.soil",
           "!new Item('a')\n!new Item('b')\n!new Item('c')\n!new Item('d')\n"
           "!a.weight := 2\n!b.weight := 3\n!c.weight := 7\n!d.weight := 4\n"},
          // It names and orders the goods in a way of its own. Its argument edits the list of weights.
          {"copy.sh",
           "sed -n 's/.*:= //p' \"$2\" | sort -r | sed \"$1\" |\n"
           "  awk '{ print \"!new Good(\\047g\" NR \"\\047)\\n!g\" NR \".weight := \" $0 }' > \"$3\"\n"}};
}

const std::string sameWeights = "Good.allInstances.weight = Item.allInstances.weight";

Printed runWith(const std::string& command, Words more = {"--json"}) {
  more.insert(more.begin(), {"validate", "--run", command});
  return runArguments(more);
}

Printed runCopy(const std::string& edit, const Words& more = {"--json"}) {
  return runWith(fmt::format("sh copy.sh '{}' {{source}} {{target}}", edit), more);
}

/// The only fault.
nlohmann::json faultOf(const Printed& answer) {
  INFO(answer.out, answer.err);
  REQUIRE(answer.code == 1);
  const nlohmann::json report = answer.json();
  std::vector<nlohmann::json> faults;
  std::ranges::copy_if(report["findings"], std::back_inserter(faults),
                       [](const auto& each) { return each["fault"] == true; });
  REQUIRE(faults.size() == 1);
  return faults.front();
}

nlohmann::json outputOf(const Printed& answer, const std::string& name) {
  const nlohmann::json report = answer.json();
  for (const nlohmann::json& each : report["cases"]) {
    if (each["name"] == name) return each["output"];
  }
  return "no such case";
}

TEST_CASE("a command is split into words as a shell would, and nothing is expanded") {
  CHECK(wordsOfCommand(" a\t'b  c'd \"e \\\" \\f\" g\\ h '' $HOME * \\\n i", "--run") ==
        Words{"a", "b  cd", "e \" \\f", "g h", "", "$HOME", "*", "i"});
  CHECK_THROWS_AS(wordsOfCommand("a 'b", "--run"), InputError);
}

TEST_CASE("validate --run: a wrong output is shrunk, explained and kept") {
  const Scratch scratch(depot(sameWeights));
  CHECK(runCopy("").code == 0);
  const Printed answer = runCopy("s/7/8/", {"--json", "--out", "suite"});
  const nlohmann::json fault = faultOf(answer);
  CHECK(outputOf(answer, "one.soil") == "right");
  CHECK(fault["kind"] == "wrong-output");
  CHECK(fault["shrunkFrom"] == "four.soil");
  CHECK(fault["objects"] == 1);
  CHECK(fault["violations"][0]["name"] == "Rules::rule");
  CHECK(fault["changes"] == Words{"g1.weight is 7, not 8"});
  const Files kept = filesIn("suite");
  CHECK(mentions(kept.at("case3-source.soil"), "!c.weight := 7"));
  CHECK(kept.at("case3-wrong.soil") == "!new Good('g1')\n!g1.weight := 8\n");
  CHECK(kept.at("case3-right.soil") == "!new Good('g1')\n!g1.weight := 7\n");
  CHECK(run("test suite --json").json()["passed"] == 6);
  CHECK(runCopy("", {"--out", "suite"}).code == 0);
  CHECK_FALSE(filesIn("suite").contains("case3-wrong.soil"));

  CHECK(faultOf(runCopy("/7/d"))["changes"] == Words{"there is also the Good good1 with weight = 7"});
  CHECK(faultOf(runCopy("s/7/0/"))["violations"][0]["objects"] == Words{"g1"});
  CHECK(mentions(runCopy("/7/p", {}).out, "In the nearest right target\n    there is no Good g"));
}

TEST_CASE("validate --run: an output is right if some correspondence makes it so") {
  const std::string pairs = "Item.allInstances->forAll(image.weight = weight)";
  const std::vector<std::pair<std::string, std::string>> traces{
      {pairs, "association Trace between Item[1] role origin Good[1] role image end"},
      {"Item.allInstances->forAll(trace.good.weight = weight)",
       "class Trace end association From between Trace[1] Item[1] end association To between Trace[1] Good[1] end"},
      {"Item.allInstances->forAll(image.weight = weight and trace.note = weight * 2)",
       "associationclass Trace between Item[1] role origin Good[1] role image attributes note : Integer end"}};
  for (const auto& each : traces) {
    INFO(each.second);
    // A good may be heavier by 50, so the output need not be the target that was found first.
    std::string rule = each.first;
    rule.replace(rule.find(".weight = weight"), 16, ".weight.mod(50) = weight");
    const Scratch scratch(depot(rule, each.second));
    CHECK(outputOf(runCopy("s/7/57/"), "four.soil") == "right");
    CHECK(outputOf(runCopy("s/7/58/"), "four.soil") == "wrong");
    CHECK(outputOf(runCopy("/7/d"), "four.soil") == "wrong");
    CHECK(outputOf(runCopy("/7/p"), "four.soil") == "wrong");
  }
}

TEST_CASE("validate --run: with traces, only the objects at fault are blamed") {
  const Scratch scratch(depot("true\ncontext Trace inv same: good.weight = item.weight",
                              "class Trace end association From between Trace[1] Item[1] end "
                              "association To between Trace[1] Good[1] end"));
  // Only the fourth line is spoilt, so the source cannot shrink.
  const nlohmann::json changed = faultOf(runCopy("4s/.*/9/"));
  CHECK(changed["changes"] == Words{"g4.weight is 2, not 9"});
  REQUIRE(changed["violations"].size() == 1);
  CHECK(changed["violations"][0]["objects"].size() == 1);
  const nlohmann::json lost = faultOf(runCopy("4d"));
  REQUIRE(lost["violations"].size() == 1);
  CHECK(lost["violations"][0]["name"] == "From::trace");
  CHECK(lost["violations"][0]["objects"] == Words{"a"});
}

TEST_CASE("validate --run: an output may reuse the source's names, hold the source, or link to it") {
  Files inputs = depot("Item.allInstances->forAll(image.weight = weight)",
                       "association Trace between Item[1] role origin Good[1] role image end");
  inputs.erase("cases/four.soil");
  const std::string good = "!new Good('g')\r\n!g.weight := 1\r\n";
  inputs["namesake"] = "!new Good('a')\n!a.weight := 1";
  inputs["linked"] = good + "!insert (a, g) into Trace";
  inputs["both"] = inputs["cases/one.soil"] + good;
  const Scratch scratch(inputs);
  for (const std::string name : {"namesake", "linked", "both"})
    CHECK(runWith("sh -c 'cp $0 \"$2\"' " + name + " {source} {target}").code == 0);
}

TEST_CASE("validate --run: neither the order of links nor an unset value is for the solver to mend") {
  Files inputs{{"m.use",
                "model M class S end class List end class Cell attributes n : Integer end\n"
                "association Has between List[1] Cell[2] role cells ordered end\n"
                "association Trace between S[1] List[1] end\n"
                "constraints context List inv rising: cells.n = Sequence{1, 2}"},
               {"specimen.toml", "model = 'm.use'\nsource = 'S'\ntarget = ['List', 'Cell']\nscope = 1\n"}};
  const std::string objects = "!new List('l')\n!new Cell('x')\n!new Cell('y')\n!y.n := 2\n";
  inputs["unset"] = objects + "!insert (l, x) into Has\n!insert (l, y) into Has\n";
  inputs["swapped"] = objects + "!x.n := 1\n!insert (l, y) into Has\n!insert (l, x) into Has\n";
  const Scratch scratch(inputs);
  const auto changesOf = [](const std::string& name) {
    return faultOf(runWith("sh -c 'cp $0 \"$2\"' " + name + " {source} {target}"))["changes"];
  };
  CHECK(changesOf("unset") == Words{"x.n is 1, not null"});
  CHECK(changesOf("swapped") == Words{"Has has the order (l, x) (l, y), not (l, y) (l, x)"});
}

TEST_CASE("validate --run: a Real may be rounded as doubles and floats round, and no further") {
  const Scratch scratch(
      Files{{"m.use",
             "model M class Bill attributes total : Real end class Share attributes part : Real end class Rules end\n"
             "constraints context Rules inv: Share.allInstances.part = Bill.allInstances->collect(total / 3 - 0.1)"},
            {"specimen.toml", "model = 'm.use'\nsource = 'Bill'\ntarget = 'Share'\ntests = 'cases'\n"},
            {"cases/one.soil", ""}});
  const auto answerTo = [](const std::string& total, const std::string& part) {
    writeFile("cases/one.soil", "!new Bill('b')\n!b.total := " + total);
    writeFile("output", "!new Share('s')\n!s.part := " + part);
    return runWith("sh -c 'cp output \"$1\"' {source} {target}");
  };
  for (const std::string part : {"0.5666666666666667", "0.5666666666666665", "0.56666666", "0.5666666626930237"})
    CHECK(answerTo("2", part).code == 0);
  CHECK(answerTo("0.3", "-0.000000000000000013877787807814457").code == 0);
  CHECK(faultOf(answerTo("2", "0.5667"))["changes"] == Words{"s.part is 17/30, not 0.5667"});
  CHECK(answerTo("2", "0.5666666667").code == 1);
  CHECK(answerTo("300000.3", "100000.01").code == 1);
}

TEST_CASE("validate --run: a rounded Real may belong to any of several right targets") {
  const Scratch scratch(
      Files{{"m.use",
             "model M class Bill attributes total : Real end class Share attributes part : Real rest : Real end\n"
             "association Trace between Bill[1] Share[1] end\n"
             "constraints context Share inv thirds: rest = part / 3\n"
             "context Bill inv: share.part = total / 3 or share.part = total / 7 or share.part > total"},
            {"specimen.toml", "model = 'm.use'\nsource = 'Bill'\ntarget = 'Share'\ntests = 'cases'\n"},
            {"cases/one.soil", "!new Bill('b')\n!b.total := 2"}});
  const auto verdictOn = [](const std::string& part, const std::string& rest) {
    writeFile("output", fmt::format("!new Share('s')\n!s.part := {}\n!s.rest := {}", part, rest));
    return outputOf(runWith("sh -c 'cp output \"$1\"' {source} {target}"), "one.soil");
  };
  CHECK(verdictOn("0.6666666666666666", "0.2222222222222222") == "right");
  CHECK(verdictOn("0.2857142857142857", "0.09523809523809523") == "right");
  CHECK(verdictOn("100", "33.333333333333336") == "right");
  CHECK(verdictOn("100", "33.33") == "wrong");
}

TEST_CASE("validate --run: a correspondence may be far larger than that of the smallest target") {
  Files inputs =
      depot("Good.allInstances->size() = 1 and Good.allInstances->forAll(weight = Note.allInstances->size())",
            "class Note end association From between Note[*] Item[1] end association To between Note[*] Good[1] end");
  inputs.erase("cases/four.soil");
  const Scratch scratch(inputs);
  CHECK(outputOf(runCopy("s/1/12/"), "one.soil") == "right");
}

TEST_CASE("validate --run: a shrunk source stays well formed") {
  const Scratch scratch(depot(sameWeights + "\ncontext Item inv notAlone: Item.allInstances->size() <> 1"));
  CHECK(faultOf(runCopy("s/7/8/"))["objects"] == 2);
}

TEST_CASE("validate --run: a command that fails is reported for that case, and the others go on") {
  const Scratch scratch(depot(sameWeights));
  const auto failingOn = [](const std::string& weight, const std::string& action, const Words& more = {"--json"}) {
    return runWith(fmt::format(R"(sh -c 'if grep -q ":= {}" "$1"; then {}; else sh copy.sh "" "$1" "$2"; fi' )"
                               "sh {{source}} {{target}}",
                               weight, action),
                   more);
  };
  const std::vector<std::pair<std::string, std::string>> failures{{"echo oops in $1 >&2; exit 3", "exit-code"},
                                                                  {"kill -KILL $$", "signal"},
                                                                  {"true", "no-output"},
                                                                  {"mkfifo $2", "no-output"},
                                                                  {"echo rubbish > $2", "unreadable"},
                                                                  {"head -c 99 /dev/zero > $2", "unreadable"}};
  for (const auto& each : failures) {
    INFO(each.first);
    for (const std::string weight : {"1", "7"}) {
      const Printed answer = failingOn(weight, each.first);
      CHECK(faultOf(answer)["failure"] == each.second);
      CHECK(faultOf(answer)["objects"] == 1);
      CHECK(outputOf(answer, weight == "1" ? "four.soil" : "one.soil") == "right");
    }
  }
  CHECK(mentions(failingOn("1", failures.front().first, {}).out, "printed:\n    oops in source.soil\n"));
  const Printed hanging = runWith("sh -c 'sleep 9999' {source} {target}", {"--json", "--run-timeout", "0.01"});
  CHECK(faultOf(hanging)["failure"] == "timeout");
  CHECK(faultOf(hanging)["cases"].size() == 2);
}

TEST_CASE("validate --run: what can never work is wrong usage") {
  const Scratch scratch(depot(sameWeights));
  for (const std::string command : {"./missing {source} {target}", "cat {source}", "'cp {source} {target}", " "})
    CHECK(runWith(command).code == 2);
  CHECK(mentions(runWith("copy.sh {source} {target}").err, "write ./copy.sh"));
  CHECK(mentions(runWith("./copy.sh {source} {target}").err, "make it executable"));
  const Printed piped = runWith("true {source} > {target}");
  CHECK(mentions(piped.err, "uses no shell"));
  CHECK(faultOf(piped)["failure"] == "no-output");
}

TEST_CASE("validate --run: only the command line may ask for a program") {
  Files inputs = depot(sameWeights);
  inputs["specimen.toml"] += "run = 'touch ran {source} {target}'\n";
  const Scratch scratch(inputs);
  for (const char* commandLine : {"validate", "validate --config specimen.toml"}) {
    const Printed answer = run(commandLine);
    CHECK(answer.code == 2);
    CHECK(mentions(answer.err, "specimen.toml:5:1: error: only the command line may ask for a program"));
  }
  CHECK(run("check").code == 0);
  CHECK(outputOf(runCopy(""), "four.soil") == "right");
  CHECK_FALSE(std::filesystem::exists("ran"));
}

TEST_CASE("validate --run passes the right families-to-persons, and catches each faulty one on a small source") {
  const Scratch scratch(filesIn(projectPath("models/families-to-persons")));
  CHECK(runWith("python3 convert.py {source} {target}").code == 0);
  CHECK(run("validate --exhaustive").code == 0);
  CHECK(run("validate --scope 2 --exhaustive").code == 0);
  for (const std::string name : {"daughters", "namesakes", "surnames"}) {
    INFO(name);
    const Printed answer = runWith(fmt::format("python3 faulty.py {} {{source}} {{target}}", name));
    CHECK(answer.code == 1);
    const nlohmann::json findings = answer.json()["findings"];
    std::size_t faults = 0;
    for (const nlohmann::json& finding : findings) {
      if (finding["fault"] != true) continue;
      ++faults;
      CHECK(finding["kind"] == "wrong-output");
      CHECK(finding["objects"] <= 5);
    }
    CHECK(faults > 0);
  }
}

}  // namespace
}  // namespace specimen
