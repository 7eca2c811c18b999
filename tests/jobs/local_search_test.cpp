#include "engine/local/local_search.hpp"

#include <doctest/doctest.h>

#include "eval/violations.hpp"
#include "jobs/find.hpp"
#include "jobs/setup.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

using Counts = std::vector<std::pair<std::string, std::int64_t>>;

/// A local search for exactly so many new objects, with the evaluator as its judge.
struct Searched {
  Inputs inputs;
  Model model;
  Steering steering;
  SearchOptions options;
  std::string given;
  LocalResult result;

  explicit Searched(const std::string& text) : model(inputs.model("model M\n" + text)) {}

  bool run(const Counts& counts, std::optional<std::int64_t> total = std::nullopt) {
    ObjectModel objects = inputs.state(model, given).objects;
    Bounds bounds = deriveBounds(model, objects, {}, std::nullopt);
    const Problem problem = makeProblem(std::move(bounds), std::move(objects), {});
    Census census{.start = ClassCounts(model.classes.size()), .total = total};
    for (const auto& [name, count] : counts) census.start[model.findClass(name).value()] = count;
    census.least = total ? ClassCounts(model.classes.size()) : census.start;
    census.most = total ? ClassCounts(model.classes.size(), *total) : census.start;
    result = searchLocally(Demands(problem), census, steering, options);
    return result.objects.has_value();
  }

  std::vector<std::string> broken() const {
    Evaluator evaluator(*result.objects, options.control);
    std::vector<std::string> names;
    for (const Violation& violation : findViolations(evaluator)) names.push_back(violation.name);
    return names;
  }

  bool finds(const Counts& counts) { return run(counts) && broken().empty(); }

  Value valueOf(std::string_view text) {
    const Expr expr = inputs.expression(inputs.state(model, ""), text);
    return Evaluator(*result.objects, options.control).evaluate(expr);
  }
  bool shows(std::string_view condition) { return valueOf(condition).isTrue(); }
};

const std::string shop = R"(
  enum Status { open, paid, void }
  class Store end
  class Item attributes price : Real end
  class Sale attributes code : String  total : Real  status : Status  from : Integer  until : Integer end
  class Line attributes count : Integer end
  composition Stocks between Store[1] role store Item[1..*] role items end
  association Makes between Store[1] role store Sale[*] role sales end
  composition Lists between Sale[1] role sale Line[1..5] role lines end
  association Names between Line[*] role lines Item[1] role item end
  constraints
  context Item inv priced: price > 0 and price <= 500
  context Line inv local: item.store = sale.store
  context Line inv packed: Set{1, 2, 3, 4, 6}->includes(count)
  context Sale inv summed: total = lines->collect(count * item.price)->sum()
  context Sale inv small: status = #open implies total <= 300
  context Sale inv coded: Sale.allInstances()->isUnique(code)
  context Sale inv lasts: from < until and until <= from + 10
  context Store inv oneAtATime: sales->forAll(a, b | a = b or a.until <= b.from or b.until <= a.from))";
const Counts shopCounts{{"Store", 20}, {"Item", 100}, {"Sale", 200}, {"Line", 500}};

TEST_CASE("the local search meets equal paths, sums, keys and pairwise rules, with varied values") {
  Searched search(shop);
  REQUIRE(search.finds(shopCounts));
  CHECK(search.result.objects->size() == 820);
  CHECK(search.shows("Sale.allInstances().total->asSet()->size() > 150"));
  CHECK(search.shows("Sale.allInstances().status->asSet()->size() = 3"));
  CHECK(search.shows("Sale.allInstances()->collect(lines->size())->asSet()->size() = 5"));
}

TEST_CASE("the local search gives the same objects for the same seed, and others for another") {
  Searched search(shop);
  const auto totalsFor = [&](std::uint32_t seed) {
    search.options.seed = seed;
    REQUIRE(search.finds(shopCounts));
    return search.valueOf("Sale.allInstances()->asSequence()->collect(total)");
  };
  const Value first = totalsFor(1);
  CHECK((totalsFor(1) == first));
  CHECK((totalsFor(2) != first));
}

TEST_CASE("the local search builds one tree whose nodes store sums and depths") {
  Searched search(R"(
    class Node attributes own : Integer  total : Integer  depth : Integer end
    association Tree between Node[0..1] role parent Node[0..4] role children end
    constraints
    context Node inv oneRoot: Node.allInstances()->one(parent.isUndefined())
    context Node inv acyclic: children->closure(children)->excludes(self)
    context Node inv summed: own >= 1 and total = own + children.total->sum()
    context Node inv deep: depth = if parent.isUndefined() then 0 else parent.depth + 1 endif)");
  REQUIRE(search.finds({{"Node", 1000}}));
  CHECK(search.shows("Node.allInstances().total->max() = Node.allInstances().own->sum()"));
}

TEST_CASE("the local search reaches every vertex, and avoids loops") {
  Searched search(R"(
    class Graph end
    class Vertex end
    class Start < Vertex end
    class Edge end
    composition Has between Graph[1] role graph Vertex[2..*] role vertices end
    association From between Vertex[1] role source Edge[*] role leaving end
    association To between Vertex[1] role target Edge[*] role arriving end
    constraints
    context Edge inv inside: source.graph = target.graph
    context Graph inv oneStart: vertices->one(oclIsTypeOf(Start))
    context Graph inv reached:
      vertices->select(oclIsTypeOf(Start))->closure(leaving.target->asSet())->includesAll(vertices))");
  REQUIRE(search.finds({{"Graph", 30}, {"Start", 30}, {"Vertex", 200}, {"Edge", 340}}));
  CHECK(search.shows("Edge.allInstances()->select(source = target)->size() < 34"));
}

TEST_CASE("the local search joins by values, and meets counts and sums over a class") {
  Searched search(R"(
    class Account attributes id : Integer  balance : Integer  closed : Boolean end
    class Posting attributes account : Integer end
    constraints
    context Account inv key: Account.allInstances()->forAll(a | a.id = self.id implies a = self)
    context Account inv few: Account.allInstances()->select(closed)->size() = 7
    context Account inv total: balance >= 0 and Account.allInstances().balance->sum() = 123456
    context Posting inv refers: Account.allInstances()->exists(a | a.id = self.account and not a.closed))");
  REQUIRE(search.finds({{"Account", 200}, {"Posting", 600}}));
  CHECK(search.shows("Posting.allInstances().account->asSet()->size() > 100"));
}

TEST_CASE("the local search writes the pieces of a string that other objects prescribe") {
  Searched search(R"(
    class Site attributes code : String end
    class Door attributes storey : Integer  sign : String end
    association At between Site[1] role site Door[*] role doors end
    constraints
    context Site inv coded: code.size() = 3
    context Door inv signed: sign.size() = 7 and sign.substring(1, 4) = site.code + '-' and
      sign.substring(5, 7).toInteger() div 100 = storey and storey >= 1 and storey <= 9
    context Door inv key: Door.allInstances()->isUnique(sign))");
  CHECK(search.finds({{"Site", 10}, {"Door", 400}}));
}

TEST_CASE("the local search finds room for many intervals that exclude each other") {
  Searched search(shop);
  CHECK(search.finds({{"Store", 1}, {"Item", 10}, {"Sale", 400}, {"Line", 600}}));
}

TEST_CASE("the local search gives a key many strings of a format whose shortest string is a special case") {
  Searched search(R"(
    class Person attributes name : String end
    constraints
    context Person inv key: Person.allInstances()->isUnique(name)
    context Person inv spelt: Set{'A', 'B'}->includes(name.at(1)) and
      Set{2..name.size()}->forAll(i | Set{'a', 'b', 'c', 'd'}->includes(name.at(i))))");
  REQUIRE(search.finds({{"Person", 2000}}));
  CHECK(search.shows("Person.allInstances()->forAll(name.size() >= 6)"));
}

TEST_CASE("the local search links association classes, qualified ends and ternary associations") {
  Searched search(R"(
    class A end
    class B end
    class C end
    associationclass Job between A[1..3] role workers B[0..2] role places attributes hours : Integer end
    association Shelf between A[0..1] role owner qualifier (slot : Integer) C[0..1] role kept end
    association Triple between A[0..1] role a B[*] role b C[*] role c end
    constraints
    context Job inv some: hours >= 5
    context A inv limited: job.hours->sum() <= 40)");
  REQUIRE(search.finds({{"A", 60}, {"B", 40}, {"C", 50}, {"Job", 90}}));
  CHECK(search.shows("C.allInstances()->exists(owner.isDefined()) and A.allInstances()->exists(b->notEmpty())"));
}

TEST_CASE("the local search keeps what is given, and fills in what that leaves unset") {
  Searched search(shop);
  search.given =
      "!create store1 : Store\n!create tea : Item\n!create jam : Item\n!set tea.price := 2.5\n"
      "!insert (store1, tea) into Stocks\n";
  REQUIRE(search.finds(shopCounts));
  const ObjectModel& objects = *search.result.objects;
  const AttributeId price = search.model.classes[*search.model.findClass("Item")].attributes.front();
  CHECK(objects.size() == 823);
  CHECK(toString(objects.field(objects.find("tea")->id, price).value) == "2.5");
  CHECK(!objects.field(objects.find("jam")->id, price).value.isNull());
}

TEST_CASE("the local search changes the proportions of a total where the invariants need it") {
  Searched search(R"(
    class Car end
    class Wheel attributes spare : Boolean end
    composition On between Car[1] role car Wheel[*] role wheels end
    constraints
    context Car inv rolls: wheels->reject(spare)->size() = 4 and wheels->select(spare)->size() <= 1)");
  REQUIRE(search.run({{"Car", 150}, {"Wheel", 150}}, 300));
  CHECK(search.broken().empty());
  CHECK(search.result.objects->size() == 300);
}

TEST_CASE("the local search meets a share that the constraints work against") {
  Searched search(shop);
  const Expr all =
      search.inputs.expression(search.inputs.state(search.model, ""), "Sale.allInstances()->select(status = #open)");
  search.steering.shares.push_back({*search.model.findClass("Sale"), all.operands[1], 0.9});
  REQUIRE(search.finds(shopCounts));
  CHECK(search.shows("Sale.allInstances()->select(status = #open)->size() = 180"));
}

TEST_CASE("the local search breaks just the invariant that it is asked to") {
  Searched search(shop);
  for (const InvariantId invariant : search.model.invariants.ids()) {
    CAPTURE(search.model.nameOf(invariant));
    search.steering.breach = {invariant, 2};
    REQUIRE(search.run(shopCounts));
    CHECK(search.broken() == std::vector{search.model.nameOf(invariant)});
  }
}

TEST_CASE("a local search that gives up names the rule that resisted") {
  Searched search(R"(
    class A attributes x : Integer  y : Integer end
    constraints
    context A inv below: x < y
    context A inv above: y < x)");
  REQUIRE_FALSE(search.run({{"A", 3}}));
  REQUIRE_FALSE(search.result.unmet.empty());
  CHECK(search.result.unmet.front().first.need == Need::Invariant);
}

TEST_CASE("find takes many objects from the local search, within the bounds") {
  Inputs inputs;
  const Model model = inputs.model(R"(model M
    class Team attributes budget : Integer end
    class Worker attributes pay : Integer end
    association Staff between Team[1] role team Worker[2..6] role staff end
    constraints
    context Team inv spent: staff.pay->sum() = budget and staff->isUnique(pay))");
  const Problem problem{&model, inputs.bounds(model, R"(
    Team_min = 100
    Team_max = 100
    Worker_min = 400
    Worker_max = 400
    Staff_max = -1
    Integer_min = 10
    Integer_max = 150)"),
                        ObjectModel(model)};
  Statistics statistics;
  const FindResult found = find(problem, 2, {.statistics = &statistics});
  REQUIRE(found.models.size() == 2);
  CHECK(found.models.front().size() == 500);
  CHECK(statistics.answeredBy == std::vector<std::string>{"local search"});
}

}  // namespace
}  // namespace specimen
