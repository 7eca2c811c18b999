#include "ground/values/numbers.hpp"

#include <algorithm>
#include <array>

#include "base/budgets.hpp"
#include "base/diagnostic.hpp"
#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "ground/values/lift.hpp"
#include "ground/values/merge.hpp"
#include "ground/values/theory_values.hpp"
#include "logic/counting.hpp"
#include "logic/pairwise.hpp"

namespace specimen {
namespace {

Quantity quantityOf(const Number& number, bool isReal) {
  return {Word::of(number.numerator()), Word::of(number.denominator()), isReal};
}

Quantity quantityOf(Circuit& circuit, const Case& number) {
  if (const auto* quantity = number.as<Quantity>()) return *quantity;
  if (const auto* tally = number.as<Tally>()) return {binaryCount(circuit, tally->counted)};
  return quantityOf(number.value()->asNumeric()->number, number.value()->asNumeric()->isReal);
}

bool isReal(const Case& number) {
  return number.sort() == Sort::Real;
}

/// The Sym's numbers that `wanted` picks, as one quantity. Its guard is false if there are none.
template <class Wanted>
Guarded<Quantity> numberIn(Circuit& circuit, const Sym& sym, const Wanted& wanted) {
  std::vector<Case> numbers;
  std::vector<Lit> others;
  for (const Case& each : sym.cases()) {
    if (each.isNumber() && wanted(each)) {
      numbers.push_back(each);
    } else {
      others.push_back(each.guard);
    }
  }
  if (numbers.empty()) return {never, {Word::of(0)}};
  return {!circuit.any(std::move(others)), selectQuantity(circuit, numbers)};
}

Guarded<Quantity> numberIn(Circuit& circuit, const Sym& sym) {
  return numberIn(circuit, sym, [](const Case&) { return true; });
}

/// An Integer stays one in a place of type Real, so a Sym may hold both.
std::vector<Guarded<Quantity>> integersAndReals(Circuit& circuit, const Sym& sym) {
  std::vector<Guarded<Quantity>> result;
  for (const bool real : {false, true}) {
    auto number = numberIn(circuit, sym, [real](const Case& each) { return isReal(each) == real; });
    if (number.guard != never) result.push_back(std::move(number));
  }
  return result;
}

Number leastCommonMultiple(const Number& left, const Number& right) {
  return left * right / greatestCommonDivisor(left, right);
}

struct Aligned {
  Word left;
  Word right;
  Word denominator;
};

Aligned overCommonDenominator(Circuit& circuit, const Quantity& left, const Quantity& right) {
  if (left.denominator.isConstant() && right.denominator.isConstant()) {
    const Number common = leastCommonMultiple(left.denominator.low, right.denominator.low);
    return {multiply(circuit, left.numerator, Word::of(common / left.denominator.low)),
            multiply(circuit, right.numerator, Word::of(common / right.denominator.low)), Word::of(common)};
  }
  return {multiply(circuit, left.numerator, right.denominator), multiply(circuit, right.numerator, left.denominator),
          multiply(circuit, left.denominator, right.denominator)};
}

Lit isZero(Circuit& circuit, const Word& word) {
  return equal(circuit, word, Word::of(0));
}

Quantity plus(Circuit& circuit, const Quantity& left, const Quantity& right) {
  const Aligned aligned = overCommonDenominator(circuit, left, right);
  return {add(circuit, aligned.left, aligned.right), aligned.denominator};
}

Quantity floorOf(Circuit& circuit, const Quantity& quantity) {
  if (quantity.denominator.high == 1) return {quantity.numerator};
  const auto [quotient, remainder] = divide(circuit, quantity.numerator, quantity.denominator);
  return {choose(circuit, remainder.isNegative(), subtract(circuit, quotient, Word::of(1)), quotient)};
}

Quantity ratioOf(Circuit& circuit, const Quantity& left, const Quantity& right) {
  const Aligned aligned = overCommonDenominator(circuit, left, right);
  Word denominator = absolute(circuit, aligned.right);
  // The case of a zero divisor is null, so this one need not represent it.
  denominator.low = std::max<Number>(denominator.low, 1);
  if (denominator.high <= 1) denominator = Word::of(1);
  return {choose(circuit, aligned.right.isNegative(), negate(circuit, aligned.left), aligned.left), denominator};
}

/// A unary operation has its operand on both sides.
Quantity compute(Circuit& circuit, Op op, const Quantity& left, const Quantity& right) {
  switch (op) {
    case Op::Negate:
      return {negate(circuit, left.numerator), left.denominator};
    case Op::Abs:
      return {absolute(circuit, left.numerator), left.denominator};
    case Op::Floor:
      return floorOf(circuit, left);
    case Op::Round:
      return floorOf(circuit, plus(circuit, left, quantityOf(Number(1) / 2, true)));
    case Op::Add:
      return plus(circuit, left, right);
    case Op::Subtract: {
      const Aligned aligned = overCommonDenominator(circuit, left, right);
      return {subtract(circuit, aligned.left, aligned.right), aligned.denominator};
    }
    case Op::Multiply:
      return {multiply(circuit, left.numerator, right.numerator),
              multiply(circuit, left.denominator, right.denominator)};
    case Op::Divide:
      return ratioOf(circuit, left, right);
    case Op::Div:
      return {divide(circuit, left.numerator, right.numerator).quotient};
    case Op::Mod:
      return {divide(circuit, left.numerator, right.numerator).remainder};
    case Op::Min:
    case Op::Max: {
      const Aligned aligned = overCommonDenominator(circuit, left, right);
      const Lit leftIsLess = less(circuit, aligned.left, aligned.right);
      return {choose(circuit, op == Op::Min ? leftIsLess : !leftIsLess, aligned.left, aligned.right),
              aligned.denominator};
    }
    default:
      throw InternalError("not an arithmetic operation");
  }
}

/// The library decides when a result is a Real; a sample tells.
bool givesReal(Op op, std::span<const Value> sample, const Type& result) {
  const Value value = apply(op, sample, result);
  return value.asNumeric() != nullptr && value.asNumeric()->isReal;
}

/// Whether the Sym is, in every object model, a count: a Tally or a small natural number.
std::optional<Tally> asTally(const Sym& sym) {
  if (sym.cases().size() != 1) return std::nullopt;
  if (const auto* tally = sym.cases().front().as<Tally>()) return *tally;
  const Numeric* number = sym.constant() != nullptr ? sym.constant()->asNumeric() : nullptr;
  if (number == nullptr || number->isReal || number->number < 0 || number->number > 8) return std::nullopt;
  return Tally{std::vector<Lit>(*number->number.toInt(), always)};
}

std::size_t candidateCount(const Sym& sym) {
  std::size_t count = 0;
  for (const Case& each : sym.cases()) {
    if (each.as<Quantity>() != nullptr || each.as<TheoryValue>() != nullptr) return budgets::fewCombinations + 1;
    const auto* tally = each.as<Tally>();
    count += tally != nullptr ? 4 * tally->counted.size() : 1;  // Listing a count takes a counter as well.
  }
  return count;
}

enum class Relation { Less, Equal, Greater };

Lit relateToConstant(Circuit& circuit, Relation relation, const Tally& tally, const Number& number) {
  const auto clamped = [&](const Number& whole) {
    return *std::clamp<Number>(whole, -1, std::ssize(tally.counted) + 1).toInt();
  };
  if (relation == Relation::Greater) return !atMost(circuit, tally.counted, clamped(number.floor()));
  if (relation == Relation::Less) return !atLeast(circuit, tally.counted, clamped(-(-number).floor()));
  return number.isWhole() ? exactly(circuit, tally.counted, clamped(number)) : never;
}

Lit relateCounts(Circuit& circuit, Relation relation, const Tally& left, const Tally& right) {
  const std::size_t digits = std::min(left.counted.size(), right.counted.size()) + 1;
  std::vector<Lit> leftDigits = unaryCount(circuit, left.counted, digits);
  std::vector<Lit> rightDigits = unaryCount(circuit, right.counted, digits);
  leftDigits.resize(digits, never);
  rightDigits.resize(digits, never);
  std::vector<Lit> gaps;
  for (std::size_t i = 0; i < digits; ++i) {
    if (relation != Relation::Greater) gaps.push_back(circuit.both(!leftDigits[i], rightDigits[i]));
    if (relation != Relation::Less) gaps.push_back(circuit.both(leftDigits[i], !rightDigits[i]));
  }
  const Lit apart = circuit.any(std::move(gaps));
  return relation == Relation::Equal ? !apart : apart;
}

/// Where `counts` is only tallies, and the other side is constants or short tallies: cardinality constraints.
std::optional<Lit> relateByCardinality(Circuit& circuit, Relation relation, const Sym& counts, const Sym& other) {
  const auto found = std::ranges::find_if(counts.cases(), &Case::isNumber);
  if (found == counts.cases().end() || found->as<Tally>() == nullptr ||
      std::ranges::count_if(counts.cases(), &Case::isNumber) > 1) {
    return std::nullopt;
  }
  const Tally& tally = *found->as<Tally>();
  const auto needsBits = [&](const Case& each) {
    return each.as<Quantity>() != nullptr || each.as<TheoryValue>() != nullptr ||
           (each.as<Tally>() != nullptr &&
            std::min(tally.counted.size(), each.as<Tally>()->counted.size()) > budgets::shortTally);
  };
  if (other.cases().size() > budgets::fewCombinations || std::ranges::any_of(other.cases(), needsBits))
    return std::nullopt;
  std::vector<Lit> ways;
  for (const Case& each : other.cases()) {
    if (!each.isNumber()) continue;
    ways.push_back(
        circuit.both(each.guard, each.value() != nullptr
                                     ? relateToConstant(circuit, relation, tally, each.value()->asNumeric()->number)
                                     : relateCounts(circuit, relation, tally, *each.as<Tally>())));
  }
  return circuit.both(found->guard, circuit.any(std::move(ways)));
}

Lit relate(Circuit& circuit, Relation relation, const Sym& left, const Sym& right) {
  const Relation mirrored = relation == Relation::Less ? Relation::Greater : relation;
  if (const auto holds = relateByCardinality(circuit, relation, left, right)) return *holds;
  if (const auto holds = relateByCardinality(circuit, mirrored, right, left)) return *holds;
  if (hasTerms(left) || hasTerms(right)) {
    const Guarded<TermId> one = numberTermIn(circuit, left);
    const Guarded<TermId> other = numberTermIn(circuit, right);
    if (one.guard == never || other.guard == never) return never;
    return circuit.all(
        {one.guard, other.guard,
         relateTerms(circuit, relation == Relation::Less ? Op::Less : Op::Equal, one.value, other.value)});
  }
  const auto [leftIsNumber, leftNumber] = numberIn(circuit, left);
  const auto [rightIsNumber, rightNumber] = numberIn(circuit, right);
  const Aligned aligned = overCommonDenominator(circuit, leftNumber, rightNumber);
  return circuit.all({leftIsNumber, rightIsNumber,
                      relation == Relation::Less ? less(circuit, aligned.left, aligned.right)
                                                 : equal(circuit, aligned.left, aligned.right)});
}

/// The group's numbers, and where none of its elements is null.
Guarded<std::vector<Guarded<Quantity>>> numbersIn(Circuit& circuit, const Group& group) {
  std::vector<Lit> defined;
  std::vector<Guarded<Quantity>> numbers;
  for (const Item& item : group.items) {
    auto [isNumber, number] = numberIn(circuit, item.value);
    defined.push_back(circuit.implies(item.guard, isNumber));
    numbers.push_back({item.guard, std::move(number)});
  }
  return {circuit.all(std::move(defined)), std::move(numbers)};
}

bool prefersTermsFor(const Circuit& circuit, const Group& group) {
  return prefersTerms(circuit, mapped(group.items, &Item::value));
}

/// Where an element is a Real, supposing that there are elements and all are numbers.
Lit holdsReal(Circuit& circuit, const Group& group) {
  std::vector<Lit> ways;
  bool mayHoldInteger = false;
  for (const Item& item : group.items) {
    for (const Case& each : item.value.cases()) {
      if (isReal(each)) ways.push_back(circuit.both(item.guard, each.guard));
      mayHoldInteger = mayHoldInteger || (each.isNumber() && !isReal(each));
    }
  }
  return mayHoldInteger ? circuit.any(std::move(ways)) : always;
}

}  // namespace

Quantity selectQuantity(Circuit& circuit, std::span<const Case> cases) {
  circuit.spend(cases.size());
  std::vector<Quantity> quantities;
  Number common = 1;
  bool denominatorsAreConstant = true;
  for (const Case& each : cases) {
    quantities.push_back(quantityOf(circuit, each));
    denominatorsAreConstant = denominatorsAreConstant && quantities.back().denominator.isConstant();
    common = leastCommonMultiple(common, quantities.back().denominator.low);
  }
  std::vector<std::pair<Lit, Word>> numerators;
  std::vector<std::pair<Lit, Word>> denominators;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Word scale = Word::of(denominatorsAreConstant ? common / quantities[i].denominator.low : 1);
    numerators.emplace_back(cases[i].guard, multiply(circuit, quantities[i].numerator, scale));
    if (!denominatorsAreConstant) denominators.emplace_back(cases[i].guard, quantities[i].denominator);
  }
  return {select(circuit, numerators), denominatorsAreConstant ? Word::of(common) : select(circuit, denominators),
          std::ranges::any_of(cases, isReal)};
}

Sym arithmetic(Circuit& circuit, Op op, std::span<const Sym> arguments, const Type& result) {
  const Sym& left = arguments.front();
  const Sym& right = arguments.back();
  if (op == Op::Add) {
    auto joined = asTally(left);
    if (const auto more = asTally(right); joined && more) {
      joined->counted.insert(joined->counted.end(), more->counted.begin(), more->counted.end());
      return symOf(std::move(*joined));
    }
  }
  if (candidateCount(left) * (arguments.size() == 2 ? candidateCount(right) : 1) <= budgets::fewCombinations) {
    return lift(circuit, op, arguments, result);
  }
  if (prefersTerms(circuit, arguments)) return *applyToTerms(circuit, op, arguments, Dialect::Use);
  const bool divides = op == Op::Divide || op == Op::Div || op == Op::Mod;
  const auto rightNumbers = integersAndReals(circuit, right);
  std::vector<Guarded<Sym>> branches;
  for (const auto& [leftGuard, leftNumber] : integersAndReals(circuit, left)) {
    for (const auto& [rightGuard, rightNumber] : rightNumbers) {
      const std::array sample{Value(Numeric{1, leftNumber.isReal}), Value(Numeric{1, rightNumber.isReal})};
      Quantity value = compute(circuit, op, leftNumber, rightNumber);
      value.isReal = givesReal(op, std::span(sample).first(arguments.size()), result);
      branches.push_back(
          {circuit.all({leftGuard, rightGuard, divides ? !isZero(circuit, rightNumber.numerator) : always}),
           symOf(std::move(value))});
    }
  }
  return mergeOrNull(circuit, std::move(branches));
}

Lit numbersLess(Circuit& circuit, const Sym& left, const Sym& right) {
  return relate(circuit, Relation::Less, left, right);
}

Lit numbersEqual(Circuit& circuit, const Sym& left, const Sym& right) {
  return relate(circuit, Relation::Equal, left, right);
}

Sym sumOf(Circuit& circuit, const Group& group, const Type& result) {
  const auto isCount = [](const Item& item) { return asTally(item.value).has_value(); };
  if (!result.is(TypeKind::Real) && std::ranges::all_of(group.items, isCount)) {
    Tally total;
    for (const Item& item : group.items) {
      const Tally part = *asTally(item.value);
      for (const Lit lit : part.counted) total.counted.push_back(circuit.both(item.guard, lit));
    }
    return symOf(std::move(total));
  }
  if (prefersTermsFor(circuit, group)) return aggregateTerms(circuit, Op::Sum, group, result);
  const auto [defined, numbers] = numbersIn(circuit, group);
  std::vector<Quantity> parts;
  parts.reserve(numbers.size());
  for (const auto& [present, number] : numbers) {
    parts.push_back({choose(circuit, present, number.numerator, Word::of(0)), number.denominator});
  }
  Quantity total =
      foldPairwise(std::move(parts), Quantity{Word::of(0)},
                   [&](const Quantity& left, const Quantity& right) { return plus(circuit, left, right); });
  total.isReal = result.is(TypeKind::Real);
  return choose(circuit, defined, symOf(std::move(total)), Sym());
}

Sym extremeOf(Circuit& circuit, Op op, const Group& group) {
  if (prefersTermsFor(circuit, group)) return aggregateTerms(circuit, op, group, {});
  auto [defined, numbers] = numbersIn(circuit, group);
  const auto better = [&](const Guarded<Quantity>& left, const Guarded<Quantity>& right) {
    const Aligned aligned = overCommonDenominator(circuit, left.value, right.value);
    const Lit leftIsLess = less(circuit, aligned.left, aligned.right);
    const Lit leftWins =
        circuit.both(left.guard, circuit.implies(right.guard, op == Op::Smallest ? leftIsLess : !leftIsLess));
    return Guarded<Quantity>{circuit.either(left.guard, right.guard),
                             {choose(circuit, leftWins, aligned.left, aligned.right), aligned.denominator}};
  };
  auto [exists, best] = foldPairwise(std::move(numbers), Guarded<Quantity>{never, {Word::of(0)}}, better);
  const Lit hasReal = holdsReal(circuit, group);
  const Sym asInteger = hasReal == always ? Sym() : symOf(floorOf(circuit, best));
  best.isReal = true;
  return choose(circuit, circuit.both(defined, exists), choose(circuit, hasReal, symOf(std::move(best)), asInteger),
                Sym());
}

Lit isOnGrid(Circuit& circuit, const Quantity& quantity, const Number& origin, const Number& step) {
  const Quantity offset = compute(circuit, Op::Subtract, quantity, quantityOf(origin, true));
  const Quantity steps = ratioOf(circuit, offset, quantityOf(step, true));
  return isZero(circuit, divide(circuit, steps.numerator, steps.denominator).remainder);
}

}  // namespace specimen
