#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace specimen {

/// An exact rational in lowest terms, which takes no heap while its numerator fits 64 bits and its denominator 32.
/// Arithmetic throws LimitReached past limits::numberBits.
class Number {
 public:
  Number() = default;
  Number(std::int64_t whole) : word_{whole} {}
  Number(const Number& other) : word_(other.word_), bottom_(other.bottom_) {
    if (isBig()) retain();
  }
  Number(Number&& other) noexcept : word_(other.word_), bottom_(other.bottom_) {
    if (isBig()) other.becomeZero();
  }
  Number& operator=(Number other) noexcept {
    std::swap(word_, other.word_);
    std::swap(bottom_, other.bottom_);
    return *this;
  }
  ~Number() {
    if (isBig()) release();
  }

  /// Reads "-12", "2.5", ".5" or "1e-3" exactly.
  static std::optional<Number> parse(std::string_view text);
  /// The exact value of a finite double.
  static Number fromDouble(double value);

  bool isWhole() const { return isSmallWhole() || (isBig() && isBigWhole()); }
  int sign() const;
  /// The value, if it is whole and fits.
  std::optional<std::int64_t> toInt() const { return isSmallWhole() ? std::optional(word_.top) : std::nullopt; }
  double toDouble() const;
  Number numerator() const;
  Number denominator() const;  ///< Positive.
  Number floor() const;
  Number abs() const;
  /// Of two whole numbers, rounded towards zero. `divisor` must not be 0.
  Number quotient(const Number& divisor) const;
  /// Exact if rational, and otherwise the nearest double. Empty for 0 to a negative power, and for a negative number
  /// to a power that is not whole.
  std::optional<Number> power(const Number& exponent) const;
  /// Whether it is on the heap.
  bool isBig() const { return bottom_ == 0; }
  /// The bytes that it takes on the heap.
  std::size_t footprint() const { return isBig() ? bigFootprint() : 0; }
  /// The binary digits that the magnitude of a whole number takes; 0 for 0.
  std::size_t bitLength() const;
  /// "-12", or "1/3" if not whole.
  std::string toString() const;
  std::size_t hash() const;

  Number operator-() const;
  friend Number operator+(const Number& left, const Number& right) {
    std::int64_t sum = 0;
    if (areSmallWholes(left, right) && !__builtin_add_overflow(left.word_.top, right.word_.top, &sum)) return sum;
    return add(left, right);
  }
  friend Number operator-(const Number& left, const Number& right) {
    std::int64_t rest = 0;
    if (areSmallWholes(left, right) && !__builtin_sub_overflow(left.word_.top, right.word_.top, &rest)) return rest;
    return add(left, -right);
  }
  friend Number operator*(const Number& left, const Number& right) {
    std::int64_t product = 0;
    if (areSmallWholes(left, right) && !__builtin_mul_overflow(left.word_.top, right.word_.top, &product))
      return product;
    return multiply(left, right);
  }
  /// `right` must not be 0.
  friend Number operator/(const Number& left, const Number& right);
  friend bool operator==(const Number& left, const Number& right) {
    if (left.bottom_ != right.bottom_) return false;
    return left.isBig() ? areEqualBigs(left, right) : left.word_.top == right.word_.top;
  }
  friend std::strong_ordering operator<=>(const Number& left, const Number& right) {
    return left.bottom_ == right.bottom_ && !left.isBig() ? left.word_.top <=> right.word_.top : compare(left, right);
  }

 private:
  struct Big;  // Keeps Boost.Multiprecision out of this header.
  struct Shared;

  union Word {
    std::int64_t top;
    const Shared* big;
  };

  bool isSmallWhole() const { return bottom_ == 1; }
  static bool areSmallWholes(const Number& left, const Number& right) {
    return left.isSmallWhole() && right.isSmallWhole();
  }
  void becomeZero() {
    word_.top = 0;
    bottom_ = 1;
  }

  /// Of any fraction with a positive denominator.
  static Number reduced(__int128_t top, std::uint64_t bottom);
  static Number add(const Number& left, const Number& right);
  static Number multiply(const Number& left, const Number& right);
  static std::strong_ordering compare(const Number& left, const Number& right);

  // For big numbers only.
  const Big& big() const;
  void retain() const;
  void release() const;
  bool isBigWhole() const;
  std::size_t bigFootprint() const;
  static bool areEqualBigs(const Number& left, const Number& right);

  Word word_{0};
  std::uint32_t bottom_ = 1;  ///< 0 exactly when the value does not fit here, and so is in `word_.big`.
};

/// Of two whole numbers; never negative.
Number greatestCommonDivisor(const Number& left, const Number& right);

}  // namespace specimen
