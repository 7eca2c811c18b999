#include "model/net.hpp"

#include "eval/evaluator.hpp"
#include "faults.hpp"
#include "formats/net/marking.hpp"
#include "formats/trace/trace_text.hpp"

namespace specimen {
namespace {

const std::string netPrelude = R"(net N
type Small = Integer inv: self < 9
token T attributes n : Small  peer : T end
token U end
place p, q : T
place r : U
globals g : Integer init = 4
)";

Model netOf(Inputs& inputs, const std::string& rest) {
  return readModel(inputs.sources.add("test.net", netPrelude + rest));
}

TEST_CASE("a net's arcs know their places, and whether they keep, make or consume a token") {
  Inputs inputs;
  const Model model =
      netOf(inputs, "transition t(k : Small) in a from p in b from p out a to q out new u to r pre: k > g end");
  const Net::Transition& transition = model.net->transitions.at(0);
  std::string arcs;
  for (const auto* list : {&transition.inputs, &transition.outputs}) {
    for (const Net::Arc& arc : *list)
      arcs += arc.token.name + model.net->places[arc.place].name + (arc.isPaired ? "= " : "! ");
  }
  CHECK(arcs == "ap= bp! aq= ur! ");
  std::string conditions;
  for (const Condition& condition : model.operations[transition.operation].preconditions)
    conditions += condition.name + ";";
  CHECK(conditions == "a from p;b from p;k_Small;pre1;");
}

TEST_CASE("places and globals go by their names in any expression, and a marking may name later tokens") {
  Inputs inputs;
  const Model model = netOf(inputs,
                            "operations twice(k : Integer) : Integer = 2 * k + g\n"
                            "marking a in p (n = 1, peer = b) b in q (n = 2 + 3); c in p u in r end");
  const ScriptState state{initialMarking(model, {})};
  const auto valueOf = [&](std::string_view text) {
    return toString(Evaluator(state.objects, {}).evaluate(inputs.expression(state, text)));
  };
  CHECK(valueOf("p") == "Set{a,c}");
  CHECK(valueOf("a.peer.n + g") == "9");
  CHECK(valueOf("q->collect(twice(n))") == "Bag{14}");
  CHECK(valueOf("b.place = #q") == "true");
  CHECK(countObjects(state.objects) == 4);
}

TEST_CASE("a literal that is also a place's name takes the type of what it meets") {
  Inputs inputs;
  const Model model = netOf(inputs, "enum E {q} globals e : E init = #q  marking a in q end");
  const ScriptState state{initialMarking(model, {})};
  CHECK(Evaluator(state.objects, {})
            .evaluate(inputs.expression(state, "a.place = #q and #q = a.place and e = #q"))
            .isTrue());
}

TEST_CASE("the faults of a net are told in its own words") {
  Inputs inputs;
  checkFaults(
      [&](const std::string& text) { netOf(inputs, text); },
      {{"place s : Tt", "8:11: unknown token type 'Tt' (did you mean 'T'?)"},
       {"place s : Integer", "'Integer' is not a token type"},
       {"place g : T", "the net already has a place or a global named 'g'"},
       {"token V end", "no place holds tokens of the type 'V'"},
       {"token V attributes place : Integer end place v : V", "every token has the attribute 'place'"},
       {"token V attributes x : Integer place v : V", "expected 'end'"},
       {"enum TPlace {x}", "'TPlace' is the type of the places of 'T'"},
       {"enum N {x}", "already has a type"},
       {"type Small = Real inv: true", "the net already has a type named 'Small'"},
       {"type T2 = Integer inv: self + 1 globals h : T2 i : T2", "a type's constraint must be of type Boolean"},
       {"operations f(x : Small) : Integer = x", "'Small' has a constraint, which nothing would check here"},
       {"transition t in a from pp end", "unknown place 'pp' (did you mean 'p'?)"},
       {"transition t in a p end", "expected 'from' and a place"},
       {"transition t out a to p end", "no input arc of 't' takes a token 'a' (to make a token, write 'out new a')"},
       {"transition t in a from p out a to r end", "the place 'r' holds tokens of the type U, not T"},
       {"transition t in a from p out a to p out a to q end", "the token 'a' already has an output arc"},
       {"transition t(a : Integer) in a from p end", "'t' already has a token or an argument named 'a'"},
       {"transition t end transition t end", "the net already has a transition or an operation named 't'"},
       {"transition t pre x: true post x: true end", "'t' already has a condition named 'x'"},
       {"transition t out new a to p pre: a.n > 0 end", "unknown name 'a'"},
       {"transition t pre: g@pre = 1 end", "'@pre' is allowed only in a postcondition"},
       {"transition t begin gg := 1 end end", "unknown global or variable 'gg' (did you mean 'g'?)"},
       {"transition t begin g := 'x' end end", "g must be of type Integer, not String"},
       {"transition t begin new T end end", "only an arc can make a token"},
       {"transition t begin for x in p do destroy x end end end", "only an arc can consume a token"},
       {"transition t in a from p begin a.place := #q end end", "only an arc can move a token"},
       {"transition t begin p := q end end", "only an arc can move a token"},
       {"transition t in a from p begin a := a.peer end end", "only an arc can bind a token"},
       {"operations clear() begin destroy p end", "only an arc can consume a token"},
       {"marking a in p end marking b in p end", "the net already has a marking"},
       {"marking a in p a in q end", "the token 'a' is named twice"},
       {"marking net in p end", "'net' is the net itself"},
       {"marking a in p (m = 1) end", "unknown attribute 'm' for T"},
       {"marking a in p (n = 1, n = 2) end", "'n' is set twice"},
       {"marking a in p (place = #q) end", "'place' follows from the marking"},
       {"marking h = 1 end", "unknown global 'h'"},
       {"globals x : Integer = 0", "expected 'init' or 'derive' before the value"},
       {"transition t pre: true in a from p end", "arcs come before conditions and actions"},
       {"enum E {q} inv: Set{#q}->notEmpty()", "'#q' is ambiguous (write E::q or TPlace::q)"},
       {"marking a gone end", "unknown token 'a'"}});
}

TEST_CASE("bounds for a net cannot ask for a state that is no marking") {
  Inputs inputs;
  checkFaults(
      [&](const std::string& text) { inputs.bounds(netOf(inputs, ""), text); },
      {{"N_max = 2", "'N' is the net, of which there is one"}, {"T_place_min = 0", "every token is in a place"}});
}

TEST_CASE("a trace is divided into its parts, however it was saved") {
  Inputs inputs;
  const TraceText trace = readTraceText(
      inputs.sources.add("t",
                         "\xEF\xBB\xBFspecimen trace 1\r\n-- why\r\nstart\r\n\tg = 1\r\n\r\n-- first\r\nfireable a, b "
                         "-- both\r\nfire\ta('--')\r\n"
                         "returns 3\r\n  g = 2\r\n  x gone \r\nfire b()\r\nviolates arc b::x from p\r\nfireable"));
  CHECK(trace.notes == std::vector<std::string>{"why"});
  CHECK(textOf(trace.start) == "g = 1");
  REQUIRE(trace.steps.size() == 2);
  CHECK(trace.steps[0].notes == std::vector<std::string>{"first", "both"});
  CHECK(textOf(trace.steps[0].fireable) == "a, b");
  CHECK(textOf(trace.steps[0].call) == "a('--')");
  CHECK(textOf(trace.steps[0].result) == "3");
  CHECK(textOf(trace.steps[0].changes) == "g = 2\n  x gone");
  CHECK_FALSE(trace.steps[1].fireable);
  CHECK(textOf(trace.steps[1].violation) == "arc b::x from p");
  CHECK((trace.fireableAtEnd && textOf(trace.fireableAtEnd).empty()));
}

TEST_CASE("a malformed trace is refused at its line") {
  const std::string head = "specimen trace 1\n";
  Inputs inputs;
  checkFaults([&](const std::string& text) { readTraceText(inputs.sources.add("t", text)); },
              {{"", "this is not a trace"},
               {"specimen trace 2", "reads traces of version 1, not '2'"},
               {head + "  g = 1", "2:3: an indented line must follow 'start'"},
               {head + "start\ng = 1", "3:1: expected 'start', 'fireable'"},
               {head + "start g = 1", "goes on indented lines"},
               {head + "fire a\nstart", "'start' comes once"},
               {head + "fireable a\nfireable b", "stated twice"},
               {head + "violates action a", "right after a 'fire'"},
               {head + "fire a\n  g = 1\nreturns 1", "right after a 'fire'"},
               {head + "fire a\nviolates", "needs the kind and the name"},
               {head + "fire a\nviolates action a\n  g = 1", "4:3: an indented line"}});
}

}  // namespace
}  // namespace specimen
