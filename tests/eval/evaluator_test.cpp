#include <fmt/format.h>

#include <random>

#include "fixture.hpp"

// The conformance suite holds what agrees with USE. These are the differences, the limits and the shortcuts.
namespace specimen {
namespace {

TEST_CASE("numbers and strings are exact") {
  Fixture().expect({
      {"2147483647 + 1", "2147483648"},
      {"Sequence{1..25}->iterate(i; p : Integer = 1 | p * i)", "15511210043330985984000000"},
      {"0.1 + 0.2 = 0.3", "true"},
      {"1 / 3 * 3", "1.0"},
      {"1.000000001 = 1.0", "false"},
      {"Sequence{2.0.sqrt(), 0.09.sqrt(), (-4.0).sqrt(), 27.pow(1 / 3)}", "Sequence{1.4142135623730951,0.3,null,3.0}"},
      {"Set{0.0 * -1, 0.0}", "Set{0.0}"},
      {"let r : Real = -3 in r.abs()", "3"},
      {"Sequence{'NaN'.toReal(), '1.5f'.toReal(), '99999999999'.toInteger()}", "Sequence{null,1.5,99999999999}"},
      {"let s = 'a😀b' in Sequence{s.size(), s.at(2), s.indexOf('b'), s.substring(2, 3)}", "Sequence{3,'😀',3,'😀b'}"},
      {"Sequence{'straße'.toUpper(), 'ß'.equalsIgnoreCase('ss'), 'É'.equalsIgnoreCase('é')}",
       "Sequence{'STRASSE',false,true}"},
      {"Sequence{'abc'.split(''), ''.split(','), ','.split(','), 'a'.split('(')}",
       "Sequence{Sequence{'a','b','c'},Sequence{''},Sequence{},null}"},
  });
}

TEST_CASE("what OCL leaves open goes by printed order") {
  Fixture().expect({
      {"Set{3, 1, 2}->any(x | x > 1)", "2"},
      {"Bag{'b', 'a', 'b'}->iterate(x; s : String = '' | s + x)", "'abb'"},
      {"Set{4, 3, 2, 1}->sortedBy(x | x.mod(2))", "OrderedSet{2,4,1,3}"},
      {"Sequence{9, 5, 9}->closure(x | x div 2)", "OrderedSet{9,5,0,1,2,4}"},
      {"Sequence{3, 1, 2}->shuffle()", "Sequence{3,1,2}"},
      {"OrderedSet{4, 5}->insertAt(1, 5)", "OrderedSet{4,5}"},
      {"Set{Set{1}, null}->flatten()", "Set{null,1}"},
      {"oclUndefined(OrderedSet(Integer))->append(1)", "null"},
  });
}

TEST_CASE("navigation follows the links of the state as it is") {
  Fixture(R"(model M
    class A end
    class B end
    association One between A[*] role ones B[0..1] role one end
    association List between A[*] role lists B[*] role list ordered end
    association Keyed between A[0..1] role keeper qualifier (k : Integer) B[0..1] role kept end
    association Back between A[*] role backs B[*] role back ordered derived = self.list->reverse() end
    associationclass Tie between A[*] role left B[*] role right end
    associationclass Knot < Tie between A[*] role up B[*] role down end)",
          "!create a : A\n!create b, c, d : B\n"
          "!insert (a, b) into One; insert (a, c) into One\n"
          "!insert (a, d) into List; insert (a, b) into List; insert (a, c) into List\n"
          "!insert (a {1}, b) into Keyed; insert (a {2}, b) into Keyed\n"
          "!insert (a, b) into Tie; insert (a, c) into Knot")
      .expect({
          {"a.one", "null"},
          {"a.list", "OrderedSet{d,b,c}"},
          {"Sequence{a.kept[2], a.kept[3], b.keeper}", "Sequence{b,null,a}"},
          {"a.kept", "Bag{b,b}"},
          {"a.back", "OrderedSet{c,b,d}"},
          {"d.backs", "Set{a}"},
          {"a.right", "Set{b,c}"},
          {"a.tie", "Set{Knot1,Tie1}"},
          {"a.down", "Set{c}"},
          {"One.allInstances.one", "Bag{b,c}"},
      });
}

TEST_CASE("runaway work reaches a limit, and evaluation goes on afterwards") {
  const std::string tooDeep = "limit: operations or derivations call each other more than 10000 deep";
  const std::string tooMany = "limit: a collection has more than 10000000 elements";
  Fixture fixture(R"(model M
    class C
    attributes endless : Integer derived = self.endless + 1
    operations
      down(n : Integer) : Integer = if n = 0 then 0 else down(n - 1) + 1 endif
      fib(n : Integer) : Integer = if n < 2 then n else fib(n - 1) + fib(n - 2) endif
      probe() : Boolean = Set{1..9}->exists(i | i.toString() = self.probe().toString())
    end
    association Self between C[*] role sources C[*] role targets derived = self.sources end)",
                  "!create c : C");
  fixture.expect({
      {"c.endless", tooDeep},
      {"c.targets", tooDeep},
      {"c.probe()", tooDeep},
      {"c.down(10000)", tooDeep},
      {"c.down(9999)", "9999"},
      {"c.fib(100)", "354224848179261915075"},
      {"Set{1..9}->exists(i | i > 9 and c.endless = i and c.endless > 0)", "false"},
      {"Set{1..1000000000}", tooMany},
      {"Set{1..4000}->product(Set{1..4000})", tooMany},
      {"Set{1..999}->forAll(a, b, d | a + b + d > 0)", "limit: evaluation takes more than 10100000 steps"},
      {"Set{1..99}->iterate(i; s : String = 'x' | s + s)", "limit: a string is longer than 16 MiB"},
      {"Set{1..99}->iterate(i; n : Integer = 2 | n * n)", "limit: a number needs more than 100000 binary digits"},
      {"Set{1..99}->iterate(i; t : OclAny = 0 | Tuple{a = t, b = t})", "limit: a value takes more than 1024 MiB"},
      {"Set{1..9999}->iterate(i; t : OclAny = 0 | Tuple{a = t})", "limit: a value is nested more than 1000 deep"},
      {"'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'.split('(a+)+b')",
       "limit: a regular expression takes too many steps"},
  });
}

TEST_CASE("deep recursion through deep nesting does not overflow the stack") {
  std::string body = "f(n + 1)";
  for (int i = 0; i < 300; ++i) body = "Set{n}->forAll(" + body + ")";
  Fixture fixture("model M class C operations f(n : Integer) : Boolean = " + body + " end", "!create c : C");
  CHECK(fixture.valueOf("c.f(0)").starts_with("limit: "));
}

TEST_CASE("evaluation stops when told to") {
  const std::atomic<bool> interrupted = true;
  Fixture fixture;
  Evaluator evaluator(fixture.state.objects, {.interrupted = &interrupted});
  CHECK_THROWS_AS(evaluator.evaluate(fixture.inputs.expression(fixture.state, "Set{1..9}->forAll(true)")), Stopped);
}

TEST_CASE("rewordings of a key take a number of steps that is linear") {
  // Without an index, each would take 25,000,000 steps and so reach the limit.
  Fixture fixture;
  for (const char* condition : {
           "s->forAll(a | s->one(b | a.k = b.k))",
           "s->forAll(a | s->select(b | b.k > 0 and b.k = a.k)->size() = 1)",
           "s->forAll(a | s->any(b | b.hi = a.hi and a.lo = b.lo) = a)",
           "s->forAll(a, b | a <> b implies a.k <> b.k)",
           "s->forAll(a | s->forAll(b | a.k = b.k implies a = b))",
           "s->forAll(a, b | a = b or a.hi <> b.hi or a.lo <> b.lo)",
           "not s->exists(a, b | a <> b and a.k = b.k)",
           "s->forAll(a | s->excluding(a)->forAll(b | a.k <> b.k))",
           "s->forAll(a | not s->select(b | b <> a)->exists(b | a.k = b.k))",
           "s->forAll(a | s->isUnique(k) and s.k->count(a.k) = 1 and s->includes(a))",
           "not s->exists(a, b, c | a.k = 7 and b.k > 4998 and c.k > a.k + b.k)",
       }) {
    fixture.expect(
        {{std::string("let s = Set{1..5000}->collect(i | Tuple{k = i, hi = i div 70, lo = i.mod(70)}) in ") + condition,
          "true"}});
  }
}

std::string randomCondition(std::mt19937& random, int depth) {
  const std::vector<std::string> leaves{"x.a = y.a", "y.b <> x.a", "y.a = 1",  "x.a <> z.b", "x.b > 0",
                                        "y.a < x.b", "z.a = y.b",  "y.b >= 1", "true",       "false"};
  const std::vector<std::string> forms{"(not ({0}))",
                                       "({0} and {1})",
                                       "({0} or {1})",
                                       "({0} implies {1})",
                                       "if {0} then {1} else false endif",
                                       "if {0} then true else {1} endif",
                                       "if {0} then {1} else true endif",
                                       "x.some->exists(z | {0})",
                                       "y.some->forAll(z | {0})",
                                       "C.allInstances->forAll(z | {0})",
                                       "(let z = y in {0})"};
  if (depth == 0) return leaves[random() % leaves.size()];
  const std::string first = randomCondition(random, depth - 1);
  const std::string second = randomCondition(random, depth - 1);
  return fmt::format(fmt::runtime(forms[random() % forms.size()]), first, second);
}

TEST_CASE("joins and shortcuts change no value") {
  Fixture fixture("model M class C attributes a : Integer b : Integer some : Set(C) end",
                  "!for i in Sequence{0..8} do c := new C; c.a := Sequence{0, 1}->at(i.mod(3)); "
                  "c.b := Sequence{0, 1}->at(i div 3); if i > 1 then c.some := C.allInstances->select(a = 1) end end");
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::string condition = randomCondition(random, 1 + trial % 3);
    for (const char* loop : {"select", "reject"}) {
      const auto each = [&](const std::string& body) {
        return fmt::format("let z = C5 in C.allInstances->asSequence()->collectNested(x | C.allInstances->{}(y | {}))",
                           loop, body);
      };
      // Nothing looks into a `xor`.
      fixture.expect({{each(condition), fixture.valueOf(each("(" + condition + ") xor false"))}});
    }
  }
}

}  // namespace
}  // namespace specimen
