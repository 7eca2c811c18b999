#include "run.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

std::string balancerWith(std::string_view right = {}, std::string_view wrong = {}) {
  Sources sources;
  std::string text = sources.load(projectPath("models/load-balancer/balancer.net")).text;
  REQUIRE(mentions(text, right));
  return text.replace(text.find(right), right.size(), wrong);
}

const Files bankFiles = {{"bank.use", R"(model Bank
class Account
attributes balance : Integer  rate : Real
operations
  deposit(amount : Integer)
  withdraw(amount : Integer)
  grow() : Real
end
constraints
context Account inv covered: balance >= 0
context Account::deposit(amount : Integer)
  pre positive: amount > 0
  post added: balance = balance@pre + 1000 * amount
context Account::withdraw(amount : Integer)
  pre positive: amount > 0 and balance > 0
  post taken: balance = balance@pre - amount
context Account::grow() : Real
  post told: result = rate
  post grown: rate = rate@pre * 1.25
  post capped: rate < 2
)"},
                         {"empty.soil", "!new Account('a')\n!a.balance := 0\n!a.rate := 1\n"},
                         {"overdrawn.soil", "!new Account('a')\n!a.balance := -1\n!a.rate := 1\n"},
                         {"small.properties", "Integer_min = 1\nInteger_max = 2\n"}};

const Files counterFiles = {{"counter.net", R"(net Counter
token Coin end
place purse, till : Coin
globals n : Integer init = 1
transition pay in c from purse  out c to till begin n := n * 1000 end end
transition refund in c from till  out c to purse  pre Never: n < 0 end
marking a in purse  b in purse end
)"}};

TEST_CASE("explore: the traces of --cover catch a wrong guard, a wrong action and a wrong arc") {
  const Scratch scratch({{"right.net", balancerWith()},
                         {"guard.net", balancerWith("r.size <= s.room()", "r.size <= s.room() + 1")},
                         {"action.net", balancerWith("served := served + 1", "served := served + r.size")},
                         {"arc.net", balancerWith("out s to down", "out s to up")}});
  const Printed covered = run("simulate right.net --cover --out suite --json");
  REQUIRE(covered.code == 0);
  const nlohmann::json goals = covered.json()["goals"];
  CHECK(goals.size() == 5 + 25 + 14);
  for (const nlohmann::json& goal : goals) CHECK(goal["trace"].is_number());
  CHECK(mentions(covered.out, "violates precondition dispatch::Fits"));

  const Printed passed = run("test right.net suite");
  CHECK(passed.code == 0);
  CHECK(mentions(passed.out, "transition pairs: 25 of 25"));
  for (const std::string faulty : {"guard", "action", "arc"}) {
    CAPTURE(faulty);
    const Printed failed = run("test " + faulty + ".net suite --json");
    CHECK(failed.code == 1);
    CHECK(failed.json()["failed"] > 0);
  }

  const Printed broken = run("simulate guard.net --verify --json");
  CHECK(broken.code == 1);
  const nlohmann::json trace = broken.json()["traces"][0];
  CHECK(trace["calls"] == nlohmann::json{"arrive(size = 3)", "dispatch(r = Request1, s = s1)"});
  CHECK(trace["violation"]["name"] == "Server::WithinCapacity");
  CHECK(trace["shortest"] == true);
  CHECK(run("simulate guard.net --verify --steps 1").code == 0);
}

TEST_CASE("explore: --cover writes the same files again, and keeps the user's") {
  Files files = counterFiles;
  files["suite/mine.trace"] = "specimen trace 1\n";
  const Scratch scratch(files);
  const Printed first = run("simulate counter.net --cover --out suite");
  CHECK(first.code == 1);
  CHECK(mentions(first.out, "No trace within 10 steps covers:\n  refund\n"));
  const Files written = filesIn("suite");
  CHECK(run("simulate counter.net --cover --out suite --jobs 1").out == first.out);
  CHECK(filesIn("suite") == written);

  CHECK(run("simulate counter.net --cover --criteria conditions --out suite").code == 0);
  CHECK(filesIn("suite").size() == 3);
  CHECK(filesIn("suite").contains("mine.trace"));
}

TEST_CASE("explore: a trace that Specimen did not write is never replaced") {
  Files files = counterFiles;
  files["suite/trace1.trace"] = "specimen trace 1\n";
  const Scratch scratch(files);
  CHECK(run("simulate counter.net --cover --out suite").code == 2);
  CHECK(filesIn("suite") == Files{{"trace1.trace", "specimen trace 1\n"}});
}

TEST_CASE("explore: what actions compute is not cut off by the bounds") {
  const Scratch scratch(counterFiles);
  const Printed found = run("simulate counter.net --reach n=1000000 --json");
  CHECK(found.code == 0);
  CHECK(found.json()["traces"][0]["length"] == 2);
  const Printed none = run("simulate counter.net --reach n=1000000 --steps 1");
  CHECK(none.code == 1);
  CHECK(none.out == "No trace reaches the target within 1 step.\n");
  CHECK(mentions(run("simulate counter.net --reach purse->includes(a)").out, "in the starting state"));
}

TEST_CASE("explore: --verify finds a deadlock") {
  const Scratch scratch(counterFiles);
  const Printed dead = run("simulate counter.net --verify --json");
  CHECK(dead.code == 1);
  CHECK(dead.json()["traces"][0]["kind"] == "deadlock");
  CHECK(dead.json()["traces"][0]["length"] == 2);
  CHECK(run("simulate counter.net --verify --steps 1").code == 0);
}

TEST_CASE("explore: contracts compute exact values, and change nothing else") {
  const Scratch scratch(bankFiles);
  const std::string start = "simulate bank.use --state empty.soil --bounds small.properties ";
  const Printed found = run(start + "--reach a.balance=2999 --json");
  CHECK(found.code == 0);
  CHECK(found.json()["traces"][0]["length"] == 3);
  CHECK(mentions(run(start + "--reach a.rate=1.5625").out, "a.grow() returns 1.5625"));
  const Printed none = run(start + "--reach a.balance=500 --steps 3");
  CHECK(none.code == 1);
  CHECK(mentions(none.out, "within 3 steps.\nThat is within these bounds:\n  arguments are Integers from 1 to 2\n"));
}

TEST_CASE("explore: --verify finds a contract that breaks an invariant, and one that cannot be met") {
  const Scratch scratch(bankFiles);
  const nlohmann::json overdraft = run("simulate bank.use --state empty.soil --verify --json").json()["traces"][0];
  CHECK(overdraft["length"] == 2);
  CHECK(overdraft["violation"]["name"] == "Account::covered");

  const nlohmann::json capped =
      run("simulate bank.use --state empty.soil --bounds small.properties --verify --json").json()["traces"][0];
  CHECK(capped["length"] == 4);
  CHECK(capped["violation"]["detail"] == "no next state within the bounds meets all postconditions");
}

TEST_CASE("explore: a value that lies beyond the bounds makes neither a deadlock nor a violation") {
  const Scratch scratch({{"split.net", R"(net Split
globals total : Integer init = 700
transition split(share : Integer) pre: share * 7 = total end
)"},
                         {"few.properties", "Integer_min = 0\nInteger_max = 3\n"},
                         {"odd.use", R"(model Odd
class A attributes n : Integer  r : Real
operations
  take(k : Integer) pre: k = 500  post: n + k = n@pre
  halve() post: r * 2 = r@pre
  flip() : Integer post: 0 - result = n@pre * 1000
end
)"},
                         {"a.soil", "!new A('a')\n!a.n := 5\n!a.r := 0.5\n"}});
  CHECK(run("simulate split.net --verify --steps 1 --bounds few.properties").code == 0);
  CHECK(run("simulate odd.use --state a.soil --verify --steps 3").code == 0);
  CHECK(run("simulate odd.use --state a.soil --reach a.r=0.125 --json").json()["traces"][0]["length"] == 2);
  CHECK(run("simulate odd.use --state a.soil --reach a.n=-1495 --json").json()["traces"][0]["length"] == 3);
}

TEST_CASE("explore: contracts that give their values in a roundabout way are met at every step") {
  for (const std::string operation : {"go() post: d = c * 2 and c = b * 2 and b = a * 2 and a = a@pre * 3",
                                      "go() post: total = total@pre + 70", "go() post: twice() = twice@pre() + 70",
                                      "go() post: s->includes(a@pre) and s->size() = s@pre->size() + 1 and "
                                      "s->includesAll(s@pre) and a = a@pre + 1"}) {
    CAPTURE(operation);
    const Scratch scratch({{"k.use", R"(model K class A
attributes a : Integer init = 1  b : Integer  c : Integer  d : Integer  s : Set(Integer) init = Set{}
  total : Integer derived = a
operations twice() : Integer = 2 * a
)" + operation + " end"},
                           {"a.soil", "!new A('x')\n"}});
    // To cover every Set of numbers takes far longer with each element.
    const std::string steps = mentions(operation, "includes") ? "3" : "5";
    CHECK(run("simulate k.use --state a.soil --verify --steps " + steps).code == 0);
  }
}

/// Of one object `x` of a class with these operations.
nlohmann::json exploreClass(const std::string& operations, const std::string& question, const std::string& rest = "") {
  const Scratch scratch({{"k.use",
                          "model K class A attributes n : Integer init = 0  r : Real init = 0.0  s : String init = ''  "
                          "all : Set(Integer) init = Set{} operations " +
                              operations + " end " + rest},
                         {"a.soil", "!new A('x')\n"},
                         {"few.properties", "Integer_min = 0\nInteger_max = 3\n"},
                         {"size.properties", "A_all_maxSize = 2\n"}});
  const Printed answer = run("simulate k.use --state a.soil --json " + question);
  REQUIRE_MESSAGE(!answer.out.empty(), answer.err);
  return answer.json();
}

TEST_CASE("explore: arguments and effects take any value, so 'none' holds for all of them") {
  const std::array<const char*, 3> cases[] = {
      {"go(k : Integer) begin self.n := self.n + k * k end pre: k > 1", "--reach x.n=1522756", "found"},
      {"go(k : Integer) begin self.n := self.n + k * k end pre: k > 1", "--reach x.n<0", "none"},
      {"go(k : Real) begin self.r := self.r + k * 1.19 end pre: k > 0", "--reach x.r=100", "found"},
      {"go(k : String) begin self.s := self.s + k end pre: k.size() = 3", "--reach x.s='abcxyz'", "found"},
      {"go(k : String) begin self.s := self.s + k end pre: k.size() = 3", "--reach x.s.size()=5", "none"},
      {"go(k : Integer) begin self.n := k end pre: k > n * 50", "--verify", "none"},
      {"go(k : Real) begin self.r := k end pre: k > r and k < 1", "--verify", "none"},
      {"go(k : Integer) begin self.n := k end pre: k > n and k.mod(9973) = 0 and n <> 99730", "--verify", "found"},
      {"go() post: s.size() = s@pre.size() + 50", "--verify", "none"},
      {"go() post: s.size() = s@pre.size() + 50", "--reach x.s.size()=100", "found"},
      {"go() post: n > n@pre", "--verify", "none"},
      {"go() post: n > n@pre", "--reach x.n=123456789", "found"},
      {"go() post: n = n@pre + 1 and n < 2", "--verify", "found"},
      {"go() post: n = n@pre + 1 and n < 2", "--reach x.n=2", "none"}};
  for (const auto& [operation, question, status] : cases) {
    INFO(std::string(operation), " ", std::string(question));
    const nlohmann::json answer = exploreClass(operation, question + std::string(" --steps 2"));
    CHECK(answer["status"] == status);
    CHECK(answer["forAnyNumber"] == true);
  }
}

TEST_CASE("explore: a 'none' that rests on the user's bounds says so") {
  const nlohmann::json answer =
      exploreClass("go(k : Integer) begin self.n := k end", "--reach x.n=7 --steps 2 --bounds few.properties");
  CHECK(answer["status"] == "none");
  CHECK(answer["forAnyNumber"] == false);
  CHECK(answer["restrictions"] == nlohmann::json{"arguments are Integers from 0 to 3"});
}

TEST_CASE("explore: an Integer that its preconditions confine loses no call by being listed") {
  const std::string go = "go(k : Integer) begin self.n := self.n + k end pre: 2 * k > -7 and (k <= n + 2 or k = 40)";
  for (const std::string reached : {"-3", "2", "40"})
    CHECK(exploreClass(go, "--steps 1 --reach x.n=" + reached)["status"] == "found");
  for (const std::string missed : {"-4", "3", "41"})
    CHECK(exploreClass(go, "--steps 1 --reach x.n=" + missed)["status"] == "none");
  CHECK(exploreClass(go, "--steps 2 --reach x.n=82")["status"] == "found");

  // The call for a condition may lie far from all that are accepted.
  for (const std::string part : {"k <> 200", "k <> 200000", "k.mod(977) <> 500"}) {
    const nlohmann::json goals = exploreClass("go(k : Integer) begin end pre: k > 0 and k < 3 and " + part,
                                              "--steps 1 --cover --criteria conditions")["goals"];
    CHECK(goals.size() == 6);
    for (const nlohmann::json& goal : goals) CHECK(goal["trace"].is_number());
  }
}

TEST_CASE("explore: a collection gets more room, and leaves the question open unless its size has a limit") {
  const std::string count = "go(k : Set(Integer)) begin self.n := k->size() end";
  CHECK(exploreClass(count, "--steps 1 --reach x.n=9")["status"] == "found");
  CHECK(exploreClass(count, "--steps 1 --reach x.n=50")["status"] == "unknown");
  CHECK(exploreClass(count + " pre: k->size() < 6", "--steps 1 --reach x.n=50")["status"] == "none");

  const std::string fill = "go() post: all->notEmpty()";
  CHECK(exploreClass(fill, "--steps 1 --reach x.all->size()=50")["status"] == "unknown");
  const nlohmann::json limited = exploreClass(fill, "--steps 1 --reach x.all->size()=50 --bounds size.properties");
  CHECK(limited["status"] == "none");
  CHECK(limited["forAnyNumber"] == false);
}

TEST_CASE("explore: no 'none' rests on how many objects a call was allowed to make") {
  const std::string parts = "class P end association M between A[0..1] role owner P[*] role parts end";
  const std::string many = "go() post: parts->size() = 30 and n = 1";
  CHECK(exploreClass(many, "--steps 1 --reach x.n=1", parts)["status"] == "unknown");
  CHECK(exploreClass(many, "--steps 1 --verify", parts)["status"] == "unknown");
  CHECK(exploreClass(many, "--steps 1 --reach x.n=1 --scope 4", parts)["status"] == "none");
  CHECK(exploreClass(many + " and n = 2", "--steps 1 --reach x.n=1", parts)["status"] == "none");
}

TEST_CASE("explore: a contract's fault is found however late it comes") {
  const std::string count = "go() post: n = n@pre + 1";
  CHECK(exploreClass(count, "--verify", "constraints context A inv small: n < 8")["traces"][0]["length"] == 8);
  CHECK(exploreClass(count + " and n < 7", "--verify")["traces"][0]["length"] == 7);
  CHECK(exploreClass(count, "--verify", "constraints context A inv positive: n >= 0")["status"] == "none");
}

TEST_CASE("explore: what the theories cannot decide is open") {
  const nlohmann::json answer = exploreClass("go(k : Real) begin self.r := k end pre: k * k = 2", "--reach x.r>0");
  CHECK(answer["status"] == "unknown");
  CHECK(answer["forAnyNumber"] == false);
}

TEST_CASE("explore: an argument may name a new object") {
  const std::string make = "go(name : String) begin new P(name) end";
  CHECK(exploreClass(make, "--steps 2 --reach P.allInstances->size()=2", "class P end")["status"] == "found");
}

TEST_CASE("explore: a call without a body makes as many objects as it must") {
  const Scratch scratch({{"team.use", R"(model Team
class Team attributes ready : Boolean init = false  k : Integer init = 0
operations
  staff() pre: not ready  post: ready and members->size() = 3
  slow() begin self.k := self.k + 1; self.ready := self.k >= 3 end
end
class P end
association M between Team[0..1] role team P[*] role members end
)"},
                         {"t.soil", "!new Team('t')\n"}});
  const std::string start = "simulate team.use --state t.soil --steps 3 ";
  CHECK(run(start + "--reach t.ready --json").json()["traces"][0]["calls"] == nlohmann::json{"t.staff()"});
  CHECK(run(start + "--cover --criteria transitions").code == 0);
  CHECK(run(start + "--verify").code == 0);
}

TEST_CASE("explore: there is room for all objects, unless the user sets a limit") {
  const Scratch scratch(Files{{"batch.net", R"(net Batch
token T end
place p : T
transition batch out new a to p  out new b to p  out new c to p  out new d to p end
transition eat in x from p end
constraints inv Few: p->size() <= 11
)"}});
  const Printed found = run("simulate batch.net --verify --steps 4 --json");
  CHECK(found.json()["traces"][0]["length"] == 3);
  CHECK(found.json()["traces"][0]["shortest"] == true);
  const Printed limited = run("simulate batch.net --verify --steps 4 --scope 5");
  CHECK(limited.code == 0);
  CHECK(mentions(limited.out, "at most 5 T tokens exist at a time"));
}

TEST_CASE("explore: past the unrolling, the answer is unknown") {
  const Scratch scratch(Files{{"spin.net", R"(net Spin
globals n : Integer init = 0
transition spin(endless : Boolean) begin while endless do n := 1 end end end
)"}});
  const Printed unknown = run("simulate spin.net --reach n=1 --steps 1 --json");
  CHECK(unknown.code == 3);
  CHECK(unknown.json()["status"] == "unknown");
  CHECK(unknown.json()["stepsSearched"] == 0);
  CHECK(mentions(unknown.err, "at step 1, spin may loop"));
}

TEST_CASE("explore: bad input") {
  const Scratch scratch(bankFiles);
  const auto refuses = [](const std::string& arguments, std::string_view message) {
    const Printed answer = run("simulate bank.use " + arguments);
    return answer.code == 2 && mentions(answer.err, message);
  };
  CHECK(refuses("--verify", "--state"));
  CHECK(refuses("--state empty.soil --reach a.balance", "must be Boolean"));
  CHECK(refuses("--state empty.soil --reach a.balanse=1", "did you mean 'balance'?"));
  CHECK(refuses("--state overdrawn.soil --reach true", "the starting state breaks Account::covered"));
  CHECK(refuses("--state empty.soil --verify --cover", "only one of"));
  CHECK(refuses("--state empty.soil --cover --criteria arcs", "arcs"));
  CHECK(refuses("--state empty.soil --out suite", "--out only with"));
  CHECK(run("simulate bank.use --state overdrawn.soil --verify").code == 1);
  CHECK(run("simulate bank.use --state empty.soil --verify", true).code == 3);
}

}  // namespace
}  // namespace specimen
