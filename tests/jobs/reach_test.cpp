// The solver's shortest traces must be as long as those of breadth-first search by the evaluator.

#include <doctest/doctest.h>

#include "behaviour_search.hpp"
#include "engine/behaviour/objectives.hpp"
#include "formats/net/marking.hpp"
#include "jobs/behaviour/exploring.hpp"
#include "normal/conditions.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

struct Behaviour {
  std::string model;
  std::string start;  ///< Empty for a net's own marking.
  std::string bounds;
  std::vector<std::string> probes;
  std::size_t steps = 0;
};

struct LoadedBehaviour {
  Inputs inputs;
  Model model;
  Problem problem;
  std::vector<Expr> probes;

  LoadedBehaviour(const Behaviour& text, const std::string& modelText)
      : model(readModel(inputs.sources.add(text.start.empty() ? "test.net" : "test.use", modelText))),
        problem(behaviourProblem(model.net ? initialMarking(model, {}) : inputs.state(model, text.start).objects,
                                 inputs.bounds(model, text.bounds), std::nullopt)) {
    for (const std::string& probe : text.probes) probes.push_back(inputs.expression({problem.given}, probe));
  }
};

std::optional<std::size_t> lengthOf(const Exploration& found, TracePurpose purpose) {
  for (const FoundTrace& one : found.traces) {
    if (one.purpose == purpose) return one.trace.steps.size();
  }
  return std::nullopt;
}

void checkValuesAgree(const LoadedBehaviour& loaded, const BreadthFirst& expected, std::size_t steps) {
  const SearchOptions options;
  std::vector<Expr> targets;
  std::vector<std::size_t> lengths;
  Expr isOtherValue = condition::constant(false);
  for (std::size_t probe = 0; probe < loaded.probes.size(); ++probe) {
    CHECK(expected.stepsToValue[probe].size() > 1);
    Expr isKnown = condition::constant(false);
    for (const auto& [value, length] : expected.stepsToValue[probe]) {
      targets.push_back(condition::equals(loaded.probes[probe], value));
      lengths.push_back(length);
      isKnown = condition::either(std::move(isKnown), targets.back());
    }
    isOtherValue = condition::either(std::move(isOtherValue), condition::isNotTrue(std::move(isKnown)));
  }
  std::vector<Objective> objectives;
  objectives.reserve(targets.size());
  for (const Expr& target : targets) objectives.push_back(objective::stateWhere(target, options.control));
  const FoundTraces foundTraces = findSimulatedTraces(loaded.problem, objectives, steps, ArgumentStyle::Plain, options);
  CHECK(foundTraces.undecided == "");
  for (std::size_t index = 0; index < objectives.size(); ++index) {
    CAPTURE(index);
    REQUIRE(foundTraces.traces[index]);
    CHECK(foundTraces.traces[index]->steps.size() == lengths[index]);
  }
  const Exploration other = reach(loaded.problem, isOtherValue, steps, options);
  CHECK(other.undecided == "");
  CHECK(other.stepsSearched == steps);
  CHECK(other.traces.empty());
}

/// `twin` has bodies that do what the model's contracts say, since the evaluator cannot run a contract.
BreadthFirst checkAgreement(const Behaviour& text, const std::string& twin = {}) {
  const LoadedBehaviour loaded(text, text.model);
  const LoadedBehaviour runnable(text, twin.empty() ? text.model : twin);
  BreadthFirst expected = searchBreadthFirst(runnable.problem, runnable.probes, text.steps);
  checkValuesAgree(loaded, expected, text.steps);

  const Exploration verified = verify(loaded.problem, text.steps, {});
  CHECK(verified.undecided == "");
  CHECK(lengthOf(verified, TracePurpose::Violation) == expected.stepsToViolation);
  const bool isDeadlockFirst = expected.stepsToDeadlock < expected.stepsToViolation.value_or(text.steps + 1);
  CHECK(lengthOf(verified, TracePurpose::Deadlock) == (isDeadlockFirst ? expected.stepsToDeadlock : std::nullopt));
  // The models of the two searches are different objects, so their values must not outlive this.
  expected.stepsToValue.clear();
  return expected;
}

TEST_CASE("reach: the load balancer") {
  Sources sources;
  const BreadthFirst found =
      checkAgreement({sources.load(projectPath("models/load-balancer/balancer.net")).text,
                      "",
                      "Request_min = 0\nRequest_max = 2\nInteger_min = 2\nInteger_max = 4",
                      {"Tuple{backlog = backlog, served = served}", "Tuple{loads = up.load, down = down->size()}"},
                      4});
  CHECK(!found.stepsToViolation);
}

TEST_CASE("reach: a net whose transitions take two tokens of a place, and make and consume tokens of one type") {
  const BreadthFirst found = checkAgreement({R"(net Mill
token Lump attributes weight : Integer end
place heap, bin : Lump
globals log : Sequence(Integer) init = Sequence{}
transition fuse
  in a from heap  in b from heap  out new c to heap
  pre: a.weight <= b.weight
  begin c.weight := a.weight * b.weight + 100; log := log->append(a.weight) end
  post: heap->size() = heap@pre->size() - 1 and c.oclIsNew()
end
transition store
  in a from heap  out a to bin
  begin log := log->prepend(heap->any(true).weight) end
end
marking x in heap (weight = 2)  y in heap (weight = 3)  z in heap (weight = 5) end
)",
                                             "",
                                             "Lump_max = 3",
                                             {"log", "bin.weight"},
                                             4});
  CHECK(found.stepsToDeadlock == 3);
}

TEST_CASE("reach: loops, recursion, ordered links, and objects that come and go") {
  const BreadthFirst found =
      checkAgreement({R"(model Queue
class Job attributes cost : Integer init = 1  after : Job end
class Desk
attributes total : Integer init = 0  seen : Set(Job) init = Set{}
operations
  add(cost : Integer) begin
    declare j : Job; j := new Job; j.cost := cost; j.after := self.jobs->last();
    insert (self, j) into Holds; self.seen := self.seen->including(j)
  end
  rotate() begin
    declare j : Job; j := self.jobs->first(); delete (self, j) from Holds; insert (self, j) into Holds
  end
  pre: jobs->size() > 1
  work() begin
    for j in self.jobs do
      if j.cost = 1 then destroy j else self.total := self.total * 10 + j.cost end
    end
  end
  post: total >= total@pre
  drain() begin
    while self.total > 20 do self.total := self.total - 9 end
  end
  pre: total > 20 and total < 60
  countDown(n : Integer) begin
    if n > 1 then self.countDown(n - 1); self.total := self.total + 1 end
  end
  pre: jobs->isEmpty()
end
association Holds between Desk[1] role desk Job[*] role jobs ordered end
constraints context Desk inv small: total < 300
)",
                      "!new Desk('d')",
                      "Job_min = 0\nJob_max = 2\nInteger_min = 1\nInteger_max = 3",
                      {"d.total", "Tuple{costs = d.jobs.cost, after = d.jobs.after.cost, seen = d.seen->size()}"},
                      4});
  CHECK(found.stepsToViolation == 4);
}

TEST_CASE("reach: association classes, qualifiers, named objects and overridden operations") {
  checkAgreement({R"(model Staff
class Person
operations
  rate() : Integer = 1
  quit() begin destroy self.job end
  pre: job->notEmpty()
end
class Chief < Person
operations
  rate() : Integer = 5
  quit() begin for f in self.firm do delete (f, self) from Job end; new Note('farewell') end
  pre: Note.allInstances->isEmpty()
end
class Note end
class Firm
operations
  hire(p : Person) begin declare j : Job; j := new Job between (self, p); j.pay := p.rate() end
  pre: staff->excludes(p)
  seat(p : Person, desk : Integer) begin insert (self {desk}, p) into Seats end
  pre: staff->includes(p) and sitter[desk] = null
  dismiss(p : Person) begin p.quit() end
  pre: staff->includes(p)
end
associationclass Job between Firm[*] role firm Person[*] role staff attributes pay : Integer end
association Seats between Firm[*] role office qualifier (desk : Integer) Person[0..1] role sitter end
)",
                  "!new Firm('f')\n!new Person('ann')\n!new Chief('bob')",
                  "Job_min = 0\nJob_max = 2\nInteger_min = 1\nInteger_max = 2",
                  {"Tuple{pay = f.job.pay->sum(), notes = Note.allInstances->size()}",
                   "Sequence{f.sitter[1].rate(), f.sitter[2].rate()}"},
                  4});
}

TEST_CASE("reach: state machines with guards, postconditions and calls within calls") {
  const BreadthFirst found = checkAgreement({R"(model Vending
class Machine
attributes credit : Integer init = 0  sold : Integer init = 0
operations
  pay(coin : Integer) begin self.credit := self.credit + coin end
  vend() begin self.credit := self.credit - 3; self.sold := self.sold + 1; self.lamp.flip() end
statemachines
  psm Sale
  states
    start : initial
    idle [credit = 0]
    short [credit > 0 and credit < 3]
    paid [credit >= 3]
  transitions
    start -> idle { create }
    idle -> short { pay() }
    short -> short { [credit + coin < 3] pay() }
    short -> paid { [credit + coin >= 3] pay() }
    paid -> idle { vend() [sold = sold@pre + 1] }
    paid -> short { vend() }
  end
end
class Lamp
operations flip() begin end
statemachines
  psm Light
  states start : initial  off  on  broken
  transitions
    start -> off { create }
    off -> on { flip() }
    on -> broken { flip() }
  end
end
association Has between Machine[1] role machine Lamp[1] role lamp end
)",
                                             "!new Machine('m')\n!new Lamp('l')\n!insert (m, l) into Has",
                                             "Integer_min = 1\nInteger_max = 2",
                                             {"Tuple{credit = m.credit, sold = m.sold}",
                                              "Sequence{m.oclInState(paid), l.oclInState(on), l.oclInState(broken)}"},
                                             6});
  CHECK(found.stepsToViolation == 5);
}

TEST_CASE("reach: operations without bodies change no more than bodies that do what their contracts say") {
  const auto library = [](const std::string& lend, const std::string& giveBack, const std::string& charge) {
    return R"(model Lending
class Book attributes times : Integer init = 0 end
class Loan end
class Member
attributes fine : Integer init = 0
operations
  lend(b : Book) )" +
           lend + R"(
  pre: b.loan = null
  post: b.loan.oclIsNew() and b.loan.member = self and b.times = b.times@pre + 1
  giveBack(b : Book) )" +
           giveBack + R"(
  pre: b.loan.member = self
  post: b.loan = null
  charge(days : Integer) )" +
           charge + R"(
  pre: loans->notEmpty()
  post: fine = fine@pre + 150 * days * loans@pre->size()
end
association Of between Loan[0..1] role loan Book[1] role book end
association To between Loan[*] role loans Member[1] role member end
constraints context Member inv fair: fine < 700
)";
  };
  const BreadthFirst found = checkAgreement(
      {library("", "", ""),
       "!new Member('ann')\n!new Book('a')\n!new Book('b')",
       "Loan_min = 0\nLoan_max = 2\nInteger_min = 1\nInteger_max = 2",
       {"Tuple{fine = ann.fine, loans = ann.loans->size()}", "Sequence{a.times, b.times, Book.allInstances->size()}"},
       4},
      library("begin declare l : Loan; l := new Loan; insert (l, b) into Of; insert (l, self) into To;"
              " b.times := b.times + 1 end",
              "begin destroy b.loan end", "begin self.fine := self.fine + 150 * days * self.loans->size() end"));
  CHECK(found.stepsToViolation == 4);
}

}  // namespace
}  // namespace specimen
