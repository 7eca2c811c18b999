#include "eval/evaluator.hpp"
#include "faults.hpp"

namespace specimen {
namespace {

struct Shop {
  Inputs inputs;
  Model model = inputs.model(R"(model Shop
    enum Size { small, large }
    dataType Point operations Point(x : Integer, y : Integer) end
    class Person attributes name : String  age : Integer
      operations twice(n : Integer) : Integer = n * 2
                 olderFriends() : Integer = friend->select(cart->exists(price > age))->size()
                 leave()
    end
    class Clerk < Person end
    class Item attributes price : Integer end
    association Knows between Person[*] role fan  Person[*] role friend end
    association Cart between Person[0..1] role buyer  Item[*] role cart ordered end
    association Shelf between Clerk[0..1] role keeper qualifier (row : Integer)  Item[0..1] role stock end
    associationclass Loan between Person[*] role lender  Person[*] role debtor attributes sum : Integer end)");
  ScriptState state = inputs.state(model, R"(
    !create ada : Person
    !create bob : Clerk
    !create pen : Item
    !ada.age := 3; bob.age := 9; pen.price := 5
    !insert (ada, bob) into Knows
    !insert (bob, pen) into Cart
    !insert (bob {2}, pen) into Shelf
    !create debt : Loan between (ada, bob))");

  /// "value : type"
  std::string answer(const std::string& text) {
    const Expr expr = inputs.expression(state, text);
    return toString(Evaluator(state.objects, inputs.control).evaluate(expr)) + " : " + toString(model, expr.type);
  }

  void checkAnswers(std::initializer_list<std::pair<std::string, std::string>> cases) {
    for (const auto& row : cases) CHECK_MESSAGE(answer(row.first) == row.second, row.first);
  }

  void checkErrors(std::initializer_list<Faulty> cases) {
    checkFaults([&](const std::string& text) { inputs.expression(state, text); }, cases);
  }
};

TEST_CASE_FIXTURE(Shop, "expressions get their types") {
  checkAnswers({
      {"Set{1, 2.5}", "Set{1,2.5} : Set(Real)"},
      {"Set(Integer){}", "Set{} : Set(Integer)"},
      {"Tuple{a : Real = 1, b : 'x'}", "Tuple{a=1,b='x'} : Tuple(a:Real,b:String)"},
      {"let a = 1, b = a + 1 in b", "2 : Integer"},
      {R"('\u00e9\101\'\uD83D\uDE00')", "'éA'😀' : String"},
      {"let größe = 2 in größe", "2 : Integer"},
      {"Point(1, 2).y", "2 : Integer"},
      {"bob.cart", "OrderedSet{pen} : OrderedSet(Item)"},
      {"bob.cart.price", "Sequence{5} : Sequence(Integer)"},
      {"bob.stock", "Bag{pen} : Bag(Item)"},
      {"bob.stock[2]", "pen : Item"},
      {"ada.loan[lender].debtor", "Bag{bob} : Bag(Person)"},
      {"Knows.allInstances().friend", "Bag{bob} : Bag(Person)"},
      {"Person.byUseId('bob')", "bob : Person"},
      {"bob.cart.exists(price = 5)", "true : Boolean"},
      {"null->forAll(x | false)", "null : Boolean"},
      {"@bob", "bob : Clerk"},
  });
}

TEST_CASE_FIXTURE(Shop, "standard OCL that USE refuses is accepted") {
  checkAnswers({
      {"bob.oclAsType(Person)", "bob : Person"},
      {"ada->size()", "1 : Integer"},
      {"pen.buyer->collect(age)", "Bag{9} : Bag(Integer)"},
      {"ada.name->isEmpty()", "true : Boolean"},
      {"7.div(2)", "3 : Integer"},
      {"1 + let x = 2 in x * 3", "7 : Integer"},
      {"ada.olderFriends()", "0 : Integer"},
      {"Set{bob}->collect(cart->collect(twice(price)))", "Bag{10} : Bag(Integer)"},
  });
}

TEST_CASE_FIXTURE(Shop, "an end yields only its own class, whatever a subclass of its association class links") {
  const Model meals = inputs.model(R"(model M
    class Recipe end  class Meal end  class Food end  class Integer end
    associationclass Part between Recipe[*] Food[*] attributes grams : Integer end
    associationclass Side < Part between Meal[*] Food[*] end)");
  const ScriptState lunch =
      inputs.state(meals, "!new Integer; new Side('s') between (new Meal('m'), new Food('f')); s.grams := 1");
  const Expr expr = inputs.expression(lunch, "Sequence{f.recipe, f.meal, f.part, Set{s.recipe}, Integer.allInstances}");
  CHECK(toString(Evaluator(lunch.objects, inputs.control).evaluate(expr)) ==
        "Sequence{Set{},Set{m},Set{s},Set{null},Set{Integer1}}");
}

TEST_CASE_FIXTURE(Shop, "each expression's span covers its text") {
  const Expr expr = inputs.expression(state, " (1 + 2) * ada.twice( 3 ) -- why");
  CHECK(textOf(expr.span) == "(1 + 2) * ada.twice( 3 )");
  CHECK(textOf(expr.operands[0].span) == "1 + 2");
  CHECK(textOf(expr.operands[1].span) == "ada.twice( 3 )");
}

TEST_CASE_FIXTURE(Shop, "syntax errors name their cause") {
  checkErrors({
      {"", "1:1: expected an expression, but nothing follows"},
      {"(1 + 2", "1:7: expected ')' to close the '(' at 1:1"},
      {"if true then 1 endif", "1:16: expected 'else', found 'endif'"},
      {"1 != 2", "1:3: OCL has no '!=' (write '<>')"},
      {"1 == 2", "1:3: OCL has no '=='"},
      {"\"a\"", "double quotes"},
      {"‘a’", "1:1: typographic quote"},
      {"1\u00A0+ 2", "1:2: no-break space"},
      {"'abc", "1:1: this string is never closed"},
      {"'a = 1 and\nb = 'c'", "1:1: this string is not closed on its line"},
      {"1 /* 2", "1:3: this comment is never closed"},
      {"'a\\qb'", "1:3: unknown escape"},
      {"'gr\xF6n'", "1:4: this character is not valid UTF-8 (save the file as UTF-8)"},
      {"gr\xF6n", "1:3: this character is not valid UTF-8"},
  });
}

TEST_CASE_FIXTURE(Shop, "type errors name their cause") {
  checkErrors({
      {"ada.nmae", "1:5: unknown attribute or role 'nmae' for Person (did you mean 'name'?)"},
      {"adda.name.size() + 1 > 2", "1:1: unknown name 'adda' (did you mean 'ada'?)"},
      {"Persn.allInstances()", "unknown class 'Persn' (did you mean 'Person'?)"},
      {"ada.friend->forall(f | true)", "did you mean 'forAll'?"},
      {"ada.friend.size()", "write '->' to apply it to the collection"},
      {"ada.select(true)", "write '->'"},
      {"ada.olderFriends", "write olderFriends()"},
      {"ada.age()", "leave out the parentheses"},
      {"ada.leave()", "'Person::leave' has no body"},
      {"ada.twice()", "'twice' takes 1 argument, not 0"},
      {"ada.twice('a')", "'n' of 'twice' must be of type Integer, not String"},
      {"small", "did you mean 'Size::small'?"},
      {"Set{1}->first()", "Set(Integer) has no operation first()"},
      {"1 < 'a'", "1:3: '<' does not apply to Integer and String"},
      {"ada.oclAsType(Item)", "no Person is of type Item"},
      {"ada.loan", "the way to 'loan' is ambiguous"},
      {"bob.stock['a']", "'row' of 'stock' must be of type Integer"},
      {"Tuple{a = 1, a = 2}", "1:14: 'a' is declared twice"},
      {"1e999999999999", "1:1: "},
  });
  CHECK(faultsOf([&] { answer("let x : Integer = qqq in Set{x.www(), zzz}"); }) ==
        "1:19: unknown name 'qqq'\n1:32: unknown operation 'www' for Integer\n1:39: unknown name 'zzz'");
}

TEST_CASE_FIXTURE(Shop, "nesting is read up to the limit and refused beyond it") {
  const auto nest = [](const std::string& before, const std::string& after, std::size_t depth) {
    return repeated(before, depth) + "1" + repeated(after, depth);
  };
  const std::vector<std::pair<std::string, std::string>> forms{{"(", ")"},
                                                               {"- ", ""},
                                                               {"", "+1"},
                                                               {"", ".abs()"},
                                                               {"ada.twice(", ")"},
                                                               {"let x = ", " in x"},
                                                               {"let x = 1 in ", ""},
                                                               {"Tuple{a : ", "}"},
                                                               {"Set{", "}"},
                                                               {"if true then 1 else ", " endif"}};
  for (const auto& [before, after] : forms) {
    const std::string deep = nest(before, after, 1000);
    CHECK(faultsOf([&] { inputs.expression(state, deep); }) == "");
    checkErrors({{nest(before, after, 100'000), "nested more than 1000 levels deep"}});
  }
  checkErrors({
      {"null(" + repeated("Set(", 100'000), "nested more than"},
      {"let a = 1" + repeated(", a = 1", 100'000) + " in a", "nested more than"},
      {"let a = 1 in " + repeated("let a = Tuple{x = a, y = a} in ", 60) + "1", "more than 1000 parts"},
  });
}

}  // namespace
}  // namespace specimen
