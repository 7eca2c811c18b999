// Gates, words and counters, each under every assignment of a few inputs.

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>

#include "base/diagnostic.hpp"
#include "logic/counting.hpp"

namespace specimen {
namespace {

void forEachAssignment(const Circuit& circuit, const std::function<void(const Assignment&)>& visit) {
  std::vector<std::uint32_t> inputs;
  for (std::uint32_t gate = 0; gate < circuit.size(); ++gate) {
    if (circuit.kind(gate) == GateKind::Input) inputs.push_back(gate);
  }
  for (std::uint32_t pattern = 0; pattern < 1U << inputs.size(); ++pattern) {
    std::vector<std::uint32_t> set;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if ((pattern >> i & 1U) != 0) set.push_back(inputs[i]);
    }
    visit(Assignment(circuit, set));
  }
}

std::vector<Lit> freshInputs(Circuit& circuit, std::size_t count) {
  std::vector<Lit> inputs(count);
  std::ranges::generate(inputs, [&] { return circuit.input(); });
  return inputs;
}

/// The word's value, which must lie in its interval.
std::int64_t read(const Word& word, const Assignment& assignment) {
  const Number value = valueOf(word, assignment);
  REQUIRE((word.low <= value && value <= word.high));
  return *value.toInt();
}

TEST_CASE("folding keeps the meaning of gates, whatever their operands have in common") {
  Circuit circuit;
  const std::vector<Lit> in = freshInputs(circuit, 3);
  std::vector<Lit> operands;
  for (const Lit lit : {never, in[0], in[1], circuit.both(in[0], in[1]), circuit.both(!in[0], in[2]),
                        circuit.choose(in[2], in[0], in[1])}) {
    operands.insert(operands.end(), {lit, !lit});
  }
  for (const Lit a : operands) {
    for (const Lit b : operands) {
      for (const Lit c : operands) {
        const std::vector gates{circuit.both(a, b),     circuit.implies(a, b),  circuit.differ(a, b),
                                circuit.all({a, b, c}), circuit.any({a, b, c}), circuit.choose(a, b, c)};
        forEachAssignment(circuit, [&](const Assignment& is) {
          const std::vector expected{is[a] && is[b],          !is[a] || is[b],         is[a] != is[b],
                                     is[a] && is[b] && is[c], is[a] || is[b] || is[c], is[a] ? is[b] : is[c]};
          REQUIRE(std::ranges::equal(gates, expected, [&](Lit gate, bool value) { return is[gate] == value; }));
        });
      }
    }
  }
}

TEST_CASE("equal gates are one gate, also after the table has grown") {
  Circuit circuit;
  const std::vector<Lit> in = freshInputs(circuit, 3'000);
  const Lit first = circuit.all({in[0], in[1], in[2]});
  for (std::size_t i = 1; i < in.size(); ++i) circuit.both(in[i - 1], in[i]);
  CHECK(circuit.all({in[2], in[0], always, in[1], in[0]}) == first);
  CHECK(circuit.same(in[0], in[1]) == circuit.differ(!in[1], in[0]));
}

TEST_CASE("a circuit stops growing at its allowance") {
  Circuit circuit;
  circuit.allow(10);
  CHECK_NOTHROW(freshInputs(circuit, 10));
  CHECK_THROWS_AS(circuit.input(), LimitReached);
}

struct Interval {
  std::int64_t low;
  std::int64_t high;
};
// Constants, one sign, both signs, and ends on either side of a power of two.
const std::vector<Interval> intervals{{0, 0}, {1, 1}, {-1, -1}, {-4, -4}, {5, 5},  {0, 1},   {-1, 0},
                                      {0, 8}, {3, 7}, {-8, -1}, {-9, -6}, {-8, 7}, {-3, 12}, {-2, 2}};

void checkOperators(Interval left, Interval right) {
  Circuit circuit;
  Lit leftFits;
  Lit rightFits;
  const Word x = freshWord(circuit, left.low, left.high, leftFits);
  const Word y = freshWord(circuit, right.low, right.high, rightFits);
  const Lit isLess = less(circuit, x, y);
  const Lit isEqual = equal(circuit, x, y);
  const std::vector<std::pair<Lit, Word>> threeWays{{isLess, x}, {isEqual, Word::of(-5)}, {less(circuit, y, x), y}};
  const std::vector words{add(circuit, x, y),        subtract(circuit, x, y), multiply(circuit, x, y),
                          negate(circuit, x),        absolute(circuit, x),    choose(circuit, isLess, y, x),
                          select(circuit, threeWays)};
  const Division division = divide(circuit, x, y);
  std::int64_t pairs = 0;
  forEachAssignment(circuit, [&](const Assignment& is) {
    if (!is[leftFits] || !is[rightFits]) return;
    ++pairs;
    const std::int64_t a = read(x, is);
    const std::int64_t b = read(y, is);
    INFO(a, " and ", b);
    REQUIRE(is[isLess] == (a < b));
    REQUIRE(is[isEqual] == (a == b));
    const std::vector expected{a + b, a - b, a * b, -a, std::abs(a), std::max(a, b), a == b ? -5 : std::min(a, b)};
    for (std::size_t i = 0; i < words.size(); ++i) REQUIRE_MESSAGE(read(words[i], is) == expected[i], "operator ", i);
    if (b == 0) return;
    REQUIRE(read(division.quotient, is) == a / b);
    REQUIRE(read(division.remainder, is) == a % b);
  });
  CHECK(pairs == (left.high - left.low + 1) * (right.high - right.low + 1));
}

TEST_CASE("every operator on words is exact for all pairs of values") {
  for (const Interval left : intervals) {
    for (const Interval right : intervals) {
      INFO(left.low, "..", left.high, " and ", right.low, "..", right.high);
      checkOperators(left, right);
    }
  }
}

TEST_CASE("words go past 64 bits") {
  Circuit circuit;
  Lit fits;
  const Number large = *Number::parse("-1e30");
  const Word small = freshWord(circuit, -2, 1, fits);
  const Word product = multiply(circuit, add(circuit, Word::of(large), small), Word::of(large));
  const Word quotient = divide(circuit, product, Word::of(large)).quotient;
  forEachAssignment(circuit, [&](const Assignment& is) {
    CHECK(valueOf(product, is).toString() == ((large + valueOf(small, is)) * large).toString());
    CHECK(valueOf(quotient, is).toString() == (large + valueOf(small, is)).toString());
  });
}

void checkCounters(Circuit& circuit, const std::vector<Lit>& lits, const std::vector<std::int64_t>& counts) {
  for (const std::int64_t count : counts) {
    const Lit least = atLeast(circuit, lits, count);
    const Lit most = atMost(circuit, lits, count);
    const Lit exact = exactly(circuit, lits, count);
    const Word binary = binaryCount(circuit, lits);
    const std::int64_t digits = std::clamp<std::int64_t>(count, 1, 10);
    const std::vector<Lit> unary = unaryCount(circuit, lits, digits);
    forEachAssignment(circuit, [&](const Assignment& is) {
      const std::int64_t actual = std::ranges::count_if(lits, [&](Lit lit) { return is[lit]; });
      INFO(actual, " of ", lits.size(), " against ", count);
      REQUIRE(is[least] == (actual >= count));
      REQUIRE(is[most] == (actual <= count));
      REQUIRE(is[exact] == (actual == count));
      REQUIRE(read(binary, is) == actual);
      REQUIRE(std::ssize(unary) >= std::min(actual, digits));
      for (std::int64_t digit = 0; digit < std::ssize(unary); ++digit) REQUIRE(is[unary[digit]] == (actual > digit));
    });
  }
}

TEST_CASE("counters are exact for all values of their literals") {
  const std::vector<std::int64_t> counts{-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  for (std::size_t size = 0; size <= 9; ++size) {
    Circuit circuit;
    checkCounters(circuit, freshInputs(circuit, size), counts);
  }
  Circuit circuit;
  const std::vector<Lit> in = freshInputs(circuit, 5);
  SUBCASE("with constants, repeats and opposites") {
    checkCounters(circuit, {always, in[0], never, in[0], !in[1], always, in[1], in[2]}, counts);
  }
  SUBCASE("in runs of literals that imply the one before") {
    const Lit second = circuit.both(in[0], in[1]);
    const Lit third = circuit.both(second, in[2]);
    checkCounters(circuit, {always, in[0], second, third}, counts);
    checkCounters(circuit, {in[0], second, third, in[3], circuit.both(in[3], in[4]), second, in[0]}, counts);
  }
  SUBCASE("so many that they are counted in binary") {
    std::vector<Lit> many;
    for (std::size_t i = 0; i < in.size(); ++i) many.insert(many.end(), std::size_t{16} << i, in[i]);
    checkCounters(circuit, many, {95, 96, 97, 256, 495});
  }
}

}  // namespace
}  // namespace specimen
