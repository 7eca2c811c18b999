#pragma once

#include <optional>

#include "model/values/number.hpp"

namespace specimen {

/// The numbers between two ends. An end that is missing restricts nothing.
struct Interval {
  struct Bound {
    Number at;
    bool isOpen = false;  ///< Then `at` itself is outside.
  };

  std::optional<Bound> lower;
  std::optional<Bound> upper;

  static Interval only(const Number& number) { return {Bound{number}, Bound{number}}; }

  bool isAboveLower(const Number& number) const {
    return !lower || (lower->isOpen ? number > lower->at : number >= lower->at);
  }
  bool isBelowUpper(const Number& number) const {
    return !upper || (upper->isOpen ? number < upper->at : number <= upper->at);
  }
  bool contains(const Number& number) const { return isAboveLower(number) && isBelowUpper(number); }
  bool isEmpty() const { return lower && upper && !(isBelowUpper(lower->at) && isAboveLower(upper->at)); }
  bool isPoint() const { return lower && upper && lower->at == upper->at && !isEmpty(); }

  Interval plus(const Number& term) const {
    Interval sums = *this;
    if (lower) sums.lower->at = lower->at + term;
    if (upper) sums.upper->at = upper->at + term;
    return sums;
  }
  /// The factor must not be 0.
  Interval times(const Number& factor) const {
    Interval products = *this;
    if (lower) products.lower->at = lower->at * factor;
    if (upper) products.upper->at = upper->at * factor;
    if (factor.sign() < 0) std::swap(products.lower, products.upper);
    return products;
  }

  friend Interval intersection(Interval one, const Interval& other) {
    if (other.lower && one.isAboveLower(other.lower->at)) one.lower = other.lower;
    if (other.upper && one.isBelowUpper(other.upper->at)) one.upper = other.upper;
    return one;
  }
};

}  // namespace specimen
