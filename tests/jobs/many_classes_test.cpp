// `find` and `analyze` on models with too many classes for one formula.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/vectors.hpp"
#include "engine/optimise/populate_in_parts.hpp"
#include "engine/verify.hpp"
#include "jobs/analyze/analyze.hpp"
#include "jobs/find.hpp"
#include "jobs/setup.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

/// The text once for each number, which stands in place of `{0}`.
std::string numbered(int count, const std::string& text) {
  std::string all;
  for (int number = 0; number < count; ++number) all += fmt::format(fmt::runtime(text), number) + "\n";
  return all;
}

struct Unbounded {
  Inputs inputs;
  Model model;
  ObjectModel none{model};
  Problem problem = makeProblem(deriveBounds(model, none, {}, {}), none, {});

  explicit Unbounded(const std::string& text) : model(inputs.model("model M\n" + text)) {}

  FindResult found() const {
    const Demands demands(problem);
    REQUIRE(isTooLargeToPopulateAtOnce(demands));
    FindResult result = find(problem, 1, {});
    CHECK(result.outcome.undecided == "");
    for (const ObjectModel& objects : result.models) CHECK_NOTHROW(verify(demands, demands.all(), objects, {}));
    return result;
  }

  std::vector<std::string> namesOf(const std::vector<ClassId>& classes) const {
    return mapped(classes, [&](ClassId cls) { return model.classes[cls].name; });
  }

  static std::set<std::string> flawed(const Analysis& analysis, FlawKind kind) {
    std::set<std::string> names;
    for (const Flaw& flaw : analysis.flaws) {
      if (flaw.kind == kind) names.insert(flaw.name);
    }
    return names;
  }
};

const std::string syntaxTree = R"(abstract class Node attributes id : String end
abstract class Term < Node end
class Leaf < Term end
class Binary < Term end
class Sheet end
composition Left between Binary[0..1] role leftOf Term[1] role left end
composition Right between Binary[0..1] role rightOf Term[1] role right end
association Cites between Node[*] role citers Node[*] role cited end
association Shows between Sheet[*] role sheets Node[0..1] role shown end
)" + numbered(40, "class Op{0} < Binary end");

TEST_CASE("every class of a large model gets objects, with their parts, and with keys that differ across all") {
  const Unbounded large(syntaxTree + R"(constraints
      context Node inv: Node.allInstances()->isUnique(id)
      context Op3 inv: left.oclIsKindOf(Op7) and cited->size() = 2)");
  const FindResult result = large.found();
  REQUIRE(result.models.size() == 1);
  CHECK(result.unpopulated.empty());
  CHECK_FALSE(result.models.front().links(large.model.findAssociation("Shows").value()).empty());
}

TEST_CASE("parts share an object of which there may be only one") {
  const Unbounded large(syntaxTree + "class Root end" +
                        numbered(4, " association In{0} between Op{0}[*] role ops{0} Root[1] role root end") +
                        "constraints context Root inv: Root.allInstances()->size() = 1");
  const FindResult result = large.found();
  REQUIRE(result.models.size() == 1);
  CHECK(result.unpopulated.empty());
}

TEST_CASE("the classes of a large model that stay empty are proved dead") {
  const Unbounded large(syntaxTree +
                        R"(class Doll end class Shelf end class Pair end class Odd attributes n : Integer end
      composition Holds between Doll[0..1] role outer Doll[1] role inner end
      association Bears between Shelf[*] role shelves Doll[1] role doll end
      association Knows between Pair[1] role known Pair[2] role knowers end
      constraints context Odd inv: n > 1 inv: n < 1)");
  const FindResult result = large.found();
  CHECK(large.namesOf(result.unpopulated) == std::vector<std::string>{"Doll", "Shelf", "Pair", "Odd"});
  CHECK(result.unpopulatedIsProved);
}

TEST_CASE("a class that only cannot have objects beside another is not called dead") {
  const Unbounded large(syntaxTree + R"(class Cat end class Dog end
      constraints context Cat inv: Dog.allInstances()->isEmpty())");
  CHECK(large.found().unpopulated.size() == 1);
  CHECK(Unbounded::flawed(analyze(large.problem, {}, {}), FlawKind::DeadClass).empty());
}

TEST_CASE("a large model without any object model gets its conflict") {
  const Unbounded large(
      "abstract class Base attributes n : Integer end association R between Base[*] role a Base[*] "
      "role b end " +
      numbered(35, "class Kind{0} < Base end") + "constraints context Base inv: n > 1 inv: n < 1");
  CHECK(large.found().outcome.status == Status::Unsatisfiable);
}

TEST_CASE("a long pattern is matched") {
  const Unbounded large(syntaxTree + R"(constraints context Node
      inv: id.matches('[0-9]{4}-[0-9A-Z]{1,35}(-[A-Z]{1,70})?#[0-9A-Z]{30,131}#[0-9]{1,10}'))");
  CHECK(large.found().unpopulated.empty());
}

TEST_CASE("a large model is analyzed class by class, however many subclasses inherit a contradiction") {
  const Unbounded large("class Part attributes low : Integer high : Integer end class Kit end " +
                        numbered(30, "class Part{0} < Part end") +
                        numbered(30, "class Item{0} attributes n : Integer end") +
                        R"(association Has between Kit[0..1] role kit Part[4] role parts end
      association Uses between Item0[2] role users Item1[3..4] role used end
      constraints
      context Part inv above: Part.allInstances()->forAll(a, b | a.high > b.low)
      context Part inv below: Part.allInstances()->exists(a, b | a.high < self.low)
      context Item0 inv some: used->size() >= 2
      context Item5 inv weak: n > -5
      context Item6 inv never: n < 0 implies n = -3
      )" + numbered(30, "context Item{0} inv rising: Item{0}.allInstances()->forAll(a, b | a.n + 2 > b.n) and n > 0"));
  const Analysis analysis = analyze(large.problem, {}, {});
  CHECK(analysis.undecided == "");
  CHECK(analysis.open.empty());
  const std::set<std::string> dead = Unbounded::flawed(analysis, FlawKind::DeadClass);
  CHECK(dead.size() == 32);
  CHECK(dead.contains("Kit"));
  CHECK(Unbounded::flawed(analysis, FlawKind::DeadAssociation) == std::set<std::string>{"Has"});
  CHECK(Unbounded::flawed(analysis, FlawKind::Redundant) == std::set<std::string>{"Item0::some", "Item5::weak"});
  CHECK(Unbounded::flawed(analysis, FlawKind::Vacuous) ==
        std::set<std::string>{"Item6::never", "Part::above", "Part::below"});
}

}  // namespace
}  // namespace specimen
