#include "logic/word.hpp"

#include <algorithm>
#include <array>

namespace specimen {
namespace {

std::size_t widthFor(const Number& low, const Number& high) {
  const auto digits = [](const Number& whole) { return (whole.sign() < 0 ? whole + 1 : whole).bitLength(); };
  return std::max(digits(low), digits(high)) + 1;
}

/// `bits` may have been computed modulo any power of two that the interval fits in.
Word fit(std::vector<Lit> bits, const Number& low, const Number& high) {
  if (low == high) return Word::of(low);
  const Lit sign = bits.back();
  bits.resize(widthFor(low, high), sign);
  if (low.sign() >= 0) bits.back() = never;
  if (high.sign() < 0) bits.back() = always;
  return {std::move(bits), low, high};
}

std::vector<Lit> bitsOf(const Word& word, std::size_t width, bool inverted = false) {
  std::vector<Lit> bits(width);
  for (std::size_t i = 0; i < width; ++i) bits[i] = inverted ? !word.bit(i) : word.bit(i);
  return bits;
}

/// Adds `addend` to `total`, which is as wide, and gives the carry out.
Lit accumulate(Circuit& circuit, std::span<Lit> total, std::span<const Lit> addend, Lit carry) {
  for (std::size_t i = 0; i < total.size(); ++i) {
    const Lit odd = circuit.differ(total[i], addend[i]);
    total[i] = circuit.differ(odd, carry);
    carry = circuit.choose(odd, carry, addend[i]);
  }
  return carry;
}

/// Long division of two words that are not negative.
Division divideMagnitudes(Circuit& circuit, const Word& dividend, const Word& divisor) {
  const std::size_t width = divisor.bits.size();
  const std::vector<Lit> inverted = bitsOf(divisor, width, true);
  std::vector<Lit> quotient(dividend.bits.size(), never);
  std::vector<Lit> rest(width, never);
  for (std::size_t digit = dividend.bits.size() - 1; digit-- > 0;) {
    rest.pop_back();
    rest.insert(rest.begin(), dividend.bits[digit]);
    std::vector<Lit> reduced = rest;
    quotient[digit] = accumulate(circuit, reduced, inverted, always);
    for (std::size_t i = 0; i < width; ++i) rest[i] = circuit.choose(quotient[digit], reduced[i], rest[i]);
  }
  const Number smallestDivisor = std::max<Number>(divisor.low, 1);
  return {fit(std::move(quotient), 0, (dividend.high / smallestDivisor).floor()),
          fit(std::move(rest), 0, std::min(dividend.high, std::max<Number>(divisor.high - 1, 0)))};
}

std::size_t symbolicOrSetBits(const Word& word) {
  return word.bits.size() - std::ranges::count(word.bits, never);
}

}  // namespace

Word Word::of(const Number& whole) {
  Word word{std::vector<Lit>(widthFor(whole, whole)), whole, whole};
  if (const auto small = whole.toInt()) {
    for (std::size_t i = 0; i < word.bits.size(); ++i) word.bits[i] = Lit::of(((*small >> i) & 1) != 0);
    return word;
  }
  Number rest = whole;
  for (Lit& bit : word.bits) {
    const Number half = (rest / 2).floor();
    bit = Lit::of(half * 2 != rest);
    rest = half;
  }
  return word;
}

Word freshWord(Circuit& circuit, const Number& low, const Number& high, Lit& constraint) {
  constraint = always;
  if (low == high) return Word::of(low);
  std::vector<Lit> bits(widthFor(low, high));
  Number capacity = 1;
  for (std::size_t i = 0; i + 1 < bits.size(); ++i) {
    bits[i] = circuit.input();
    capacity = capacity * 2;
  }
  bits.back() = low.sign() < 0 && high.sign() >= 0 ? circuit.input() : Lit::of(high.sign() < 0);
  const Word raw{bits, -capacity, capacity - 1};
  constraint = circuit.both(!less(circuit, raw, Word::of(low)), !less(circuit, Word::of(high), raw));
  return {std::move(bits), low, high};
}

Word add(Circuit& circuit, const Word& left, const Word& right) {
  const Number low = left.low + right.low;
  const Number high = left.high + right.high;
  std::vector<Lit> bits = bitsOf(left, widthFor(low, high));
  accumulate(circuit, bits, bitsOf(right, bits.size()), never);
  return fit(std::move(bits), low, high);
}

Word subtract(Circuit& circuit, const Word& left, const Word& right) {
  const Number low = left.low - right.high;
  const Number high = left.high - right.low;
  std::vector<Lit> bits = bitsOf(left, widthFor(low, high));
  accumulate(circuit, bits, bitsOf(right, bits.size(), true), always);
  return fit(std::move(bits), low, high);
}

Word multiply(Circuit& circuit, const Word& left, const Word& right) {
  if (symbolicOrSetBits(left) < symbolicOrSetBits(right)) return multiply(circuit, right, left);
  if (right.isConstant() && right.low == 1) return left;
  const auto [low, high] = std::ranges::minmax(
      std::array{left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
  std::vector<Lit> product(widthFor(low, high), never);
  for (std::size_t shift = 0; shift < std::min(product.size(), right.bits.size()); ++shift) {
    if (right.bits[shift] == never) continue;
    const bool isSign = shift + 1 == right.bits.size();  // The sign bit weighs negatively.
    std::vector<Lit> row = bitsOf(left, product.size() - shift, isSign);
    for (Lit& bit : row) bit = circuit.both(bit, right.bits[shift]);
    accumulate(circuit, std::span(product).subspan(shift), row, isSign ? right.bits[shift] : never);
  }
  return fit(std::move(product), low, high);
}

Word negate(Circuit& circuit, const Word& word) {
  return subtract(circuit, Word::of(0), word);
}

Word absolute(Circuit& circuit, const Word& word) {
  if (word.low.sign() >= 0) return word;
  return fit(choose(circuit, word.isNegative(), negate(circuit, word), word).bits, std::max<Number>(-word.high, 0),
             std::max(-word.low, word.high));
}

Division divide(Circuit& circuit, const Word& dividend, const Word& divisor) {
  const Division magnitudes = divideMagnitudes(circuit, absolute(circuit, dividend), absolute(circuit, divisor));
  const auto withSign = [&](Lit negative, const Word& magnitude) {
    return negative == never ? magnitude : choose(circuit, negative, negate(circuit, magnitude), magnitude);
  };
  return {withSign(circuit.differ(dividend.isNegative(), divisor.isNegative()), magnitudes.quotient),
          withSign(dividend.isNegative(), magnitudes.remainder)};
}

Word choose(Circuit& circuit, Lit condition, const Word& then, const Word& otherwise) {
  if (condition.isConstant()) return condition == always ? then : otherwise;
  const Number low = std::min(then.low, otherwise.low);
  const Number high = std::max(then.high, otherwise.high);
  std::vector<Lit> bits(widthFor(low, high));
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = circuit.choose(condition, then.bit(i), otherwise.bit(i));
  return fit(std::move(bits), low, high);
}

Word select(Circuit& circuit, std::span<const std::pair<Lit, Word>> alternatives) {
  const auto& [firstGuard, first] = alternatives.front();
  if (alternatives.size() <= 2) return choose(circuit, firstGuard, first, alternatives.back().second);
  Number low = first.low;
  Number high = first.high;
  for (const auto& [guard, word] : alternatives) {
    low = std::min(low, word.low);
    high = std::max(high, word.high);
  }
  std::vector<Lit> bits(widthFor(low, high));
  for (std::size_t i = 0; i < bits.size(); ++i) {
    std::vector<Lit> ways;
    for (const auto& [guard, word] : alternatives) ways.push_back(circuit.both(guard, word.bit(i)));
    const auto agrees = [&](const auto& alternative) { return alternative.second.bit(i) == first.bit(i); };
    bits[i] = std::ranges::all_of(alternatives, agrees) ? first.bit(i) : circuit.any(std::move(ways));
  }
  return fit(std::move(bits), low, high);
}

Lit equal(Circuit& circuit, const Word& left, const Word& right) {
  if (left.high < right.low || right.high < left.low) return never;
  std::vector<Lit> agreements(std::max(left.bits.size(), right.bits.size()));
  for (std::size_t i = 0; i < agreements.size(); ++i) agreements[i] = circuit.same(left.bit(i), right.bit(i));
  return circuit.all(std::move(agreements));
}

Lit less(Circuit& circuit, const Word& left, const Word& right) {
  if (left.high < right.low) return always;
  if (left.low >= right.high) return never;
  const std::size_t width = std::max(left.bits.size(), right.bits.size());
  Lit result = never;
  for (std::size_t i = 0; i < width; ++i) {
    const Lit verdictIfDifferent = i + 1 == width ? left.bit(i) : right.bit(i);
    const Lit different = circuit.differ(left.bit(i), right.bit(i));
    result = circuit.choose(different, verdictIfDifferent, result);
  }
  return result;
}

Number valueOf(const Word& word, const Assignment& assignment) {
  Number value = assignment[word.isNegative()] ? -1 : 0;
  for (std::size_t i = word.bits.size() - 1; i-- > 0;) value = value * 2 + (assignment[word.bits[i]] ? 1 : 0);
  return value;
}

}  // namespace specimen
