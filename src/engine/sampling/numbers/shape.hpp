#pragma once

#include <limits>

namespace specimen {

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// A distribution of numbers, cut to the window from `low` to `high`.
struct Shape {
  enum class Family { Flat, Normal, Exponential, LogNormal };

  Family family = Family::Flat;
  double low = 0;
  double high = 1;
  double centre = 0;  ///< The mean of a normal one, the start of an exponential one, the median of a log-normal one.
  double scale = 1;   ///< The deviation, the mean distance from the start, and the deviation of the logarithm.

  static constexpr Shape flat(double from, double to) { return {Family::Flat, from, to}; }
  static constexpr Shape normal(double mean, double deviation, double from = -endless, double to = endless) {
    return {Family::Normal, from, to, mean, deviation};
  }
  static constexpr Shape exponential(double start, double mean, double to = endless) {
    return {Family::Exponential, start, to, start, mean};
  }
  static constexpr Shape logNormal(double median, double sigma, double from = 0, double to = endless) {
    return {Family::LogNormal, from, to, median, sigma};
  }

  /// The cumulative distribution function, without regard to the window. That of a flat shape is the identity.
  double massBelow(double number) const;
  /// Its inverse.
  double numberAt(double mass) const;
  /// The part of the window's mass that lies between two numbers.
  double shareBetween(double from, double to) const;
  /// The number below which lies this part of the window's mass.
  double quantile(double part) const;
};

}  // namespace specimen
