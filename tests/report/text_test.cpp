#include "report/text.hpp"

#include <doctest/doctest.h>

#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace specimen {
namespace {

TEST_CASE("a conflict shows each cause's place, its defaults, and a doubt about minimality") {
  Sources sources;
  const SourceFile& file = sources.add("m.use", "context A inv few: false");
  FindReport report;
  report.result.outcome = {.status = Status::Unsatisfiable,
                           .conflicts = {{{{CauseKind::Invariant, "A::few", "", {&file, 14, 17}},
                                           {CauseKind::Bound, "A_min", "at least 1 A object", {}, true}},
                                          false}}};
  CHECK(textReport(report) == R"(Unsatisfiable: there is no object model within the bounds.

These cannot hold together (the conflict may not be minimal):

  invariant A::few
    m.use:1:15
    1 | context A inv few: false
      |               ^~~

  bound A_min: at least 1 A object (a default)
)");
}

TEST_CASE("classes are a table, and so are the combinations that cannot occur") {
  Inputs inputs;
  const Model model = inputs.model("model M class A end");
  ClassifyReport report{inputs.terms(model, "[name] 'x'\n[flag] true"), {{Status::Satisfiable, true}}};
  report.result.classes.push_back({{Value::string("日本語\n"), Value::boolean(true)}, ObjectModel(model)});
  report.result.impossible = {{std::nullopt, Value::boolean(false)}};
  CHECK(textReport(report) == R"(1 class, exhaustive: there is no other within the bounds.

  class  name        flag  objects
  1      '日本語\n'  true  0

These combinations cannot occur:

  name   flag
  (any)  false
)");
  report.result.outcome.exhaustive = false;
  CHECK(textReport(report).starts_with("1 class so far"));
}

TEST_CASE("a long list of violations is cut, and says by how much") {
  CheckReport report;
  report.result.violations.assign(12, {ViolationKind::Multiplicity, "R::b", {}, {"a"}, "has 0 b, needs 1"});
  report.result.violations.push_back({ViolationKind::Invariant, "A::i", {}, std::vector<std::string>(13, "a")});
  report.result.undecided = "interrupted";
  const std::string text = textReport(report);
  CHECK(mentions(text, "  by a: has 0 b, needs 1\n  and 2 more times\ninvariant A::i is violated\n"));
  CHECK(mentions(text, "a, a and 3 more\nNot everything was checked; 2 violated rules so far."));
}

}  // namespace
}  // namespace specimen
