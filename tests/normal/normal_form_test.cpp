#include "normal/normal_form.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "normal/obligations.hpp"
#include "normal/trees.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr std::string_view shop = R"(model Shop
class Item
attributes
  name : String
  code : Integer
  price : Integer
  active : Boolean
  partCount : Integer derived = parts->size()
operations
  isNamed(wanted : String) : Boolean = name = wanted
  others() : Set(Item) = Item.allInstances->excluding(self)
  depth() : Integer = if whole.isUndefined then 0 else whole.depth() + 1 endif
  isCheap() : Boolean = price < 5
end
class Bargain < Item
operations
  isCheap() : Boolean = true
end
class Store end
association Parts between Item[0..1] role whole Item[*] role parts end
constraints
)";

/// The shop, with these bodies as its invariants.
struct Worded {
  Inputs inputs;
  Model model;
  const NormalModel& normal;

  explicit Worded(const std::vector<std::string>& bodies, Dialect dialect = Dialect::Use,
                  std::string_view context = "Item")
      : model(inputs.model(textWith(bodies, context), dialect)), normal(normalFormOf(model)) {}

  static std::string textWith(const std::vector<std::string>& bodies, std::string_view context) {
    std::string text(shop);
    for (const std::string& body : bodies) text += fmt::format("context {} inv: {}\n", context, body);
    return text;
  }

  const Expr& form(std::uint32_t index = 0) const { return normal.invariant({index}); }
  const Facts& facts() const { return normal.facts({0}); }
  std::string nameOf(AttributeId attribute) const { return model.attributes[attribute].name; }
};

void checkOneForm(const std::vector<std::string>& bodies) {
  for (const Dialect dialect : {Dialect::Use, Dialect::Omg}) {
    const Worded worded(bodies, dialect);
    for (std::uint32_t i = 1; i < bodies.size(); ++i) {
      INFO(bodies[i], dialect == Dialect::Omg ? " in OMG's dialect" : "");
      CHECK(isSameExpr(worded.form(0), worded.form(i)));
    }
  }
}

bool haveOneForm(const std::string& one, const std::string& other, Dialect dialect) {
  const Worded worded({one, other}, dialect);
  return isSameExpr(worded.form(0), worded.form(1));
}

template <class Node>
std::size_t countOf(const Expr& form) {
  std::size_t count = 0;
  forEachNode(form, [&](const Expr& part) { count += part.as<Node>() != nullptr ? 1 : 0; });
  return count;
}

TEST_CASE("negations are pushed in") {
  checkOneForm({"code <> 1 or 5 <= price", "code = 1 implies price >= 5", "not (1 = code and price < 5)",
                "if code = 1 then not (5 > price) else true endif"});
  checkOneForm({"active", "active = true", "not not active", "(not active) = false"});
  checkOneForm({"whole.isDefined()", "whole <> null", "whole->notEmpty()", "whole->size() = 1"});
}

TEST_CASE("sizes have one form") {
  checkOneForm({"parts->size() <= 2", "not (parts->size() > 2)", "3 > parts->size()", "partCount < 1 + 2",
                "parts.name->asSequence()->size() <= 2", "let n = parts->size() in n <= 2",
                "parts->iterate(p; n : Integer = 0 | n + 1) <= 2"});
  checkOneForm({"parts->notEmpty()", "parts->size() > 0", "parts->size() <> 0", "not (parts->size() < 1)"});
  checkOneForm({"parts.price->sum() < 9", "parts->iterate(p; sum : Integer = 0 | sum + p.price) < 9"});
}

TEST_CASE("quantifiers have one form") {
  checkOneForm({"parts->forAll(p | p.code = 1)", "not parts->exists(code <> 1)", "parts->reject(code = 1)->isEmpty()",
                "parts->select(code <> 1)->size() = 0", "parts->select(code = 1)->size() = parts->size()",
                "parts.code->forAll(c | c = 1)", "parts->any(code <> 1).oclIsUndefined()",
                "parts->iterate(p; all : Boolean = true | all and p.code = 1)"});
  checkOneForm({"parts->exists(p | p.name = 'a')", "parts.name->includes('a')", "parts.name->count('a') >= 1",
                "parts->exists(isNamed('a'))", "let all = parts in all->select(name = 'a')->notEmpty()"});
  checkOneForm({"parts->one(code = 1 and name = 'a')", "parts->select(code = 1)->select(name = 'a')->size() = 1"});
  checkOneForm({"parts->forAll(a, b | a.code <= b.price)", "parts->forAll(a | parts->forAll(b | b.price >= a.code))"});
}

TEST_CASE("keys have one form") {
  checkOneForm(
      {"Item.allInstances()->isUnique(name)", "Item.allInstances()->forAll(a, b | a <> b implies a.name <> b.name)",
       "Item.allInstances()->forAll(b | self = b or not (b.name = self.name))",
       "not Item.allInstances()->exists(b | b.isNamed(self.name) and b <> self)",
       "Item.allInstances()->excluding(self).name->excludes(name)", "others()->forAll(b | b.name <> self.name)",
       "(Item.allInstances() - Set{self})->select(name = self.name)->isEmpty()",
       "Item.allInstances()->one(name = self.name)",
       "Item.allInstances()->forAll(b | (b <> self) xor (b.name = self.name))",
       "Item.allInstances()->iterate(b; n : Integer = 0 | if b.name = self.name then n + 1 else n endif) = 1",
       "Item.allInstances().name->count(name) < 2",
       "Item.allInstances().name->asSet()->size() = Item.allInstances()->size()"});
  checkOneForm({"Item.allInstances()->select(code = 1)->isUnique(name)",
                "Item.allInstances()->select(code = 1)->forAll(a, b | a.name = b.name implies a = b)",
                "code = 1 implies others()->forAll(b | b.code = 1 implies b.name <> self.name)"});
  checkOneForm({"Item.allInstances()->isUnique(name) and Item.allInstances()->isUnique(code)",
                "others()->forAll(b | b.name <> self.name and b.code <> self.code)"});
}

TEST_CASE("wordings that differ for undefined values or repeats keep different forms") {
  CHECK_FALSE(haveOneForm("parts->forAll(price < 5)", "not parts->exists(price >= 5)", Dialect::Use));
  CHECK(haveOneForm("parts->forAll(price < 5)", "not parts->exists(price >= 5)", Dialect::Omg));
  CHECK(haveOneForm("parts->exists(active)", "parts->select(active)->notEmpty()", Dialect::Use));
  CHECK_FALSE(haveOneForm("parts->exists(active)", "parts->select(active)->notEmpty()", Dialect::Omg));
  CHECK_FALSE(haveOneForm("whole.parts->notEmpty()", "whole.parts->size() <> 0", Dialect::Use));
  CHECK_FALSE(haveOneForm("parts->isUnique(whole.name)", "parts->forAll(a, b | a = b or a.whole.name <> b.whole.name)",
                          Dialect::Omg));
  CHECK_FALSE(haveOneForm("parts.whole->isUnique(name)", "parts.whole->forAll(a, b | a = b or a.name <> b.name)",
                          Dialect::Use));
}

TEST_CASE("recursive and overridden queries stay calls") {
  for (const std::string body : {"depth() < 3", "isCheap()", "let unread = depth() in true"})
    CHECK_MESSAGE(countOf<node::Call>(Worded({body}).form()) == 1, body);
  CHECK(countOf<node::Call>(Worded({"whole.isNamed(name)"}).form()) == 0);
}

TEST_CASE("values that double with each let or query are shared") {
  constexpr int levels = 40;
  std::string lets = "let v0 = price in ";
  std::string queries = "model M class A attributes n : Integer operations q0() : Integer = n\n";
  for (int i = 1; i <= levels; ++i) {
    lets += fmt::format("let v{0} = v{1} + v{1} in ", i, i - 1);
    queries += fmt::format("q{0}() : Integer = q{1}() + q{1}()\n", i, i - 1);
  }
  CHECK(nodeCount(Worded({lets + fmt::format("v{} > 0", levels)}).form()) < 100 * levels);

  Inputs inputs;
  const Model model = inputs.model(queries + fmt::format("end constraints context A inv: q{}() > 0", levels));
  for (const Operation& operation : model.operations)
    CHECK(nodeCount(normalFormOf(model).body(*operation.query)) < 1000);
}

TEST_CASE("each part keeps its place in the text") {
  const Worded worded({"not (parts->size() > 2) and isNamed('a')"});
  const std::vector<const Expr*> conjuncts = chainOf(worded.form().operands[1], Op::And);
  REQUIRE(conjuncts.size() == 2);
  CHECK(textOf(conjuncts[0]->span) == "not (parts->size() > 2)");
  CHECK(textOf(conjuncts[1]->span) == "name = wanted");
}

TEST_CASE("facts: bounds on partners") {
  const auto boundsIn = [](const std::string& body) {
    std::string text;
    const Worded worded({body});
    for (const PartnerBound& bound : worded.facts().sizes.partners) {
      text += fmt::format("{} {}..{};", worded.model.ends[bound.end].role, bound.lower,
                          bound.upper ? std::to_string(*bound.upper) : "*");
    }
    return text;
  };
  CHECK(boundsIn("not (parts->size() <> 3)") == "parts 3..3;");
  CHECK(boundsIn("2 * parts->size() + 1 < 8") == "parts 0..3;");
  CHECK(boundsIn("2 * parts->size() > 2") == "parts 2..*;");
  CHECK(boundsIn("parts->isEmpty() or parts->size() = 2") == "parts 0..2;");
  CHECK(boundsIn("Set{2..4}->includes(partCount)") == "parts 2..4;");
  CHECK(boundsIn("whole <> null") == "whole 1..*;");
  CHECK(boundsIn("active implies parts->size() = 2").empty());
  CHECK(boundsIn("whole.parts->size() = 2").empty());
}

TEST_CASE("facts: a bound on counts holds only if its context has objects") {
  const Worded worded({"not (Item.allInstances->size() < 2 * Store.allInstances->size())"}, Dialect::Use, "Store");
  const ClassId item = *worded.model.findClass("Item");
  const ClassId store = *worded.model.findClass("Store");
  REQUIRE(worded.facts().sizes.counts.size() == 1);
  const CountBound& bound = worded.facts().sizes.counts.front();
  CHECK(bound.factors == std::map<ClassId, std::int64_t>{{item, 1}, {store, -2}});
  CHECK(bound.constant == 0);
  CHECK(bound.unlessEmpty == std::vector{store});
}

TEST_CASE("facts: an unknown part states no size") {
  const Worded worded({"not (parts->size() > 2 or parts->isEmpty())"});
  const Expr& tooMany = worded.model.invariants[InvariantId{0}].body.operands[0].operands[0];
  const Sizes sizes = sizesDespite(worded.model, {0}, {&tooMany});
  REQUIRE(sizes.partners.size() == 1);
  CHECK(sizes.partners[0].lower == 1);
  CHECK_FALSE(sizes.partners[0].upper);
}

TEST_CASE("facts: keys, and the guess at them") {
  const Worded strict({"others()->forAll(b | b.name <> self.name or b.code <> self.code)"});
  REQUIRE(strict.facts().keys.size() == 1);
  const std::vector<AttributeId>& key = strict.facts().keys[0].attributes;
  REQUIRE(key.size() == 2);
  CHECK(strict.nameOf(key[0]) + strict.nameOf(key[1]) == "namecode");
  CHECK(strict.normal.likelyKeys() == std::vector<std::vector<AttributeId>>{key});

  const Worded guarded({"active implies others().name->excludes(name)"});
  CHECK(guarded.facts().keys.empty());
  CHECK(guarded.normal.likelyKeys().size() == 1);
}

TEST_CASE("facts: definitions") {
  checkOneForm({"code = if whole.oclIsUndefined() then 0 else whole.code + 1 endif",
                "if whole = null then code = 0 else whole.code + 1 = code endif"});
  const Worded worded({"name = 'a' implies 2 * price = code"});
  const std::vector<Definition>& definitions = worded.facts().definitions;
  REQUIRE(definitions.size() == 1);
  CHECK(worded.nameOf(definitions[0].attribute) == "code");
  CHECK(textOf(definitions[0].value->span) == "2 * price");
  REQUIRE(definitions[0].unless.size() == 1);
  CHECK(definitions[0].unless[0]->is(Op::NotEqual));
  CHECK(Worded({"Item.allInstances->forAll(b | b.price = self.code)"}).facts().definitions.empty());
}

TEST_CASE("obligations: a rule asks for its witness, on whichever side the premise stands") {
  for (const std::string body : {"active implies parts->exists(code = 1)", "parts.code->includes(1) or not active"}) {
    const Worded worded({body});
    const Obligation rule = obligationOf(worded.form().operands[1]);
    REQUIRE(rule.kind == ObligationKind::Any);
    CHECK(obligationOf(*rule.parts.back()).kind == ObligationKind::Witness);
  }
}

}  // namespace
}  // namespace specimen
