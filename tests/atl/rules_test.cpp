#include "graphs.hpp"

namespace specimen::graphs {

TEST_CASE("a binding gets the targets of the sources in it, flattened and without undefined values") {
  CHECK(targetOf("rule R { from s : P!Node to t : Q!Node (name <- s.name, parts <- Sequence{s.parts, OclUndefined}, "
                 "next <- s.next) }") ==
        "<q:Node name='a'><parts name='b' next='//@parts.1'/><parts name='c'/></q:Node>");
}

TEST_CASE("a binding adds to a many-valued feature, and <:= replaces") {
  CHECK(targetOf("rule R { from s : P!Leaf to t : Q!Node (tags <- 'x', tags <- Sequence{'y', 'x'}), u : Q!Node (tags "
                 "<- 'x', tags <:= 'y') }") ==
        "<q:Node><tags>x</tags><tags>y</tags></q:Node><q:Node><tags>y</tags></q:Node>");
}

TEST_CASE("an object leaves its container for the next one, by either end") {
  CHECK(targetOf("rule R { from s : P!Leaf to t : Q!Node (name <- 't', parts <- v), u : Q!Node (name <- 'u'), v : "
                 "Q!Node (whole <- u) }") == "<q:Node name='t'/><q:Node name='u'><parts/></q:Node>");
}

TEST_CASE("an object that comes back to its container is the last there") {
  CHECK(targetOf("rule R { from s : P!Leaf to t : Q!Node (parts <- Sequence{a, b}), a : Q!Node (name <- 'a'), b : "
                 "Q!Node (name <- 'b') "
                 "do { b.parts <- a; t.parts <- a; } }") == "<q:Node><parts name='b'/><parts name='a'/></q:Node>");
}

TEST_CASE("each end of a reference keeps its own order") {
  CHECK(targetOf("rule R { from s : P!Leaf to a : Q!Node, b : Q!Node, c : Q!Node, d : Q!Node "
                 "do { b.uses <- c; a.uses <- d; a.uses <- c; b.uses <- d; } }") ==
        "<q:Node uses='/3 /2'/><q:Node uses='/2 /3'/><q:Node users='/1 /0'/><q:Node users='/0 /1'/>");
}

TEST_CASE("a lazy rule makes a target at each call, and a unique one only once") {
  const std::string rules =
      "lazy rule L { from s : P!Node to t : Q!Node (name <- s.name) }"
      "rule R { from s : P!Leaf to t : Q!Node (parts <- Sequence{thisModule.L(s), thisModule.L(s)}) }";
  CHECK(targetOf(rules) == "<q:Node><parts name='c'/><parts name='c'/></q:Node>");
  CHECK(targetOf("unique " + rules) == "<q:Node><parts name='c'/></q:Node>");
}

TEST_CASE("a rule call in a costly loop is never taken from memory") {
  std::string many = "0";
  for (int i = 1; i < 100; ++i) many += ", " + std::to_string(i);
  CHECK(targetOf("helper def : calls : Integer = 0; helper def : many : Sequence(Integer) = Sequence{" + many +
                 "};"
                 "rule Count() { do { thisModule.calls <- thisModule.calls + 1; true; } }"
                 "endpoint rule E() { to t : Q!Node do { for (i in Sequence{1, 2, 3}) {"
                 "  thisModule.many->iterate(x; all : OclAny = Sequence{} | all->including(thisModule.Count()));"
                 "  thisModule.many->select(x | thisModule.Count()); } t.size <- thisModule.calls; } }") ==
        "<q:Node size='600'/>");
}

TEST_CASE("resolveTemp finds a further target, also of several sources") {
  CHECK(targetOf("rule A { from s : P!Leaf to t : Q!Node (next <- thisModule.resolveTemp(Tuple{y = s, x = s.whole}, "
                 "'second')) }"
                 "rule B { from x : P!Node, y : P!Leaf (y.whole = x) to first : Q!Node, second : Q!Node (next <- "
                 "thisModule.resolveTemp(y, 't')) }") == "<q:Node next='/2'/><q:Node/><q:Node next='/0'/>");
}

TEST_CASE("distinct foreach deals out a collection") {
  CHECK(targetOf("rule R { from s : P!Node (s.name = 'a') to t : Q!Node (parts <- each),"
                 "each : distinct Q!Node foreach (p in s.parts) (name <- p.name, size <- Sequence{7, 8}) }") ==
        "<q:Node><parts name='b' size='7'/><parts name='c' size='8'/></q:Node>");
}

TEST_CASE("a subrule inherits guard, variables and bindings, and may come first") {
  CHECK(targetOf("rule Sub extends Base { from s : P!Leaf (s.size = 0) using { more : String = text + '!'; } to t : "
                 "Q!Leaf (label <- more, size <- 9) }"
                 "rule Base { from s : P!Node (s.name <> 'a') using { text : String = s.name; } to t : Q!Node (name <- "
                 "text, size <- 1) }") == "<q:Node name='b' size='1'/><q:Leaf name='c' size='9' label='c!'/>");
  CHECK(targetOf("abstract rule Base { from s : P!Node to t : Q!Node (name <- s.name) }"
                 "rule Sub extends Base { from s : P!Node (s.size = 2) to t : Q!Node }") == "<q:Node name='b'/>");
}

TEST_CASE("a rule with a guard is tried before its subrules without one") {
  CHECK(targetOf("rule Base { from s : P!Node (s.size = 0) to t : Q!Node } rule Sub extends Base { from s : P!Leaf to "
                 "t : Q!Leaf }") == "<q:Node/>");
}

TEST_CASE("statements run between the entry point and the end point") {
  CHECK(targetOf("helper def : log : Q!Node = OclUndefined;"
                 "endpoint rule Last() { do { thisModule.log.tags <- 'last'; } }"
                 "rule Make(name : String) { to t : Q!Node (name <- name) do { t; } }"
                 "rule R { from s : P!Node using { n : Integer = 0; } do { for (p in s.parts) { n <- n + 1; }"
                 "  if (n > 0) thisModule.log.size <- n; else { thisModule.log.tags <- s.name; } } }"
                 "entrypoint rule First() { do { thisModule.log <- thisModule.Make('log'); } }") ==
        "<q:Node name='log' size='2'><tags>b</tags><tags>c</tags><tags>last</tags></q:Node>");
}

TEST_CASE("a reverse binding puts the target into another") {
  CHECK(targetOf("rule R { from s : P!Node (s.name = 'a') to t : Q!Node } rule L { from s : P!Leaf to t : Q!Node -> "
                 "(s.whole.parts) (name <- s.name) }") == "<q:Node><parts name='c'/></q:Node>");
}

TEST_CASE("refining reads the unchanged input, keeps the rest, and drops references to what goes") {
  const std::string refining = comments + "module M; create OUT : P refining IN : P;";
  CHECK(transformWith(refining + "rule R { from s : P!Node (s.size < 2) to t : P!Node (name <- s.name + if "
                                 "s.whole.oclIsUndefined() then '!' else s.whole.name endif) }")
            .target ==
        "<p:Node name='a!' size='1'><parts name='b' size='2' next='//@parts.1'/><parts xsi:type='p:Leaf' name='ca' "
        "label='x'/></p:Node>");
  CHECK(transformWith(refining + "rule R { from s : P!Leaf to drop }").target ==
        "<p:Node name='a' size='1'><parts name='b' size='2'/></p:Node>");
}

TEST_CASE("a runtime error shows its line, the calls and the source, and writes nothing") {
  const Transformed done = transformWith(heading +
                                             "helper context P!Node def : far : String =\n  self.next.name;\n"
                                             "rule R { from s : P!Leaf to t : Q!Node (name <- s.far) }",
                                         tree, "--json");
  CHECK(done.code == 1);
  CHECK(done.target == "no file");
  CHECK(mentions(done.err, "m.atl:5:3: error: cannot read 'name' of an undefined value"));
  CHECK(mentions(done.err, "in helper far at m.atl:5:3\n    on the P!Leaf 'c' at in.xmi:2:"));
  CHECK(mentions(done.err, "in rule R at m.atl:6:49"));
  CHECK(done.json()["fault"]["kind"] == "runtime-error");
  CHECK(done.json()["fault"]["stack"].size() == 2);
}

TEST_CASE("a value that a feature cannot hold is an error") {
  const auto errorOf = [](const std::string& binding) {
    return transformWith(heading + "rule R { from s : P!Leaf to t : Q!Node (" + binding + ") }").err;
  };
  CHECK(mentions(errorOf("name <- 1"), "cannot hold the Integer 1"));
  CHECK(mentions(errorOf("size <- 1.5"), "cannot hold the Real 1.5"));
  CHECK(mentions(errorOf("next <- 'x'"), "cannot hold the String 'x'"));
  CHECK(mentions(errorOf("nme <- 'x'"), "did you mean 'name'?"));
  CHECK(mentions(errorOf("parts <- t"), "would contain itself"));
  CHECK(errorOf("weight <- 2") == "");
}

TEST_CASE("two rules for one object conflict, unless one is nodefault") {
  const std::string rules = "rule A { from s : P!Node to t : Q!Node }\nrule B { from s : P!Leaf to t : Q!Node }";
  const Transformed done = transformWith(heading + rules, tree, "--json");
  CHECK(done.code == 1);
  CHECK(done.json()["fault"]["kind"] == "rule-conflict");
  CHECK(done.json()["fault"]["location"] == "m.atl:4:6");
  CHECK(targetOf("nodefault " + rules) == "<q:Node/><q:Node/><q:Node/><q:Node/>");
}

TEST_CASE("an unresolved binding is one warning for its place") {
  const Transformed done = transformWith(
      heading + "rule R { from s : P!Node (s.name = 'a') to t : Q!Node (parts <- s.parts) }", tree, "--json");
  CHECK(done.code == 0);
  CHECK(done.target == "<q:Node/>");
  CHECK(mentions(done.err, "m.atl:4:56: warning: 'parts' is left without the P!Node 'b'"));
  REQUIRE(done.json()["warnings"].size() == 1);
  CHECK(done.json()["warnings"][0]["count"] == 2);
}

TEST_CASE("a single-valued feature gets the first of several values, with a warning") {
  const Transformed done =
      transformWith(heading + "rule R { from s : P!Leaf to t : Q!Node (name <- Sequence{'x', 'y'}) }");
  CHECK(done.target == "<q:Node name='x'/>");
  CHECK(mentions(done.err, "only the first of these 2"));
}

}  // namespace specimen::graphs
