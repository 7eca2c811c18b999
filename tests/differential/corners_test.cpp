// Corners that random problems reach seldom or never, under the same comparison.

#include <doctest/doctest.h>

#include "answers.hpp"

namespace specimen {
namespace {

void checkAgainstBruteForce(const Files& files) {
  Events events;
  CHECK(compareAnswers(Scenario(files), 0, events) == "");
  CHECK(events["runs of classify"] == 2);
}

TEST_CASE("a derived attribute of a data type") {
  checkAgainstBruteForce({R"(model M
      dataType Lamp attributes watts : Integer derived = if on then 60 else 0 endif operations Lamp(on : Boolean) end
      class A attributes lamp : Lamp end)",
                          "A_lamp_min = 0", "A.allInstances->collect(lamp.watts)"});
}

TEST_CASE("the greatest of Integers in a collection of Reals is an Integer") {
  checkAgainstBruteForce({"model M class A attributes on : Boolean end", "",
                          "A.allInstances->collect(a | Set{3, 0.5}->select(x | a.on or x > 1)->max().toString())"});
}

TEST_CASE("a range that may end in *") {
  checkAgainstBruteForce({"model M class A attributes on : Boolean end", "",
                          "A.allInstances->collectNested(a | Sequence{1..if a.on then * else 2 endif})"});
}

constexpr const char* twoOfB = "B_min = 2\nR_min = 0\nR_max = -1\nS_min = 0\nS_max = -1\n";

TEST_CASE("a multiplicity counts by the keys of a redefining association") {
  checkAgainstBruteForce({R"(model M class A end class B end
      association R between A[*] role a B[0..1] role b end
      association S between A[*] role c redefines a qualifier (k : Boolean) B[0..1] role d redefines b end)",
                          twoOfB,
                          "[b] A.allInstances->collect(b.isDefined())\n[d] A.allInstances->collect(d->size())"});
}

TEST_CASE("derived links have no keys") {
  checkAgainstBruteForce({R"(model M class A end class B attributes on : Boolean end
      association R between A[*] role a qualifier (k : Boolean) B[0..1] role b derived = B.allInstances->any(on) end)",
                          twoOfB, "A.allInstances->collect(x | x.b[true].isDefined())"});
}

TEST_CASE("an ordered union shows the order of the links that subset it") {
  checkAgainstBruteForce({R"(model M class A end class B end
      association R between A[*] role a union B[*] role b ordered union end
      association S between A[*] role c subsets a B[*] role d subsets b end)",
                          twoOfB, "A.allInstances->collectNested(b->collect(useToId()))"});
}

TEST_CASE("an ordered end shows the order of a derived end that redefines it") {
  checkAgainstBruteForce({R"(model M class A end class B attributes on : Boolean end
      association R between A[*] role a B[*] role b ordered end
      association S between A[*] role c redefines a B[*] role d redefines b derived = B.allInstances end)",
                          "B_min = 2\nR_max = 0", "A.allInstances->collectNested(b.on)"});
}

}  // namespace
}  // namespace specimen
