#include "graphs.hpp"

namespace specimen::graphs {
namespace {

/// Enough of them for an index. The size of each is its number modulo 5.
std::string nodes(const std::string& further = "") {
  std::string text;
  for (int i = 0; i < 40; ++i)
    text += fmt::format(R"(<p:Node name="n{}" size="{}" next="/{}" uses="/{}"/>)", i, i % 5, i / 2, i % 3);
  return text + further;
}

}  // namespace

TEST_CASE("ATL computes as Java does") {
  const std::pair<std::string, std::string> cases[] = {
      {"true or false and false", "false"},
      {"2147483647 + 1", "-2147483648"},
      {"-7 div 2", "-3"},
      {"-7 mod 2", "-1"},
      {"1 / 0", "Infinity"},
      {"0 / 0 = 0 / 0", "false"},
      {"0.1 + 0.2", "0.30000000000000004"},
      {"Sequence{4 / 2, 1e7, 0.00012}", "Sequence {2.0, 1.0E7, 1.2E-4}"},
      {"(-2.5).round()", "-2"},
      {"'a' + 1 + #b", "a1b"},
      {"Sequence{'abc'.indexOf('c'), 'abc'.indexOf('x'), Sequence{5}->indexOf(6)}", "Sequence {2, -1, 0}"},
      {"'abc'.substring(4, 3) + 'a.b'.replaceAll('.', '-') + 'a1'.regexReplaceAll('[0-9]', '#')", "a-ba#"},
      {"if OclUndefined then 1 else 2 endif", "2"},
      {"Sequence{Sequence{}->first(), Sequence{}->sum(), Sequence{1}->any(x | x > 1)}",
       "Sequence {OclUndefined, OclUndefined, OclUndefined}"},
      {"Set{1, 2}->collect(x | Sequence{x})", "Sequence {Sequence {1}, Sequence {2}}"},
      {"Set{'a', 'p', 'b'}->asSequence()", "Sequence {'p', 'a', 'b'}"},
      {"OrderedSet{2, 1}->union(Sequence{1, 3})->prepend(3)", "OrderedSet {3, 2, 1}"},
      {"Map{('a', 1), ('b', 2)}->including('a', 3).get('a')", "3"},
      {"Tuple{a = 1, b : String = 'x'}.b", "x"},
      {"P!Node.allInstances()->sortedBy(n | -n.size)->collect(n | n.name)->sum()", "bac"},
      {"P!Leaf.allInstances()->first().refImmediateComposite().refGetValue('name')", "a"},
      {"P!Node.allInstances()->collect(n | n.oclType().name)", "Sequence {'Node', 'Node', 'Leaf'}"},
      {"OclUndefined.oclIsKindOf(P!Node) or 'a'.oclIsTypeOf(Integer)", "false"},
  };
  for (const auto& each : cases) {
    CAPTURE(each.first);
    CHECK(valueOf(each.first) == each.second);
  }
}

TEST_CASE("ATL stops where its engine does") {
  const std::pair<std::string, std::string> cases[] = {
      {"false and OclUndefined.name", "cannot read 'name'"},
      {"Sequence{1, 0}->exists(x | 1 div x = 1)", "division by zero"},
      {"Sequence{1}->at(2)", "out of range"},
      {"'abc'.substring(2, 4)", "out of range"},
      {"'1.5'.toInteger()", "no such number"},
      {"1 + 'a'", "needs a number"},
      {"P!Node.allInstances().name", "a collection has no feature"},
      {"1->select(x | true)", "needs a collection"},
      {"Sequence{1}->select(x | x)", "not true or false"},
      {"P!Nod", "has no class 'Nod'"},
      {"Sequence{1}->size(2)", "takes 0 arguments"},
  };
  for (const auto& each : cases) {
    CAPTURE(each.first);
    CHECK(mentions(valueOf(each.first), each.second));
  }
}

TEST_CASE("the receiver's class picks the helper, which may call the one above") {
  CHECK(valueOf("P!Node.allInstances()->collect(n | n.kind())->append(1.kind())",
                "helper context OclAny def : kind() : String = 'any';"
                "helper context P!Leaf def : kind() : String = 'leaf ' + super.kind();"
                "helper context P!Node def : kind() : String = 'node';") ==
        "Sequence {'node', 'node', 'leaf node', 'any'}");
}

TEST_CASE("a helper attribute is computed once for each object") {
  const Transformed done = transformWith(heading +
                                         "helper context P!Node def : loud : String = self.name.debug('asked');"
                                         "rule R { from s : P!Leaf to t : Q!Node (name <- s.loud + s.loud) }");
  CHECK(done.err == "asked: 'c'\n");
}

TEST_CASE("an accumulator that grows in place has ATL's meaning") {
  CHECK(valueOf("P!Node.allInstances()->iterate(n; all : OclAny = Sequence{} | if all->includes(n.size) then all else "
                "Sequence{n.size}->iterate(s; inner : OclAny = all | inner->including(s)) endif)",
                "", nodes()) == "Sequence {0, 1, 2, 3, 4}");
  CHECK(valueOf("'abcdefgh'.toSequence()->iterate(c; text : String = '' | if OclUndefined then text else text + c + 1 "
                "endif)") == "a1b1c1d1e1f1g1h1");
}

TEST_CASE("a loop with an index gives what one without gives") {
  for (const std::string condition : {"x.size = n.size", "n = x.next and x.size > 1", "x.uses->includes(n)",
                                      "x.size = n.size and x.next = n.next and n.size < 3"}) {
    CAPTURE(condition);
    const auto query = [](const std::string& body) {
      return valueOf("P!Node.allInstances()->collect(n | P!Node.allInstances()->select(x | " + body + "))", "",
                     nodes());
    };
    CHECK(mentions(query(condition), "P!n"));
    CHECK(query(condition) == query("not not (" + condition + ")"));
  }
}

TEST_CASE("an index hides no error, and follows a change") {
  CHECK(mentions(
      valueOf("Sequence{1, 2, 3, 'x'}->collect(k | P!Node.allInstances()->select(x | x.size = k))", "", nodes()),
      "needs a number"));
  CHECK(targetOf("helper def : having(k : Integer) : Integer = P!Node.allInstances()->select(x | x.size = k)->size();"
                 "endpoint rule E() { to t : Q!Node (name <- '' + thisModule.having(1) + thisModule.having(2) + "
                 "thisModule.having(3))"
                 "do { P!Node.allInstances()->first().size <- 3; t.size <- thisModule.having(3); } }",
                 nodes()) == "<q:Node name='888' size='9'/>");
}

TEST_CASE("a join takes steps in proportion to the source") {
  // Without an index, this needs 2,000 to the third steps, far past the limit.
  std::string source;
  for (int i = 0; i < 2000; ++i) source += fmt::format(R"(<p:Node size="{}"/>)", i);
  CHECK(valueOf("P!Node.allInstances()->select(n | P!Node.allInstances()->exists(x | x.size = n.size + 1 and "
                "P!Node.allInstances()->exists(y | y.size = x.size + 1)))->size()",
                "", source) == "1998");
}

}  // namespace specimen::graphs
