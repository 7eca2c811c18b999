#include <array>

#include "fixture.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

constexpr std::string_view modelText = R"(model M
  abstract class Thing end
  class Box < Thing
  attributes
    n : Integer init = 1
    twice : Integer init = self.n * 2
    best : Box
    others : Set(Box)
  operations
    add(k : Integer) : Integer begin self.n := self.n + k; result := self.n end
      pre positive: k > 0
      post added: n = n@pre + k and result = n
    countUp(k : Integer) begin if k > 0 then self.add(1); self.countUp(k - 1) end end
      post counted: n = n@pre + k
    spawn() : Box begin result := new Box end
      post fresh: result.oclIsNew() and not self.oclIsNew() and Box.allInstances@pre->excludes(result)
    cheat() begin self.n := 0 end
      post same: n = n@pre
    vanish() begin destroy self end
    forever() begin self.forever() end
    promise(k : Integer)
      post kept: n = n@pre + k
  end
  class Crate < Box operations add(k : Integer) : Integer begin result := -k end end
  class Door
  attributes locked : Boolean init = false
  operations
    open() begin end
    close() begin end
  statemachines
    psm Life
    states new : initial  shut  ajar [not locked]
    transitions
      new -> shut { create }
      shut -> ajar { open() }
      ajar -> shut { [not locked] close() }
    end
  end
  association Holds between Box[*] role holder Box[*] role held end
  association Near between Box[*] role far Box[*] role near derived = self.held end
  association Any between Box[*] role whole union Box[*] role bits union end
  associationclass Tape between Box[*] role one Box[*] role two end)";

const std::string start = "!create a, b : Box\n!create d : Door\n";

TEST_CASE("statements change the state") {
  const std::vector<std::array<std::string, 3>> cases{
      {"!new Box('Box2')\n!new Box\n!new Box", "Box.allInstances", "Set{Box1,Box2,Box3,a,b}"},
      {"!a.n := 5", "Sequence{a.n, a.twice}", "Sequence{5,2}"},
      {"!for i in Sequence{1..4} do if i > 2 then a.n := a.n * i else b.n := 0 end end", "a.n + b.n", "12"},
      {"!while a.n < 100 do a.n := a.n * 3 end", "a.n", "243"},
      {"!v := a.add(2)", "v", "3"},
      {"!c := new Crate\n!a.best := c\n!v := a.best.add(2)", "v", "-2"},
      {"!a.countUp(20)\n!a.countUp(3)", "a.n", "24"},
      {"!v := a.spawn()", "v", "Box1"},
      {"!insert (a, b) into Tape\n!delete (a, b) from Tape", "Tape.allInstances", "Set{}"},
      {"!insert (a, b) into Tape\n!destroy Tape1", "a.two", "Set{}"},
      {"!insert (a, b) into Tape\n!a.best := b\n!a.others := Set{a, b}\n!v := b\n!destroy b",
       "Tuple{v = v, best = a.best, others = a.others, tapes = Tape.allInstances}",
       "Tuple{v=null,best=null,others=Set{a},tapes=Set{}}"},
      {"!openter a promise(2)\n!set self.n := self.n + k\n!opexit", "a.n", "3"},
      {"!d.open()", "Sequence{d.oclInState(shut), d.oclInState(ajar)}", "Sequence{false,true}"},
      {"!d.open()\n!d.close()", "d.oclInState(shut)", "true"},
      {"!new Box\nreset\n!new Box", "Box.allInstances", "Set{Box1}"},
  };
  for (const auto& each : cases) {
    INFO(each[0]);
    Fixture fixture(modelText, start + each[0]);
    fixture.expect({{each[1], each[2]}});
    CHECK(fixture.inputs.warnings.empty());
  }
}

TEST_CASE("a statement that fails is an error") {
  const Expectations cases{
      {"!new Thing", "abstract"},
      {"!new Box('a')", "already an object named 'a'"},
      {"!new Box('a b')", "cannot be the name"},
      {"!a.best.n := 1", "the value is null"},
      {"!insert (a, b) into Holds\n!insert (a, b) into Holds", "already a link (a, b) in 'Holds'"},
      {"!delete (a, b) from Holds", "no link (a, b) in 'Holds'"},
      {"!insert (a, b) into Near", "'Near'"},
      {"!a.add(0)", "precondition 'positive' of a.add"},
      {"!a.cheat()", "postcondition 'same' of a.cheat"},
      {"!a.vanish()", "'a' cannot be destroyed"},
      {"!d.close()", "does not allow d.close in the state 'shut'"},
      {"!d.locked := true\n!d.open()", "0 transitions"},
  };
  for (const auto& each : cases) {
    INFO(each.first);
    CHECK_THROWS_WITH_AS(Fixture(modelText, start + each.first), doctest::Contains(each.second.c_str()), InputError);
  }
}

TEST_CASE("a postcondition that opexit finds broken is a warning") {
  Fixture fixture(modelText, start + "!openter a promise(2)\n!set self.n := 9\n!opexit");
  REQUIRE(fixture.inputs.warnings.size() == 1);
  CHECK(mentions(fixture.inputs.warnings[0].message, "'kept'"));
  fixture.expect({{"a.n", "9"}});
}

TEST_CASE("inserting into a union is a warning") {
  Fixture fixture(modelText, start + "!insert (a, b) into Any\n!insert (b, a) into Any");
  CHECK(fixture.inputs.warnings.size() == 1);
  fixture.expect({{"a.bits", "Set{}"}});
}

TEST_CASE("endless statements reach a limit") {
  for (const char* script : {"!while true do end", "!a.forever()"}) {
    CHECK_THROWS_AS(runOnDeepStack([&] { Fixture(modelText, start + script); }), LimitReached);
  }
}

TEST_CASE("fields and links know the statement that made them") {
  const Fixture fixture(modelText, start + "!a.best := null\n!insert (a, b) into Holds");
  const ObjectModel& objects = fixture.state.objects;
  const auto& fields = objects[objects.find("a")->id].fields;
  CHECK(fields[0].isSet);
  CHECK(positionOf(fields[0].origin).line == 1);
  CHECK(fields[2].isSet);
  CHECK(positionOf(fields[2].origin).line == 3);
  CHECK(!fields[3].isSet);
  CHECK(positionOf(objects.links(*fixture.model.findAssociation("Holds")).front()->origin).line == 4);
}

}  // namespace
}  // namespace specimen
