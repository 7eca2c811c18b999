#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace specimen {

/// The SplitMix64 generator. The standard library's distributions differ between its makers, and a seed must give the
/// same data everywhere. It is one word, so it is cheap to make one for each object.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }
  /// From 0 to one less than `count`, which must be positive.
  std::uint64_t below(std::uint64_t count) { return next() % count; }
  /// At least 0, and less than 1.
  double fraction() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }

  /// Of a list that is not empty.
  template <class List>
  decltype(auto) pick(const List& list) {
    return list[below(std::size(list))];
  }
  template <class List>
  void shuffle(List& list) {
    for (std::size_t left = std::size(list); left > 1; --left) std::swap(list[left - 1], list[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace specimen
