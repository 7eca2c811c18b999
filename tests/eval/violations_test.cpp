#include "eval/violations.hpp"

#include <fmt/format.h>

#include "fixture.hpp"

namespace specimen {
namespace {

std::string faultsOf(Evaluator& evaluator) {
  std::vector<std::string> faults;
  for (const Violation& violation : findViolations(evaluator)) {
    faults.push_back(fmt::format("{}({})", violation.name, fmt::join(violation.objects, " ")));
  }
  return fmt::format("{}", fmt::join(faults, " "));
}

/// Each statement runs on the objects a, b, x and y.
void expectFaults(const std::string& declarations, const Expectations& cases) {
  for (const auto& each : cases) {
    INFO(each.first);
    Fixture fixture("model M class A attributes n : Integer end class X end\n" + declarations,
                    "!create a, b : A\n!create x, y : X\n!" + each.first);
    CHECK(faultsOf(fixture.evaluator) == each.second);
  }
}

TEST_CASE("multiplicities") {
  expectFaults("association R between A[0,2] role r X[1] role s end",
               {
                   {"insert (a, x) into R; insert (b, x) into R", ""},
                   {"insert (a, x) into R", "R::r(x) R::s(b)"},
                   {"destroy x; destroy y", "R::s(a b)"},
               });
  expectFaults("association R between A[0..1] role r qualifier (k : Integer) X[1] role s end",
               {
                   {"destroy b; insert (a {1}, x) into R; insert (a {2}, x) into R; insert (a {3}, y) into R", ""},
                   {"insert (a {1}, x) into R; insert (a {1}, y) into R", "R::s(b) R::s(a)"},
               });
  expectFaults("association R between A[*] role p A[*] role q X[1] role s end",
               {
                   {"destroy b; insert (a, a, x) into R", ""},
                   {"destroy b; insert (a, a, x) into R; insert (a, a, y) into R", "R::s(a a)"},
                   {"insert (a, a, x) into R; insert (b, a, x) into R", "R::s(a b) R::s(b b)"},
               });
  expectFaults("association R between A[0..1] role r X[*] role s derived = X.allInstances->select(self.n = 1) end",
               {{"a.n := 1", ""}, {"a.n := 1; b.n := 1", "R::r(x y)"}});
}

TEST_CASE("unions and subsets") {
  expectFaults(R"(association U between A[*] role u union X[0..1] role v union end
                  association P between A[*] role p subsets u X[0..1] role q subsets v end
                  association S between A[*] role s subsets u X[0..1] role t subsets v end
                  association T between A[*] role c X[0..1] role d subsets t end)",
               {
                   {"insert (a, x) into P; insert (a, x) into S; insert (a, x) into T", ""},
                   {"insert (a, x) into P; insert (a, y) into S", "U::v(a)"},
                   {"insert (a, x) into S; insert (a, y) into T", "T::d(y)"},
               });
}

TEST_CASE("a redefining association stands in for the one that it redefines") {
  const std::string declarations = R"(class B < A end
    association R between A[*] role r X[1] role s end
    association D between B[*] role d redefines r X[1] role e redefines s end)";
  expectFaults(declarations, {{"destroy b; insert (a, x) into R; c := new B; insert (c, y) into D", ""},
                              {"destroy b; new B('c')", "R::s(a c) D::e(c)"}});

  Fixture fixture("model M class A end class X end " + declarations,
                  "!create c : B\n!create x : X\n!insert (c, x) into D");
  ObjectModel objects = fixture.state.objects;
  objects.insert(*fixture.model.findAssociation("R"), {.ends = {objects.find("c")->id, objects.find("x")->id}});
  Evaluator evaluator(objects, {});
  CHECK(faultsOf(evaluator) == "R::r(c)");
}

TEST_CASE("parts are neither shared nor their own") {
  expectFaults(R"(composition C between A[0..1] role c A[*] role d end
                  composition E between A[0..1] role e A[*] role f end
                  composition S between A[0..1] role s subsets c A[*] role t subsets d end
                  aggregation G between A[*] role g A[*] role h end)",
               {
                   {"insert (a, b) into C; insert (a, b) into S; insert (a, b) into G", ""},
                   {"insert (a, b) into C; insert (a, b) into E", "E(b)"},
                   {"insert (a, a) into C", "C(a)"},
                   {"insert (a, b) into C; insert (b, a) into G", "G(a b)"},
                   {"insert (a, b) into C; insert (b, a) into E; destroy a", ""},
               });
}

TEST_CASE("invariants name the objects at fault") {
  expectFaults(R"(constraints
                  context A inv positive: n > 0
                  context p, q : A inv key: p <> q implies p.n <> q.n
                  context A existential inv one: n = 1)",
               {
                   {"a.n := 1; b.n := 2", ""},
                   {"a.n := 1", "A::positive(b)"},
                   {"a.n := 2; b.n := 2; c := new A; c.n := 1", "A::key(a b)"},
                   {"destroy a; destroy b", "A::one()"},
               });
}

}  // namespace
}  // namespace specimen
