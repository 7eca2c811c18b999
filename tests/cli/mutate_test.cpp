#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/system/files.hpp"
#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const std::string shopToMutate = R"(model Shop
class Item
attributes
  price : Integer
  tax : Integer derived = price div 2
end
class Shelf end
association Holds between Shelf[0..1] Item[*] end
constraints
context Item inv positive: price > 0
context Shelf inv inUse: item->size() >= 1
)";

/// The first mutant that puts `text` into the constraint.
json mutantOf(const json& result, const std::string& constraint, const std::string& text) {
  for (const json& mutant : result["mutants"]) {
    if (mutant["constraint"] == constraint && mutant["new"] == text) return mutant;
  }
  return {{"status", "no such mutant"}};
}

std::string statusOf(const json& result, const std::string& constraint, const std::string& text) {
  return mutantOf(result, constraint, text)["status"];
}

struct Mutation {
  Scratch scratch{{{"m.use", shopToMutate}}};

  Mutation() { add("a.soil", "!create i : Item\n!i.price := 5\n"); }

  static void add(const std::string& name, const std::string& script) {
    fs::create_directories("suite");
    writeFile("suite/" + name, script);
  }
  static void edit(const std::string& before, const std::string& after) {
    std::string text = readFile("m.use");
    writeFile("m.use", text.replace(text.find(before), before.size(), after));
  }
  static Printed mutate(const std::string& more = "") { return run("mutate m.use --tests suite --scope 2 " + more); }
  static json result(const std::string& more = "") { return mutate("--json " + more).json(); }
  static json unbounded(const std::string& more = "") {
    return run("mutate m.use --tests suite --json " + more).json();
  }

  static void checkThatStrengtheningKillsAll() {
    const Printed strengthened = mutate("--strengthen");
    CHECK_MESSAGE(strengthened.code == 0, strengthened.out, strengthened.err);
    CHECK(result()["score"] == 1);
    CHECK(run("test m.use suite").code == 0);
  }
};

TEST_CASE_FIXTURE(Mutation, "a mutant is killed, survives or is equivalent") {
  const json first = result();
  CHECK(statusOf(first, "Item::positive", "<=") == "killed");
  CHECK(statusOf(first, "Item::positive", ">=") == "survived");
  CHECK(statusOf(first, "Item::tax", "*") == "killed");
  CHECK(statusOf(first, "Holds::shelf", "[1]") == "killed");
  CHECK(statusOf(first, "Holds::shelf", "[0..2]") == "survived");
  CHECK(statusOf(first, "Holds::item", "[0..2]") == "equivalent");
  const Printed text = mutate();
  CHECK(text.code == 1);
  CHECK(mentions(text.out, "  - context Item inv positive: price > 0\n  + context Item inv positive: price >= 0\n"));

  add("free.soil", "!create i : Item\n!i.price := 0\n");
  CHECK(statusOf(result(), "Item::positive", ">=") == "killed");
  CHECK(mentions(mutate("--matrix").out, "killed      .x\n"));
}

TEST_CASE_FIXTURE(Mutation, "an equivalent mutant says whether it is so beyond the bounds") {
  edit(">= 1", "> 0");
  const json bounded = result("--history h.db");
  CHECK(mutantOf(bounded, "Shelf::inUse", "<>")["forAnyNumber"] == true);
  CHECK(mutantOf(bounded, "Holds::item", "[0..2]")["forAnyNumber"] == false);
  CHECK(mutantOf(bounded, "Item::positive", ">=")["forAnyNumber"].is_null());
  CHECK(result("--history h.db") == bounded);
  CHECK(mentions(mutate().out, "of them only within the bounds)"));

  const json open = unbounded("--history h.db");
  CHECK(open["counts"]["undecided"] == 0);
  CHECK(statusOf(open, "Holds::item", "[0..2]") == "survived");
  CHECK(mutantOf(open, "Shelf::inUse", "<>")["forAnyNumber"] == true);
}

TEST_CASE_FIXTURE(Mutation, "without bounds, a test has as many objects and elements as it takes") {
  edit(">= 1", "<= 70");
  edit("end\nclass Shelf",
       "operations\n  tag(words : Sequence(Integer))\n    pre few: words->size() <= 9\nend\nclass Shelf");
  const json open = unbounded("--operators ROR");
  CHECK(statusOf(open, "Shelf::inUse", "true") == "survived");
  CHECK(statusOf(open, "Item::tag::few", "true") == "survived");
}

TEST_CASE_FIXTURE(Mutation, "a mutant that changes each key alike is proved equivalent") {
  edit("item->size() >= 1", "item->isUnique(price)");
  CHECK(mutantOf(unbounded("--operators UOI"), "Shelf::inUse", "price + 1")["forAnyNumber"] == true);
}

TEST_CASE_FIXTURE(Mutation, "what is neither told apart nor proved is undecided, and the score is a range") {
  edit(">= 1", "<= 1000000");
  const std::string options = "--operators ROR --strengthen";
  const Printed text = run("mutate m.use --tests suite --report r.html " + options);
  CHECK(text.code == 3);
  CHECK(mentions(text.out, " to 1.000\n"));
  CHECK(mentions(readFile("r.html"), " to 1.000"));
  const json open = unbounded(options);
  CHECK(open["scoreRange"] == json{open["score"], 1});
  CHECK(open["score"] < 1);
  CHECK(statusOf(open, "Shelf::inUse", "true") == "undecided");
  CHECK(mentions(mutantOf(open, "Shelf::inUse", "true")["reason"].get<std::string>(), "--scope"));
  CHECK(result(options)["scoreRange"] == json{1, 1});
}

TEST_CASE_FIXTURE(Mutation, "a call may replace an object, even where the bounds have room for only one") {
  edit("class Shelf end", R"(class Shelf
operations
  swap()
    post kept: Item.allInstances@pre->isEmpty() or not Item.allInstances->exists(oclIsNew)
end)");
  const json answer = run("mutate m.use --tests suite --scope 1 --operators LCR --json").json();
  CHECK(statusOf(answer, "Shelf::swap::kept", "true") == "survived");
}

TEST_CASE_FIXTURE(Mutation, "a history from when values were guessed opens whole, but proves nothing") {
  writeFile("m.use",
            "model Receipts\nclass Receipt attributes net : Real end\nconstraints\n"
            "context Receipt inv avoids: net * 1.19 <> 100\n");
  add("a.soil", "!create r : Receipt\n!r.net := 20\n");
  // That version wrote it for this model and suite with `--operators ROR,AOR`, and called `true` equivalent.
  fs::copy_file(projectPath("tests/cli/histories/guessed_equivalents.db"), "h.db");
  const json all = unbounded("--operators ROR,AOR");
  const auto checkThatAllAreThere = [&] {
    for (const json& mutant : all["mutants"]) {
      const std::string id = mutant["id"];
      CHECK(run("mutate --history h.db --show " + id).out == run("mutate m.use --show " + id).out);
    }
  };
  checkThatAllAreThere();
  CHECK(unbounded("--operators ROR,AOR --merge h.db") == all);
  const json rerun = unbounded("--operators ROR --history h.db");
  CHECK(statusOf(rerun, "Receipt::avoids", "true") == "survived");
  CHECK(rerun == unbounded("--operators ROR"));
  checkThatAllAreThere();
}

TEST_CASE_FIXTURE(Mutation, "--min-score decides the exit code") {
  const double score = result()["score"];
  CHECK(mutate("--min-score " + std::to_string(score - 0.01)).code == 0);
  CHECK(mutate("--min-score " + std::to_string(score + 0.01)).code == 1);
}

TEST_CASE_FIXTURE(Mutation, "a suite that fails on the original stops the run") {
  add("free.soil", "-- expect: valid\n!create i : Item\n!i.price := 0\n");
  const Printed answer = mutate();
  CHECK(answer.code == 2);
  CHECK(mentions(answer.err, "free.soil fails on the original: Item::positive should hold"));
}

TEST_CASE_FIXTURE(Mutation, "--strengthen adds only tests that are needed, and no file is lost") {
  add("added1.soil", "-- mine\n");
  checkThatStrengtheningKillsAll();
  CHECK(readFile("suite/added1.soil") == "-- mine\n");
  const Files files = filesIn("suite");
  CHECK(files.size() > 4);
  for (const auto& [name, content] : files) {
    if (!mentions(content, "-- expect:")) continue;
    fs::remove("suite/" + name);
    CHECK_MESSAGE(mutate().code == 1, name);
    add(name, content);
  }
  CHECK(result("--strengthen")["added"].empty());
  CHECK(filesIn("suite") == files);
}

TEST_CASE_FIXTURE(Mutation, "a test of an invariant breaks no other, and outlasts a new classification") {
  writeFile("t.ct", "[any] Shelf.allInstances->notEmpty()");
  const std::string classify = "classify m.use --terms t.ct --scope 2 --out suite";
  run(classify);
  const json added = result("--strengthen --operators offutt")["added"];
  const Files files = filesIn("suite");
  CHECK(added.size() > 1);
  for (const std::string name : added) CHECK_FALSE(mentions(files.at(name), "Item::positive, Shelf::inUse\n"));
  CHECK(run(classify).code == 0);
  CHECK(filesIn("suite") == files);
}

TEST_CASE_FIXTURE(Mutation, "--minimize names tests that kill the same mutants") {
  add("b.soil", readFile("suite/a.soil"));
  add("c.soil", "!create s : Shelf\n");
  CHECK(result("--minimize")["minimalTests"] == json{"a.soil", "c.soil"});
}

TEST_CASE_FIXTURE(Mutation, "contracts and queries are tested by calls") {
  edit("end\nclass Shelf end", R"(operations
  raise(by : Integer) : Boolean
    pre some: by > 0
    post higher: price = price@pre + by and result
  isAbove(limit : Integer) : Boolean = price > limit + 3
    post right: result implies price > limit
  cut(by : Integer) begin self.price := self.price - by end
    pre small: by < price
end
class Shelf
operations
  renew(old : Item)
    post fresh: item->exists(oclIsNew) and item@pre->includes(old) and item->excludes(old)
  clear()
    post gone: Item.allInstances->size() < Item.allInstances@pre->size()
end)");
  CHECK(statusOf(result(), "Item::raise::higher", "") == "survived");
  add("call.soil", "!create i : Item\n!i.price := 1\n!openter i raise(1)\n!i.price := 2\n!opexit true\n");
  const json called = result();
  CHECK(statusOf(called, "Item::raise::higher", "") == "killed");
  CHECK(statusOf(called, "Item::raise::some", ">=") == "survived");
  CHECK(statusOf(called, "Item::isAbove::right", "true") == "equivalent");
  CHECK(statusOf(called, "Shelf::clear::gone", "false") == "survived");
  CHECK(statusOf(called, "Shelf::renew::fresh", "false") == "survived");
  checkThatStrengtheningKillsAll();
}

TEST_CASE_FIXTURE(Mutation, "values and arguments reach the literals of contracts") {
  edit("end\nclass Shelf",
       "operations\n  sell(count : Integer)\n    pre few: count < 500\n    post dear: price <> 7000\nend\nclass Shelf");
  CHECK(statusOf(result("--operators ROR"), "Item::sell::dear", "true") == "survived");
  writeFile("b.properties", "Integer_min = 0\nInteger_max = 3\n");
  const json bounded = run("mutate m.use --tests suite --bounds b.properties --operators ROR --json").json();
  CHECK(statusOf(bounded, "Item::sell::few", "<=") == "survived");
  CHECK(statusOf(bounded, "Item::sell::dear", "true") == "equivalent");
}

TEST_CASE_FIXTURE(Mutation, "a definition is never made recursive") {
  CHECK(statusOf(result(), "Item::tax", "tax") == "no such mutant");
  CHECK(statusOf(result(), "Item::positive", "tax") == "survived");
}

TEST_CASE_FIXTURE(Mutation, "a mutant that only a faulty body could tell apart is undecided") {
  edit("end\nclass Shelf",
       "operations\n  reset() begin self.price := 1 end\n    post one: price = 1\nend\nclass Shelf");
  const Printed answer = mutate("--operators ROR --strengthen --json");
  CHECK(answer.code == 3);
  CHECK(statusOf(answer.json(), "Item::reset::one", ">=") == "undecided");
  CHECK(statusOf(answer.json(), "Item::reset::one", ">") == "killed");
}

TEST_CASE("in a model of many classes, the mutants of each get the verdicts that they get in a small one") {
  const auto countsFor = [](int pairs) {
    std::string model = "model Wide\n";
    for (int n = 0; n < pairs; ++n) {
      model += fmt::format(
          "class A{0} end class B{0} attributes n : Integer constraints inv: a{0} <> null implies n > 0 end\n"
          "association R{0} between A{0}[1] B{0}[*] end\n",
          n);
    }
    const Scratch scratch(Files{{"m.use", model}});
    std::filesystem::create_directory("suite");
    writeFile("suite/empty.soil", "");
    return run("mutate m.use --tests suite --json --operators multiplicity,LCR,JL2").json()["counts"];
  };
  const json one = countsFor(1);
  const json many = countsFor(17);
  for (const char* fate : {"survived", "equivalent", "undecided"}) CHECK(many[fate] == 17 * one[fate].get<int>());
  CHECK(one["survived"] > 0);
}

TEST_CASE_FIXTURE(Mutation, "bounds without room for a test do not make every mutant equivalent") {
  edit("Item[*]", "Item[2]");
  writeFile("b.properties", "Item_max = 1\n");
  CHECK(run("mutate m.use --tests suite --bounds b.properties").code == 2);
}

TEST_CASE_FIXTURE(Mutation, "a rerun redoes what an edit can affect, and agrees with a fresh run") {
  const json first = result("--history h.db");
  const auto checkRerun = [&](const std::string& changed) {
    const Printed rerun = mutate("--json --history h.db");
    CHECK(rerun.out == mutate("--json").out);
    const json mutants = rerun.json()["mutants"];
    const auto kept =
        std::ranges::count_if(mutants, [&](const json& mutant) { return mutant["constraint"] != changed; });
    CHECK_MESSAGE(mentions(rerun.err, "served for " + std::to_string(kept) + " of"), rerun.err);
  };
  checkRerun("");
  edit("model Shop", "-- A remark.\nmodel Shop");
  checkRerun("");
  edit(">= 1", ">= 2");
  checkRerun("Shelf::inUse");
  edit("price > 0", "tax > 0");
  mutate("--history h.db");
  edit("div 2", "div 7");
  CHECK(result("--history h.db") == result());
  add("a.soil", "!create s : Shelf\n");
  CHECK(result("--history h.db") == result());
  CHECK(run("mutate m.use --tests suite --scope 3 --history h.db").out ==
        run("mutate m.use --tests suite --scope 3").out);
}

TEST_CASE_FIXTURE(Mutation, "--show rebuilds a mutant, from the history alone if there is one") {
  const json mutant = result("--history h.db --operators JL2")["mutants"][0];
  const std::string id = mutant["id"];
  const std::string shown = run("mutate m.use --show " + id).out;
  edit("price > 0", "price <= 0");
  CHECK(shown == readFile("m.use"));
  fs::remove("m.use");
  CHECK(run("mutate --history h.db --show " + id).out == shown);
  CHECK(run("mutate --history h.db --show 0").code == 2);
}

TEST_CASE_FIXTURE(Mutation, "shards have each mutant once, and merge to the whole") {
  const Printed whole = mutate("--json --jobs 1");
  std::size_t mutants = 0;
  for (const std::string shard : {"1", "2", "3"})
    mutants += result("--shard " + shard + "/3 --history " + shard + ".db")["mutants"].size();
  CHECK(mutants == whole.json()["mutants"].size());
  const Printed merged = mutate("--json --jobs 3 --merge 1.db 2.db 3.db");
  CHECK(merged.out == whole.out);
  CHECK(mentions(merged.err, "served for " + std::to_string(mutants) + " of"));
}

TEST_CASE_FIXTURE(Mutation, "a stopped run decides nothing, and leaves the history usable") {
  const json first = result("--history h.db");
  const Printed stopped = run("mutate m.use --tests suite --scope 2 --history h.db --json", true);
  CHECK(stopped.code == 3);
  CHECK(stopped.json()["score"] == 0);
  CHECK(result("--history h.db") == first);
}

TEST_CASE_FIXTURE(Mutation, "the report for viewers has the schema's states") {
  mutate("--report-json r.json");
  mutate("--report-json r.json --operators structure,ROR");
  const json file = json::parse(readFile("r.json"))["files"]["m.use"];
  CHECK(file["source"] == shopToMutate);
  std::set<std::string> states;
  for (const json& mutant : file["mutants"]) {
    states.insert(mutant["status"].get<std::string>());
    CHECK(mutant.contains("statusReason") == (mutant["status"] == "Ignored"));
  }
  CHECK(states == std::set<std::string>{"Ignored", "Killed", "Survived"});
  CHECK(file["mutants"][0]["location"] ==
        json::parse(R"({"start": {"line": 8, "column": 32}, "end": {"line": 8, "column": 38}})"));
}

TEST_CASE_FIXTURE(Mutation, "wrong usage changes no file") {
  for (const char* wrong :
       {"--history m.use", "--merge m.use", "--merge absent.db", "--report-json m.use", "--operators offut",
        "--shard 3/2", "--shard 1/", "--shard 1", "--shard 1/2 --strengthen", "--source Item", "--min-score 80"}) {
    CHECK_MESSAGE(mutate(wrong).code == 2, wrong);
  }
  CHECK(readFile("m.use") == shopToMutate);
  CHECK_FALSE(fs::exists("absent.db"));
}

TEST_CASE_FIXTURE(Mutation, "a source kills a mutant that changes its completions") {
  writeFile("m.use", R"(model Copy
class In attributes n : Integer end
class Out attributes n : Integer end
class Rule end
constraints
context Rule inv copies:
  In.allInstances->size() = Out.allInstances->size() and In.allInstances->forAll(i | Out.allInstances->one(o | o.n = i.n))
)");
  add("a.soil", "!create i : In\n!i.n := 1\n");
  const std::string withoutSizes = "In.allInstances->forAll(i | Out.allInstances->one(o | o.n = i.n))";
  CHECK(statusOf(result(), "Rule::copies", withoutSizes) == "survived");
  const std::string sides = "--source In --target Out --history h.db";
  const json bySource = result(sides);
  CHECK(statusOf(bySource, "Rule::copies", withoutSizes) == "killed");
  CHECK(statusOf(bySource, "Rule::copies", "exists") == "survived");
  add("b.soil", "!create i, j : In\n!i.n := 1\n!j.n := 1\n");
  CHECK(statusOf(result(sides), "Rule::copies", "exists") == "killed");
  CHECK(statusOf(result("--history h.db"), "Rule::copies", "exists") == "survived");
}

}  // namespace
}  // namespace specimen
