#include <unistd.h>

#include <array>

#include "base/system/files.hpp"
#include "eval/evaluator.hpp"
#include "faults.hpp"

namespace specimen {
namespace {

struct Bank {
  Inputs inputs;
  Model model = inputs.model(R"(model Bank
    class Client attributes name : String
    operations
      open(deposit : Real) : Account begin
        declare account : Account;
        account := new Account; account.balance := deposit;
        insert (self, account) into Owns;
        result := account
      end
      rename(to : String) post: name = to
    end
    class Account attributes balance : Real  twice : Real derived = balance * 2 end
    class Savings < Account attributes rate : Real end
    association Owns between Client[0..1] Account[*] end
    associationclass Proxy between Client[*] role agent  Account[*] role managed end)");

  std::string after(const ScriptState& state, const std::string& query) {
    std::vector<Value> frame;
    frame.reserve(state.variables.size());
    for (const auto& variable : state.variables) frame.push_back(variable.second);
    return toString(Evaluator(state.objects, inputs.control).evaluate(inputs.expression(state, query), frame));
  }
};

TEST_CASE_FIXTURE(Bank, "scripts build their states") {
  const std::vector<std::array<std::string, 3>> cases{
      {"!create a, b : Client\n!set a.name := 'A\\n\\''\n!destroy b", "Client.allInstances.name", "Bag{'A\n''}"},
      {"!new Account('a'); a.balance := 1 / 3", "a.balance * 3 = 1", "true"},
      {"!new Client('c')\n!c.name := 'x'\n!!c.name := null -- none", "c.name", "null"},
      {"!c := new Client\n!a := c.open(5)", "a.client = c and a.twice = 10", "true"},
      {"!assign c := create Client\n!insert (c, c.open(1)) into Proxy", "c.proxy.managed.balance", "Bag{1}"},
      {"!create c : Client create a : Account insert (c, a) into Owns\n!delete (c, a) from Owns", "c.account", "Set{}"},
      {"!p := new Proxy('p1') between (new Client('c'), new Savings('s'))", "p.managed", "s"},
      {"!let a : Account = null\n!a := Account.allInstances->any(true)\n!a := new Savings\n!a.rate := 2", "a.rate",
       "2"},
      {"!s := Set{}\n\\\n!for i in Sequence{1..3} do\n  if i <> 2 then s := s->including(i) end\nend\n.\n", "s",
       "Set{1,3}"},
      {"!n := 0; while n < 4 do n := n + 1 end\n!n := n.toString()", "n", "'4'"},
      {"!new Client('c')\n!openter c rename('Z')\n!set self.name := to\n!opexit", "c.name", "'Z'"},
      {"!new Client('a')\nreset\n!new Client('b')\nquit\n!new Client('c')", "Client.allInstances", "Set{b}"},
      {"// a\n/* b\n!new Client */\n  check -v -d\ninfo state\nstep on\n?1\n?? 2\n: 3\n!WriteLine('x')",
       "Client.allInstances", "Set{}"},
  };
  for (const auto& row : cases) CHECK_MESSAGE(after(inputs.state(model, row[0]), row[1]) == row[2], row[0]);
  CHECK(summaryOf(inputs.warnings) == "");
}

TEST_CASE_FIXTURE(Bank, "a faulty query is a warning") {
  CHECK(after(inputs.state(model, "!x := 1\n? qqq\n? (x"), "x") == "1");
  CHECK(summaryOf(inputs.warnings) ==
        "2:3: unknown name 'qqq'\n3:5: expected ')' to close the '(' at 3:3, but nothing follows");
}

TEST_CASE_FIXTURE(Bank, "setting a derived attribute is a warning") {
  CHECK(after(inputs.state(model, "!new Account('a'); a.balance := 4\n!a.twice := 1"), "a.twice") == "8");
  CHECK(summaryOf(inputs.warnings) == "2:2: 'twice' is derived, so setting it has no effect");
}

TEST_CASE_FIXTURE(Bank, "a faulty script gets one error for each fault") {
  const auto read = [&](const std::string& text) { inputs.state(model, text); };
  checkFaults(read, {
                        {"!new Clint('c')\n!c.name := 'x'", "1:6: unknown class 'Clint' (did you mean 'Client'?)"},
                        {"!x := qqq\n!y := x + 1\n!z := y", "1:7: unknown name 'qqq'"},
                        {"!new Client('c')\n!c.name = 'x'", "write ':=' to assign"},
                        {"!new Client('c')\n!c.name := 1", "2:12: name must be of type String, not Integer"},
                        {"!new Client('c')\n!c.account := null", "'account' is a role"},
                        {"!new Client('c')\n!insert (c, c) into Owns", "account must be of type Account, not Client"},
                        {"!new Client('c')\n!insert (c) into Owns", "'Owns' links 2 objects, not 1"},
                        {"!new Proxy", "add 'between (a, b)'"},
                        {"!new Client('c')\n!new Client('c')", "2:2: "},
                        {"!for i in Set{1} do i := 2 end", "variable of a loop"},
                        {"!x := 1; while true do x := Set{x} end", "the value of 'x' must be of type"},
                        {"!x := ReadLine()", "'ReadLine'"},
                        {"!opexit", "no 'openter'"},
                        {"new Client('c')", "a statement begins with '!'"},
                        {"!new Client\nundo", "2:1: Specimen does not run USE's 'undo' command"},
                        {"constraints -flags A::i +d", "--constraints"},
                        {"\\\n!new Client", "1:1: this command of several lines is never closed"},
                    });
  CHECK(faultsOf([&] { read("!new Qqq\n!new Client('c')\n!c.www := 1"); }) ==
        "1:6: unknown class 'Qqq'\n3:4: unknown attribute 'www' for Client");
}

TEST_CASE_FIXTURE(Bank, "scripts open others, relative to themselves") {
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / ("specimen-scripts-" + std::to_string(getpid()));
  fs::create_directories(folder / "more parts");
  writeFile(folder / "more parts/clients.soil", "!new Client('c')\nopen name.soil");
  writeFile(folder / "more parts/name.soil", "!c.name := 'Cy'");
  for (int i = 0; i < 40; ++i) writeFile(folder / std::to_string(i), "open " + std::to_string(i + 1));
  const auto read = [&](const std::string& text) {
    writeFile(folder / "main.cmd", text);
    return readScript(model, inputs.sources.load(folder / "main.cmd"), inputs.sources, inputs.control, inputs.warnings);
  };
  CHECK(after(read("open -q \"more parts/clients.soil\" -- all"), "c.name") == "'Cy'");
  CHECK(after(read("open 'more parts\\clients.soil'"), "c.name") == "'Cy'");
  checkFaults(read, {{"# the rest\ncheck", "1:1: '#' does not begin a comment here (write '--')"},
                     {"open ./main.cmd\nopen main.cmd", "1:6: './main.cmd' is already open"},
                     {"open 0", "more than 32 deep"},
                     {"\nopen missing.soil", "2:6: "},
                     {"open other.use", "another model"}});
  fs::remove_all(folder);
}

}  // namespace
}  // namespace specimen
