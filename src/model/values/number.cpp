#include "model/values/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"

namespace specimen {
namespace {

using Whole = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using Precise = boost::multiprecision::cpp_bin_float_50;

constexpr std::int64_t smallest = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
constexpr std::uint32_t largestBottom = std::numeric_limits<std::uint32_t>::max();

std::uint64_t magnitudeOf(std::int64_t whole) {
  const auto bits = static_cast<std::uint64_t>(whole);
  return whole < 0 ? 0 - bits : bits;
}

[[noreturn]] void tooLarge() {
  throw LimitReached(fmt::format("a number needs more than {} binary digits", limits::numberBits));
}

std::size_t bitsOf(const Whole& whole) {
  return whole == 0 ? 0 : msb(abs(whole)) + 1;
}

/// `right` is positive. Dividing first spares Boost's algorithm a long number beside a short one.
Whole commonDivisor(const Whole& left, const Whole& right) {
  const Whole rest = abs(left) % right;
  return rest == 0 ? right : gcd(rest, right % rest);
}

/// Removes the digits at the start of `text` and returns them.
std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// Removes the first character of `text` if it is one of these.
bool take(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool takeIsNegative(std::string_view& text) {
  return !take(text, "+") && take(text, "-");
}

/// The `degree`th root of a positive number, if it is whole.
std::optional<Whole> wholeRoot(const Whole& radicand, const Number& degree) {
  if (radicand == 1) return radicand;
  if (degree >= static_cast<std::int64_t>(bitsOf(radicand))) return std::nullopt;
  const auto times = static_cast<unsigned>(*degree.toInt());
  // Newton's method descends to the floor of the root from any start above it, and fast from one just above.
  const std::size_t spare = std::max(bitsOf(radicand) / times, std::size_t{32}) - 32;
  const Whole leading = radicand >> (spare * times);
  const std::size_t dropped = std::max(bitsOf(leading), std::size_t{64}) - 64;
  const double logarithm = std::log2((leading >> dropped).convert_to<double>() + 1) + static_cast<double>(dropped);
  Whole root = Whole(static_cast<std::uint64_t>(std::exp2(logarithm / times) * 1.000000001) + 1) << spare;
  while (true) {
    Whole next = (root * (times - 1) + radicand / pow(root, times - 1)) / times;
    if (next >= root) break;
    root = std::move(next);
  }
  return pow(root, times) == radicand ? std::optional(root) : std::nullopt;
}

/// Of a base other than 0, and a whole exponent.
Number wholePower(const Number& base, const Number& exponent) {
  if (base.abs() == 1) return (exponent / 2).isWhole() ? 1 : base;
  if (exponent.abs() > static_cast<std::int64_t>(limits::numberBits)) tooLarge();
  Number result = 1;
  Number factor = exponent.sign() < 0 ? 1 / base : base;
  for (std::int64_t rest = *exponent.abs().toInt(); rest > 0; rest /= 2) {
    if (rest % 2 == 1) result = result * factor;
    if (rest > 1) factor = factor * factor;
  }
  return result;
}

}  // namespace

struct Number::Big {
  Whole top;
  Whole bottom;

  static Big of(const Number& number) { return number.isBig() ? number.big() : Big{number.word_.top, number.bottom_}; }

  /// Of a fraction in lowest terms, with a positive denominator.
  static Number make(Whole top, Whole bottom = 1);

  Number times(const Big& other) const {
    const Whole first = commonDivisor(top, other.bottom);
    const Whole second = commonDivisor(other.top, bottom);
    return make(top / first * (other.top / second), bottom / second * (other.bottom / first));
  }

  Precise approximate() const { return Precise(top) / Precise(bottom); }
};

struct Number::Shared {
  Big value;
  mutable std::atomic<std::size_t> owners = 1;
};

Number Number::Big::make(Whole top, Whole bottom) {
  Number number;
  if (bottom <= largestBottom && top >= smallest && top <= largest) {
    number.word_.top = top.convert_to<std::int64_t>();
    number.bottom_ = bottom.convert_to<std::uint32_t>();
    return number;
  }
  if (std::max(bitsOf(top), bitsOf(bottom)) > limits::numberBits) tooLarge();
  number.word_.big = new Shared{Big{std::move(top), std::move(bottom)}};
  number.bottom_ = 0;
  return number;
}

const Number::Big& Number::big() const {
  return word_.big->value;
}

void Number::retain() const {
  word_.big->owners.fetch_add(1, std::memory_order_relaxed);
}

void Number::release() const {
  if (word_.big->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete word_.big;
}

Number Number::reduced(__int128_t top, std::uint64_t bottom) {
  if (top < smallest || top > largest || bottom > std::uint64_t{largest}) {
    const Whole shared = commonDivisor(top, bottom);
    return Big::make(top / shared, bottom / shared);
  }
  auto numerator = static_cast<std::int64_t>(top);
  if (const std::uint64_t shared = std::gcd(magnitudeOf(numerator) % bottom, bottom); shared != 1) {
    numerator /= static_cast<std::int64_t>(shared);
    bottom /= shared;
  }
  if (bottom > largestBottom) return Big::make(numerator, bottom);
  Number number = numerator;
  number.bottom_ = static_cast<std::uint32_t>(bottom);
  return number;
}

std::optional<Number> Number::parse(std::string_view text) {
  const bool isNegative = takeIsNegative(text);
  std::string digits(takeDigits(text));
  const std::string_view fraction = take(text, ".") ? takeDigits(text) : "";
  digits += fraction;
  const bool hasExponent = take(text, "eE");
  const bool shrinks = hasExponent && takeIsNegative(text);
  const std::string_view exponent = hasExponent ? takeDigits(text) : "0";
  if (digits.empty() || exponent.empty() || !text.empty()) return std::nullopt;

  // Boost reads a leading zero as the mark of an octal number.
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return Number(0);
  std::int32_t shift = 0;
  const bool fits = std::from_chars(exponent.begin(), exponent.end(), shift).ec == std::errc();
  if (!fits || digits.size() > limits::numberBits) tooLarge();
  const std::int64_t scale = (shrinks ? -shift : shift) - static_cast<std::int64_t>(fraction.size());
  std::int64_t small = 0;
  const bool isSmall = std::from_chars(digits.data(), digits.data() + digits.size(), small).ec == std::errc();
  const Number magnitude = (isSmall ? Number(small) : Big::make(Whole(digits))) * wholePower(10, scale);
  return isNegative ? -magnitude : magnitude;
}

Number Number::fromDouble(double value) {
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), digits));
  const int shift = exponent - digits;
  const Number scale = Big::make(Whole(1) << std::abs(shift));
  return shift < 0 ? mantissa / scale : mantissa * scale;
}

bool Number::isBigWhole() const {
  return big().bottom == 1;
}

int Number::sign() const {
  return isBig() ? big().top.sign() : static_cast<int>(word_.top > 0) - static_cast<int>(word_.top < 0);
}

double Number::toDouble() const {
  // IEEE 754 rounds the quotient of two exact doubles correctly.
  constexpr std::uint64_t exactDoubles = std::uint64_t{1} << std::numeric_limits<double>::digits;
  if (isSmallWhole() || (!isBig() && magnitudeOf(word_.top) <= exactDoubles))
    return static_cast<double>(word_.top) / bottom_;
  return Big::of(*this).approximate().convert_to<double>();
}

Number Number::numerator() const {
  if (!isBig()) return word_.top;
  return isWhole() ? *this : Big::make(big().top);
}

Number Number::denominator() const {
  return isBig() ? Big::make(big().bottom) : Number(bottom_);
}

Number Number::floor() const {
  if (isWhole()) return *this;
  const int below = sign() < 0 ? 1 : 0;
  return isBig() ? Big::make(big().top / big().bottom - below) : Number(word_.top / bottom_ - below);
}

Number Number::abs() const {
  return sign() < 0 ? -*this : *this;
}

Number Number::quotient(const Number& divisor) const {
  if (areSmallWholes(*this, divisor) && word_.top != smallest) return word_.top / divisor.word_.top;
  return Big::make(Big::of(*this).top / Big::of(divisor).top);
}

std::optional<Number> Number::power(const Number& exponent) const {
  if (sign() == 0) return exponent.sign() < 0 ? std::nullopt : std::optional<Number>(exponent.sign() == 0 ? 1 : 0);
  if (exponent.isWhole()) return wholePower(*this, exponent);
  if (sign() < 0) return std::nullopt;

  const Big base = Big::of(*this);
  const auto top = wholeRoot(base.top, exponent.denominator());
  const auto bottom = top ? wholeRoot(base.bottom, exponent.denominator()) : std::nullopt;
  if (bottom) return wholePower(Big::make(*top, *bottom), exponent.numerator());

  // IEEE 754 rounds the square root of a double correctly, and is much quicker.
  if (const double near = toDouble(); exponent * 2 == 1 && std::isfinite(near) && fromDouble(near) == *this) {
    return fromDouble(std::sqrt(near));
  }
  const Precise logarithm = log(base.approximate()) * Big::of(exponent).approximate();
  if (logarithm < std::log(std::numeric_limits<double>::denorm_min()) - 1) return 0;
  if (logarithm > std::log(std::numeric_limits<double>::max())) {
    throw LimitReached("an irrational power is too large for a double");
  }
  return fromDouble(exp(logarithm).convert_to<double>());
}

std::size_t Number::bitLength() const {
  return isBig() ? bitsOf(big().top) : std::bit_width(magnitudeOf(word_.top));
}

std::size_t Number::bigFootprint() const {
  return sizeof(Big) + (bitsOf(big().top) + bitsOf(big().bottom)) / 8;
}

std::string Number::toString() const {
  if (isSmallWhole()) return std::to_string(word_.top);
  if (!isBig()) return fmt::format("{}/{}", word_.top, bottom_);
  return isWhole() ? big().top.str() : big().top.str() + "/" + big().bottom.str();
}

std::size_t Number::hash() const {
  if (isBig()) return mixHash(hash_value(big().top), hash_value(big().bottom));
  return mixHash(bottom_ - 1, static_cast<std::size_t>(word_.top));
}

Number Number::operator-() const {
  if (isBig() || word_.top == smallest) {
    Big own = Big::of(*this);
    return Big::make(-own.top, std::move(own.bottom));
  }
  Number opposite = *this;
  opposite.word_.top = -word_.top;
  return opposite;
}

Number Number::add(const Number& left, const Number& right) {
  if (!left.isBig() && !right.isBig()) {
    return reduced(__int128_t{left.word_.top} * right.bottom_ + __int128_t{right.word_.top} * left.bottom_,
                   std::uint64_t{left.bottom_} * right.bottom_);
  }
  const auto a = Big::of(left);
  const auto b = Big::of(right);
  // Knuth's way to lowest terms, which is quick if either number is short (TAOCP 4.5.1).
  const Whole shared = commonDivisor(a.bottom, b.bottom);
  const Whole top = a.top * (b.bottom / shared) + b.top * (a.bottom / shared);
  const Whole excess = commonDivisor(top, shared);
  return Big::make(top / excess, a.bottom / shared * (b.bottom / excess));
}

Number Number::multiply(const Number& left, const Number& right) {
  if (left.isBig() || right.isBig()) return Big::of(left).times(Big::of(right));
  return reduced(__int128_t{left.word_.top} * right.word_.top, std::uint64_t{left.bottom_} * right.bottom_);
}

Number operator/(const Number& left, const Number& right) {
  if (right.sign() == 0) throw InternalError("a number was divided by zero");
  std::uint64_t bottom = 0;
  if (!left.isBig() && !right.isBig() && !__builtin_mul_overflow(magnitudeOf(right.word_.top), left.bottom_, &bottom))
    return Number::reduced(__int128_t{left.word_.top} * right.bottom_ * right.sign(), bottom);
  const auto divisor = Number::Big::of(right);
  return Number::Big::of(left).times({divisor.bottom * right.sign(), abs(divisor.top)});
}

bool Number::areEqualBigs(const Number& left, const Number& right) {
  return left.big().top == right.big().top && left.big().bottom == right.big().bottom;
}

std::strong_ordering Number::compare(const Number& left, const Number& right) {
  if (!left.isBig() && !right.isBig())
    return __int128_t{left.word_.top} * right.bottom_ <=> __int128_t{right.word_.top} * left.bottom_;
  const auto a = Big::of(left);
  const auto b = Big::of(right);
  return (a.top * b.bottom).compare(b.top * a.bottom) <=> 0;
}

Number greatestCommonDivisor(const Number& left, const Number& right) {
  // Lowest terms are what is left of both after dividing by it.
  return right.sign() == 0 ? left.abs() : right.abs() / (left / right).denominator();
}

}  // namespace specimen
