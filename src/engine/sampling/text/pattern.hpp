#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/sampling/random.hpp"

namespace specimen {

/// Who or what an object is, so that its strings agree: two fractions that pick, for instance, a first and a last name.
using Traits = std::array<double, 2>;

/// The texts that have one option of each place, in order.
class Pattern {
 public:
  struct Place {
    std::vector<std::string> options;  ///< All different.
    std::optional<std::size_t> trait;  ///< Then that picks the option.
  };

  explicit Pattern(std::vector<Place> places);

  const std::vector<Place>& places() const { return places_; }
  /// The number of texts for given traits, or `largestWalk` if that is less.
  std::uint64_t size() const { return size_; }
  /// Each index below the size gives another text, in an order that looks random. Near indexes differ in the last
  /// places, so that they stay different when the first ones are overwritten.
  std::string at(std::uint64_t index, std::uint64_t seed, const Traits& traits = {}) const;

 private:
  std::vector<Place> places_;
  std::uint64_t size_ = 1;
  std::uint64_t block_ = 1;  ///< The combinations of the last few places.
};

/// The texts of several patterns, which have equal shares while they last.
class Patterns {
 public:
  Patterns() = default;
  explicit Patterns(std::vector<Pattern> patterns);

  const std::vector<Pattern>& all() const { return patterns_; }
  std::uint64_t size() const { return size_; }
  /// Each index below the size gives another text, unless the patterns overlap.
  std::string at(std::uint64_t index, std::uint64_t seed, const Traits& traits = {}) const;
  std::string any(Random& random, const Traits& traits = {}) const;

 private:
  std::vector<Pattern> patterns_;  ///< The smallest first.
  std::uint64_t size_ = 0;
};

}  // namespace specimen
