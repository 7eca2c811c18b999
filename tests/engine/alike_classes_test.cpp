#include "engine/prove/alike_classes.hpp"

#include <doctest/doctest.h>

#include "puzzle.hpp"

namespace specimen {
namespace {

/// Those of Base's subclasses that keep objects of their own in a proof from the invariant.
std::string toldApartBy(const std::string& invariant) {
  const Puzzle puzzle(R"(model M
      class Base attributes n : Integer operations f() : Integer = 0 end
      class A < Base attributes a : Integer end
      class B < Base operations f() : Integer = 1 end
      class C < Base end
      class D < C end
      association R between C[*] role cs Base[*] role bases end
      constraints context Base inv: )" +
                          invariant,
                      "");
  const Table<ClassId, ClassId> standIns = standInsFor(puzzle.demands, {{Need::Invariant, 0}}, {});
  std::string names;
  for (const ClassId cls : standIns.ids()) {
    if (cls.index > 0 && standIns[cls] == cls) names += puzzle.model.classes[cls].name;
  }
  return names;
}

TEST_CASE("one class stands in for those that a question cannot tell from it") {
  CHECK(toldApartBy("n > 0") == "");
  CHECK(toldApartBy("f() > 0") == "B");
  CHECK(toldApartBy("oclAsType(A).a > 0") == "A");
  CHECK(toldApartBy("oclIsKindOf(C)") == "C");
  CHECK(toldApartBy("oclIsTypeOf(C)") == "CD");
  CHECK(toldApartBy("cs->notEmpty()") == "C");
  CHECK(toldApartBy("D.allInstances()->isEmpty()") == "D");
}

}  // namespace
}  // namespace specimen
