#include "model/values/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"

namespace specimen {
namespace {

using Whole = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using Precise = boost::multiprecision::cpp_bin_float_50;

constexpr std::int64_t smallest = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();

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

  static Big of(const Number& number) { return number.big_ ? *number.big_ : Big{number.small_, 1}; }

  /// Of a fraction in lowest terms, with a positive denominator.
  static Number make(Whole top, Whole bottom = 1) {
    if (bottom == 1 && top >= smallest && top <= largest) return top.convert_to<std::int64_t>();
    if (std::max(bitsOf(top), bitsOf(bottom)) > limits::numberBits) tooLarge();
    Number number;
    number.big_ = std::make_shared<const Big>(Big{std::move(top), std::move(bottom)});
    return number;
  }

  Number times(const Big& other) const {
    const Whole first = commonDivisor(top, other.bottom);
    const Whole second = commonDivisor(other.top, bottom);
    return make(top / first * (other.top / second), bottom / second * (other.bottom / first));
  }

  Precise approximate() const { return Precise(top) / Precise(bottom); }
};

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
  const Number magnitude = Big::make(Whole(digits)) * wholePower(10, scale);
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

bool Number::isWhole() const {
  return !big_ || big_->bottom == 1;
}

int Number::sign() const {
  return big_ ? big_->top.sign() : static_cast<int>(small_ > 0) - static_cast<int>(small_ < 0);
}

double Number::toDouble() const {
  return big_ ? big_->approximate().convert_to<double>() : static_cast<double>(small_);
}

Number Number::numerator() const {
  return isWhole() ? *this : Big::make(big_->top);
}

Number Number::denominator() const {
  return isWhole() ? 1 : Big::make(big_->bottom);
}

Number Number::floor() const {
  return isWhole() ? *this : Big::make(big_->top / big_->bottom - (sign() < 0 ? 1 : 0));
}

Number Number::abs() const {
  return sign() < 0 ? -*this : *this;
}

Number Number::quotient(const Number& divisor) const {
  if (!big_ && !divisor.big_ && small_ != smallest) return small_ / divisor.small_;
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
  const Precise logarithm = log(base.approximate()) * exponent.big_->approximate();
  if (logarithm < std::log(std::numeric_limits<double>::denorm_min()) - 1) return 0;
  if (logarithm > std::log(std::numeric_limits<double>::max())) {
    throw LimitReached("an irrational power is too large for a double");
  }
  return fromDouble(exp(logarithm).convert_to<double>());
}

std::size_t Number::bitLength() const {
  if (big_) return bitsOf(big_->top);
  const auto bits = static_cast<std::uint64_t>(small_);
  return std::bit_width(small_ < 0 ? 0 - bits : bits);
}

std::size_t Number::footprint() const {
  return big_ ? sizeof(Big) + (bitsOf(big_->top) + bitsOf(big_->bottom)) / 8 : 0;
}

std::string Number::toString() const {
  if (!big_) return std::to_string(small_);
  return isWhole() ? big_->top.str() : big_->top.str() + "/" + big_->bottom.str();
}

std::size_t Number::hash() const {
  return big_ ? mixHash(hash_value(big_->top), hash_value(big_->bottom)) : mixHash(0, static_cast<std::size_t>(small_));
}

Number Number::operator-() const {
  return 0 - *this;
}

Number operator+(const Number& left, const Number& right) {
  std::int64_t sum = 0;
  if (!left.big_ && !right.big_ && !__builtin_add_overflow(left.small_, right.small_, &sum)) return sum;
  const auto a = Number::Big::of(left);
  const auto b = Number::Big::of(right);
  // Knuth's way to lowest terms, which is quick if either number is short (TAOCP 4.5.1).
  const Whole shared = commonDivisor(a.bottom, b.bottom);
  const Whole top = a.top * (b.bottom / shared) + b.top * (a.bottom / shared);
  const Whole excess = commonDivisor(top, shared);
  return Number::Big::make(top / excess, a.bottom / shared * (b.bottom / excess));
}

Number operator-(const Number& left, const Number& right) {
  std::int64_t difference = 0;
  if (!left.big_ && !right.big_ && !__builtin_sub_overflow(left.small_, right.small_, &difference)) return difference;
  return left + right * -1;
}

Number operator*(const Number& left, const Number& right) {
  std::int64_t product = 0;
  if (!left.big_ && !right.big_ && !__builtin_mul_overflow(left.small_, right.small_, &product)) return product;
  return Number::Big::of(left).times(Number::Big::of(right));
}

Number operator/(const Number& left, const Number& right) {
  if (right.sign() == 0) throw InternalError("a number was divided by zero");
  if (!left.big_ && !right.big_ && left.small_ != smallest && left.small_ % right.small_ == 0) {
    return left.small_ / right.small_;
  }
  const auto divisor = Number::Big::of(right);
  return Number::Big::of(left).times({divisor.bottom * right.sign(), abs(divisor.top)});
}

bool operator==(const Number& left, const Number& right) {
  if (!left.big_ || !right.big_) return !left.big_ && !right.big_ && left.small_ == right.small_;
  return left.big_->top == right.big_->top && left.big_->bottom == right.big_->bottom;
}

std::strong_ordering operator<=>(const Number& left, const Number& right) {
  if (!left.big_ && !right.big_) return left.small_ <=> right.small_;
  const auto a = Number::Big::of(left);
  const auto b = Number::Big::of(right);
  return (a.top * b.bottom).compare(b.top * a.bottom) <=> 0;
}

Number greatestCommonDivisor(const Number& left, const Number& right) {
  // Lowest terms are what is left of both after dividing by it.
  return right.sign() == 0 ? left.abs() : right.abs() / (left / right).denominator();
}

}  // namespace specimen
