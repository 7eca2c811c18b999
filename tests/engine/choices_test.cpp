#include "engine/behaviour/choices.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "eval/evaluator.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

constexpr std::string_view shopModel = R"(model Shop
class Order attributes days : Integer  note : String  open : Boolean init = true end
class Item attributes price : Integer  sold : Boolean end
class Shop
attributes code : String  till : Integer
operations
  unlock(word : String, tries : Integer)
    pre: word = code and tries > till and tries <= till + 2
  order()
    post: orders->size() = orders@pre->size() + 1
  sellAll()
    post: items->forAll(i | i.sold and i.price = i.price@pre * 100)
  drop(i : Item)
    post: items->excludes(i)
  cancel()
    post: orders->isEmpty()
  rob()
    post: till = -5
  dream()
    post: till > till@pre and till < till@pre
end
association Has between Shop[0..1] role shop Item[*] role items end
association Takes between Shop[1] role shop Order[*] role orders end
constraints
context Order inv takesTime: days > 1
context Shop inv solvent: till >= 0
)";

struct ShopChoices {
  Inputs inputs;
  Model model = inputs.model(shopModel);
  Problem now{&model, inputs.bounds(model, "Integer_min = 0\nInteger_max = 3"),
              inputs
                  .state(model, R"(
!new Shop('s')
!s.code := 'sesame'
!s.till := 700
!new Item('x')
!new Item('y')
!x.price := 2
!y.price := 3
!insert (s, x) into Has
!insert (s, y) into Has
!new Order('o')
!o.days := 2
!insert (s, o) into Takes)")
                  .objects};

  OperationId named(std::string_view name) const {
    return {static_cast<std::uint32_t>(std::ranges::find(model.operations, name, &Operation::name) -
                                       model.operations.begin())};
  }

  /// The value of the expression after the call.
  std::string after(std::string_view operation, std::string_view expression, const char* argument = nullptr) {
    Call call{named(operation), {Value(now.given.find("s"))}};
    if (argument != nullptr) call.arguments.emplace_back(now.given.find(argument));
    const Successor next = nextState(now, call, {});
    REQUIRE(next.undecided == "");
    if (!next.state) return "no state";
    return toString(Evaluator(*next.state, inputs.control).evaluate(inputs.expression({*next.state}, expression)));
  }
};

TEST_CASE_FIXTURE(ShopChoices, "choices: arguments take any value, whatever the bounds say") {
  const AcceptableCalls all = acceptableCalls(now, named("unlock"), 5, {});
  REQUIRE(all.calls.size() == 2);
  CHECK(!all.hasMore);
  for (const Call& call : all.calls) CHECK(toString(call.arguments[1]) == "'sesame'");
  CHECK(acceptableCalls(now, named("unlock"), 1, {}).hasMore);
  const std::vector<std::optional<Value>> fixed{std::nullopt, Value::string("barley")};
  CHECK(acceptableCalls(now, named("unlock"), 5, {}, fixed).calls.empty());
}

TEST_CASE_FIXTURE(ShopChoices, "choices: the next state changes as little as possible") {
  CHECK(after("order", "Sequence{Order1.days, Order1.note, Order1.open, Order.allInstances->size(), s.till}") ==
        "Sequence{2,null,true,2,700}");
  CHECK(after("sellAll", "s.items->select(sold).price") == "Bag{200,300}");
  CHECK(after("drop", "Sequence{s.items, Item.allInstances}", "x") == "Sequence{Set{y},Set{x,y}}");
  CHECK(after("cancel", "Sequence{Order.allInstances->size(), Shop.allInstances->size()}") == "Sequence{0,1}");
}

TEST_CASE_FIXTURE(ShopChoices, "choices: a contract may force a violation, or allow no state") {
  CHECK(after("rob", "s.till") == "-5");
  CHECK(after("dream", "s.till") == "no state");
}

}  // namespace
}  // namespace specimen
