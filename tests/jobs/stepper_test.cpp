#include "jobs/behaviour/stepper.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "base/combinations.hpp"
#include "formats/net/marking.hpp"
#include "formats/syntax/syntax.hpp"
#include "jobs/behaviour/state_difference.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

/// A model, and a trace that grows from its start.
struct Stepping {
  Inputs inputs;
  SearchOptions options;
  Model model;
  Stepper stepper{model, options};
  StepReader reader{model, inputs.control};
  Trace trace;

  Stepping(const char* name, std::string_view text, std::string_view script = "")
      : model(readModel(inputs.sources.add(name, text))),
        trace{model.net ? initialMarking(model, {}) : inputs.state(model, script).objects} {}

  Span typed(std::string_view text) { return wholeOf(inputs.sources.add("input", text)); }
  std::string value(std::string_view text) { return toString(reader.value(typed(text), trace.end())); }

  /// The breach, or "".
  std::string fire(std::string_view call) {
    trace.add(stepper.fire(trace.end(), reader.call(typed(call), trace.end())));
    const std::optional<Breach>& breach = trace.steps.back().breach;
    return breach ? std::string(nameOf(breach->kind)) + " " + breach->name : "";
  }
};

constexpr std::string_view boxNet = R"(net N
type Count = Integer inv: self >= 0
type Few = Count inv: self < 4
token Box attributes n : Few  tags : Set(Count) init = Set{}  constraints inv Limit: n <> limit end
place p, q : Box
globals limit : Count init = 3  seen : Integer init = 0
transition split(k : Few) in a from p out new x to q out new y to q
  pre Fits: k <= a.n
  begin x.n := k; y.n := a.n - k; seen := p->size() * 10 + q->size() end
  post Kept: x.n + y.n = a.n@pre and x <> y and x.oclIsNew() and q = q@pre->union(Set{x, y})
end
transition join in a from q in b from q out a to p begin a.n := a.n + b.n end end
transition setLimit(k : Integer) begin limit := k end post NotOne: limit <> 1 end
transition tag(k : Integer) in a from p out a to p begin a.tags := Set{1, k} end end
transition fail begin q->any(false).n := 1 end end
marking b in p (n = 2)  c in p (n = 2) end)";

TEST_CASE("a transition makes, moves and consumes tokens, and its actions see the new marking") {
  Stepping net("n.net", boxNet);
  CHECK(net.fire("split(b, 2)") == "");
  CHECK(net.value("Sequence{p, q}") == "Sequence{Set{c},Set{Box1,Box2}}");
  CHECK(net.value("Sequence{Box1.n, Box2.n, seen}") == "Sequence{2,0,12}");
  CHECK(net.fire("join(Box2, Box1)") == "");
  CHECK(net.value("Tuple{p = p, q = q, n = Box2.n}") == "Tuple{p=Set{Box2,c},q=Set{},n=2}");
  CHECK(net.fire("split(Box2, 1)") == "");
  CHECK(net.value("q") == "Set{Box1,Box3}");
}

TEST_CASE("each kind of rule in a net is named when it is broken, and the state stays") {
  Stepping net("n.net", boxNet);
  REQUIRE(net.fire("split(b, 2)") == "");
  REQUIRE(net.fire("split(c, 0)") == "");
  REQUIRE(net.fire("join(Box2, Box3)") == "");
  const ObjectModel before = net.trace.end();
  const std::pair<const char*, const char*> cases[] = {{"split(Box1, 0)", "arc split::a from p"},
                                                       {"split(null, 0)", "arc split::a from p"},
                                                       {"join(Box1, Box1)", "arc join::b from q"},
                                                       {"split(Box2, -1)", "argument type split::k_Count"},
                                                       {"split(Box2, 4)", "argument type split::k_Few"},
                                                       {"split(Box2, 1)", "precondition split::Fits"},
                                                       {"fail", "action fail"},
                                                       {"setLimit(1)", "postcondition setLimit::NotOne"},
                                                       {"setLimit(-1)", "type N::limit_Count"},
                                                       {"tag(Box2, -1)", "type Box::tags_Count"},
                                                       {"join(Box1, Box4)", "type Box::n_Few"},
                                                       {"setLimit(2)", "invariant Box::Limit"}};
  for (const auto& [call, breach] : cases) {
    CHECK(net.fire(call) == breach);
    CHECK_FALSE(firstDifference(before, net.trace.end(), before));
  }
}

constexpr std::string_view doorModel = R"(model M
class Door attributes width : Integer init = 0
operations
  open(by : Integer) begin self.width := by end
  slam() begin self.open(-1) end
  jam() begin self.width := 0 end
  close() post Shut: width = 0
  square(x : Integer) begin end pre: x * x = 49 + width and x < 0
  never(x : Integer) begin end pre: x * x = 2
  grow() : Integer post Wider: width > width@pre + 6 post: result = 2 * width
  vanish() post A: width = 1 post B: width = 2
  isWide() : Boolean = width > 5
statemachines psm Use states s : initial  shut [width = 0]  ajar [width > 0]
  transitions s -> shut {create}  shut -> ajar {[by < 9] open()}  ajar -> shut {close()} end
end)";

TEST_CASE("state machines refuse calls and check outcomes, with a body or without") {
  Stepping door("m.use", doorModel, "!create d : Door");
  CHECK(door.fire("d.close()") == "protocol Door::Use");
  CHECK(door.fire("d.open(9)") == "protocol Door::Use");
  CHECK(door.fire("d.open(0)") == "state Door::Use");
  CHECK(door.fire("d.open(3)") == "");
  CHECK(door.fire("d.slam()") == "action Door::slam");
  CHECK(door.fire("d.jam()") == "state Door::Use::ajar");
  CHECK(door.value("d.oclInState(ajar)") == "true");
  CHECK(door.fire("d.close()") == "");
  CHECK(door.value("Sequence{d.oclInState(shut), d.width}") == "Sequence{true,0}");
}

TEST_CASE("the solver finds the arguments and effects that the evaluator cannot") {
  Stepping door("m.use", doorModel, "!create d : Door");
  CHECK(door.stepper.fireable(door.trace.end()) ==
        Fireable{"d.grow", "d.jam", "d.open", "d.slam", "d.square", "d.vanish"});
  const Offer offer =
      door.stepper.offer(door.trace.end(), door.reader.openCall(door.typed("square"), door.trace.end()), 5);
  REQUIRE(offer.calls.size() == 1);
  CHECK(toString(offer.calls[0].arguments[1]) == "-7");
  REQUIRE(door.fire("d.open(1)") == "");
  // What the solver said of one width must not be taken for another.
  CHECK(door.stepper.fireable(door.trace.end()) == Fireable{"d.close", "d.grow", "d.jam", "d.slam", "d.vanish"});
  CHECK(door.fire("d.vanish()") == "postcondition Door::vanish::B");
  REQUIRE(door.fire("d.grow()") == "");
  CHECK(door.value("d.width > 7") == "true");
  CHECK(toString(door.trace.steps.back().effect->result) == door.value("2 * d.width"));
}

TEST_CASE("an event is left out of the fireable set only if all its arguments are ruled out") {
  const std::array<const char*, 3> cases[] = {
      {"Integer", "x + x = total * 10", "t"},
      {"Integer", "x * 3 = total", ""},
      {"Integer", "x > total and -x / 2 > -350.5", ""},
      {"Integer", "x * x = total * total * 9", "t"},
      {"Integer", "x * x = total", ""},
      {"Integer", "let all = Set{1, total} in all->includes(x) and x > 700", ""},
      {"Real", "x > 0 and x * 1000 < 1", "t"},
      {"Real", "x > total and x < total", ""},
      {"String", "x.size() >= 12", "t"},
      {"String", "x.indexOf('@') > 1 and x.size() > 5", "t"},
      {"String", "x <> 'string1'", "t"},
      {"String", "x = 'a' and x = 'b'", ""},
      {"String", "x.size() = 7 and x.indexOf('-') = 3 and x.toUpper() = x", "t"},
      {"String", "x.size() = 2 and x.indexOf('-') = 3", ""},
      {"Real", "x * x * 4 = 9 and x < 0", "t"},
      {"Set(Integer)", "x->size() = 5", "t"},
      {"Set(Integer)", "x->size() > 4 and x->sum() = total", "t"},
      {"Set(Integer)", "x->size() <= 5 and x->sum() = total and x->forAll(i | i < 100)", ""},
      {"Set(Integer)", "x->sum() = total and x->forAll(i | i < 40)", "t?"}};
  for (const auto& [type, condition, event] : cases) {
    INFO(condition);
    Stepping net("n.net", std::string("net N globals total : Integer init = 700 transition t(x : ") + type +
                              ") pre: " + condition + " end");
    const Fireable fireable = net.stepper.fireable(net.trace.end());
    CHECK((fireable.empty() ? "" : fireable.front()) == event);
  }
}

TEST_CASE("without bounds, an effect takes any value") {
  Stepping bank("m.use", R"(model M class A attributes n : Integer init = 5  r : Real init = 0.5 operations
      take(k : Integer) post: n + k = n@pre
      halve() post: r * 2 = r@pre
      third() post: r * 3 = r@pre
      grow() post: n - 1 = n@pre * n@pre end)",
                "!create a : A");
  for (const char* call : {"take(100)", "halve", "third", "grow"}) CHECK(bank.fire(call) == "");
  CHECK(bank.value("a.n = 9026 and a.r * 12 = 1") == "true");
}

/// With every object, and every Integer from -1 to 8, as each argument.
std::vector<Call> acceptedByBruteForce(const ObjectModel& state) {
  const Model& model = state.model();
  Evaluator evaluator(state, {});
  std::vector<Call> calls;
  for (const ObjectId receiver : state.objects()) {
    for (const OperationId operation : stepOperations(model, state[receiver].identity->cls)) {
      std::vector<std::vector<Value>> columns{{Value(state[receiver].identity)}};
      for (const Parameter& parameter : model.operations[operation].parameters) {
        std::vector<Value>& column = columns.emplace_back();
        if (parameter.type.is(TypeKind::Class)) {
          for (const ObjectId id : state.objectsOf(parameter.type.classId())) column.emplace_back(state[id].identity);
        }
        for (int number = -1; number <= 8 && parameter.type.is(TypeKind::Integer); ++number)
          column.push_back(Value::integer(number));
      }
      forEachCombination(columns, [&](const std::vector<Value>& arguments) {
        if (!refusalOf(evaluator, {operation, arguments})) calls.push_back({operation, arguments});
      });
    }
  }
  return calls;
}

TEST_CASE("along random walks through the examples, what is fireable is what brute force finds") {
  Sources files;
  const auto text = [&](const char* path) { return files.load(projectPath(path)).text; };
  Stepping balancer("b.net", text("models/load-balancer/balancer.net"));
  Stepping library("l.use", text("models/library/library.use"), text("models/library/opening.soil"));
  std::mt19937 random(7);
  for (Stepping* walk : {&balancer, &library}) {
    for (int step = 0; step < 80; ++step) {
      const std::vector<Call> calls = acceptedByBruteForce(walk->trace.end());
      std::set<std::string> events;
      for (const Call& call : calls) events.insert(eventName(walk->model, call.operation, call.receiver()));
      REQUIRE(walk->stepper.fireable(walk->trace.end()) == Fireable(events.begin(), events.end()));
      walk->trace.add(walk->stepper.fire(walk->trace.end(), calls.at(random() % calls.size())));
      const TraceStep& taken = walk->trace.steps.back();
      REQUIRE_MESSAGE(taken.effect, taken.breach->name);
      CHECK_FALSE(firstDifference(taken.effect->state, walk->trace.end(), walk->trace.start));
    }
  }
}

TEST_CASE("a long trace that makes and destroys objects keeps few gaps among their ids") {
  Stepping churn("m.use", R"(model M
    class Job attributes n : Integer end
    class Desk attributes last : Job
      operations swap() begin declare old : Job; old := self.last; self.last := new Job; self.last.n := old.n + 1; destroy old end
    end)",
                 "!new Desk('d')\n!d.last := new Job\n!d.last.n := 0");
  for (int step = 0; step < 200; ++step) REQUIRE(churn.fire("d.swap()") == "");
  CHECK(churn.value("Job.allInstances.n") == "Bag{200}");
  CHECK(churn.trace.end().idLimit() < 50);
}

TEST_CASE("states differ by their links, and by the order of those only where an end can see it") {
  Inputs inputs;
  const Model model =
      inputs.model("model M class A end class B end association L between A[*] B[*] role bs ordered end");
  const auto difference = [&](const std::string& one, const std::string& other) {
    const std::string objects = "!create a, z : A\n!create b, c : B\n";
    const auto found = firstDifference(inputs.state(model, objects + one).objects,
                                       inputs.state(model, objects + other).objects, ObjectModel(model));
    return found ? found->subject + ": " + found->expected + ", " + found->actual : "";
  };
  const std::string ab = "!insert (a, b) into L\n";
  const std::string ac = "!insert (a, c) into L\n";
  const std::string zc = "!insert (z, c) into L\n";
  CHECK(difference(ab + zc, zc + ab) == "");
  CHECK(difference(ab, ab + ac) == "the link (a, c) of L: absent, present");
  CHECK(difference(ab + ac, ac + ab) == "the next link in the order of L::bs: (a, b), (a, c)");
  CHECK(difference("", "!destroy z") == "z: an object of A, absent");
}

}  // namespace
}  // namespace specimen
