#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace specimen {

/// An exact rational in lowest terms. Arithmetic throws LimitReached past limits::numberBits.
class Number {
 public:
  Number() = default;
  Number(std::int64_t whole) : small_(whole) {}

  /// Reads "-12", "2.5", ".5" or "1e-3" exactly.
  static std::optional<Number> parse(std::string_view text);
  /// The exact value of a finite double.
  static Number fromDouble(double value);

  bool isWhole() const;
  int sign() const;
  /// The value, if it is whole and fits.
  std::optional<std::int64_t> toInt() const { return big_ ? std::nullopt : std::optional(small_); }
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
  /// The bytes that it takes on the heap.
  std::size_t footprint() const;
  /// The binary digits that the magnitude of a whole number takes; 0 for 0.
  std::size_t bitLength() const;
  /// "-12", or "1/3" if not whole.
  std::string toString() const;
  std::size_t hash() const;

  Number operator-() const;
  friend Number operator+(const Number& left, const Number& right);
  friend Number operator-(const Number& left, const Number& right);
  friend Number operator*(const Number& left, const Number& right);
  /// `right` must not be 0.
  friend Number operator/(const Number& left, const Number& right);
  friend bool operator==(const Number& left, const Number& right);
  friend std::strong_ordering operator<=>(const Number& left, const Number& right);

 private:
  struct Big;  // Keeps Boost.Multiprecision out of this header.

  std::int64_t small_ = 0;
  std::shared_ptr<const Big> big_;  ///< Set exactly when the value is not a whole number that fits `small_`.
};

/// Of two whole numbers; never negative.
Number greatestCommonDivisor(const Number& left, const Number& right);

}  // namespace specimen
