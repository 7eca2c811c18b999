#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "eval/evaluator.hpp"
#include "support/inputs.hpp"

namespace specimen {
namespace {

Number number(std::string_view text) {
  return Number::parse(text).value();
}

TEST_CASE("numbers are read exactly") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-12", "-12"},     {"+007", "7"},
      {"010", "10"},      {"2.5", "5/2"},
      {".5", "1/2"},      {"5.", "5"},
      {"1e-3", "1/1000"}, {"0.0e99999999999", "0"},
      {"1.25E+2", "125"}, {"9223372036854775808", "9223372036854775808"},
  };
  for (const auto& [text, expected] : cases) CHECK(number(text).toString() == expected);
  for (const char* text : {"", "-", ".", "1e", "e1", "1 ", "0x10", "--1", "1.2.3"}) CHECK(!Number::parse(text));
  CHECK_THROWS_AS(Number::parse("1e999999999"), LimitReached);
  CHECK_THROWS_AS(Number::parse(std::string(1'000'000, '9')), LimitReached);
}

TEST_CASE("arithmetic passes the ends of 64 bits and comes back") {
  constexpr std::int64_t top = std::numeric_limits<std::int64_t>::max();
  const std::vector<Number> samples{-top - 1,       -top,          -7, -1, 1, 2, 6, top, number("1e30"),
                                    Number(-7) / 3, Number(5) / -6};
  for (const Number& x : samples) {
    CHECK(x - x == 0);
    CHECK(x * 0 == 0);
    CHECK(x.floor() <= x);
    CHECK(x < x.floor() + 1);
    CHECK(x.numerator() / x.denominator() == x);
    for (const Number& y : samples) {
      CHECK((x + y - y).toInt() == x.toInt());
      CHECK(x * y / y == x);
      CHECK((x / y * y).hash() == x.hash());
      CHECK((x < y) == ((x - y).sign() < 0));
      if (x.isWhole() && y.isWhole()) CHECK(x.quotient(y) == (x / y).abs().floor() * (x / y).sign());
    }
  }
  CHECK(greatestCommonDivisor(-12, 18) == 6);
  CHECK(greatestCommonDivisor(0, -5) == 5);
  CHECK(Number(-top - 1).bitLength() == 64);
}

TEST_CASE("fractions pass the ends of their words and come back") {
  CHECK((3 * number("39.5") * (1 - number("0.15"))).footprint() == 0);
  std::vector<Number> all;
  for (const char* top : {"0", "-1", "39.5", "-0.0015", "9223372036854775807", "-9223372036854775808", "1e30"}) {
    for (const char* bottom : {"1", "3", "4294967295", "4294967296", "-9223372036854775808"})
      all.push_back(number(top) / number(bottom));
  }
  // Scaled by this, every number is big, and so takes the other way.
  const Number scale = number("1e60");
  for (const Number& x : all) {
    for (const Number& y : all) {
      INFO(x.toString(), " and ", y.toString());
      CHECK(x + y == (x * scale + y * scale) / scale);
      CHECK((x - y).hash() == ((x * scale - y * scale) / scale).hash());
      CHECK(x * y == x * scale * y / scale);
      CHECK((x < y) == (x * scale < y * scale));
      if (y.sign() != 0) CHECK(x / y == x * scale / (y * scale));
    }
    CHECK((x.floor() <= x && x < x.floor() + 1 && x.floor().isWhole()));
  }
}

TEST_CASE("a Set of objects is in the order of their names, however long they are") {
  const std::vector<std::string> names{
      "a", "a1",     "a10",        "a2",    "averyveryverylongname10", "averyveryverylongname9",
      "b", "\u00e9", "\U00010400", "\uFF21"};
  Inputs inputs;
  const Model model = inputs.model("model M class C end");
  ObjectModel objects(model);
  std::vector<Value> backwards;
  for (std::size_t i = names.size(); i-- > 0;) backwards.emplace_back(objects.create(ClassId{0}, names[i]));
  const Value set = Value::collection(CollectionKind::Set, backwards);
  std::vector<std::string> sorted;
  for (const Value& object : set.asCollection()->elements) sorted.push_back(object.asObject()->name);
  CHECK(sorted == names);
}

TEST_CASE("a power is exact if rational, and otherwise the nearest double") {
  const Number half = number("0.5");
  CHECK(number("0.01").power(half) == number("0.1"));
  CHECK(number("1e600").power(Number(-2) / 3) == number("1e-400"));
  CHECK(Number(-1).power(number("1e30") + 1) == Number(-1));
  for (int n = 1; n < 200; ++n) CHECK(Number(n).power(half) == Number::fromDouble(std::sqrt(n)));
  for (const Number& root : {Number(2), Number(1000), number("123456789012345678901234567890123456789")}) {
    for (int degree = 2; degree < 200; degree += 7) CHECK(root.power(degree)->power(Number(1) / degree) == root);
  }
  CHECK(number("0.1").power(half) == Number::fromDouble(0.31622776601683793320));
  CHECK(!Number(0).power(-1));
  CHECK(!Number(-8).power(Number(1) / 3));
  CHECK_THROWS_AS(Number(2).power(1'000'000'000), LimitReached);
}

TEST_CASE("Reals print as in Java, also past the range of doubles") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"0", "0.0"},     {"-100", "-100.0"},     {"0.001", "0.001"},     {"0.00099", "9.9E-4"},
      {"1e7", "1.0E7"}, {"123.456", "123.456"}, {"1.5e400", "1.5E400"}, {"-2e-400", "-2.0E-400"},
  };
  for (const auto& [text, expected] : cases) CHECK(toString(Value::real(number(text))) == expected);
  CHECK(toString(Value::real(Number(1) / 3)) == "0.3333333333333333");
}

TEST_CASE("the order of values is total and agrees with equality and hashing") {
  Inputs inputs;
  const Model model = inputs.model("model M enum E {b, a} enum F {a} class C end");
  const ScriptState state = inputs.state(model, "!new C('g')\n!new C('Z')");
  Evaluator evaluator(state.objects, inputs.control);
  const std::vector<std::vector<std::string>> ascending{
      {"null"},
      {"''"},
      {"'😀'"},
      {"'Ａ'"},
      {"9", "9.0"},
      {"10"},
      {"*"},
      {"E::a"},
      {"F::a"},
      {"E::b"},
      {"Set{3}"},
      {"Set{1, 2}", "Set{2.0, 1}"},
      {"Sequence{1}"},
      {"Bag{1}"},
      {"Tuple{b = 2, a = 1}", "Tuple{a = 1, b = 2}"},
      {"Tuple{b = 1, a = 2}"},
      {"Z"},
      {"false"},
      {"g"},
      {"true"},
  };
  std::vector<std::pair<std::size_t, Value>> ranked;
  for (std::size_t rank = 0; rank < ascending.size(); ++rank) {
    for (const std::string& text : ascending[rank])
      ranked.emplace_back(rank, evaluator.evaluate(inputs.expression(state, text)));
  }
  for (const auto& left : ranked) {
    for (const auto& right : ranked) {
      INFO(toString(left.second), " and ", toString(right.second));
      CHECK(((left.second <=> right.second) == (left.first <=> right.first)));
      CHECK((left.second == right.second) == (left.first == right.first));
      CHECK((ValueHash()(left.second) == ValueHash()(right.second) || left.first != right.first));
      CHECK(identical(left.second, right.second) == (&left == &right));
    }
  }
}

}  // namespace
}  // namespace specimen
