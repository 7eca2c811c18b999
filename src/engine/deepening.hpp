#pragma once

#include <algorithm>
#include <cstddef>

/// Iterative deepening: most questions need little unrolling, so each starts with little, and goes deeper only while
/// what was cut off may hide the answer.
namespace specimen {

inline constexpr std::size_t firstUnrolling = 2;

/// The next size to try. As it grows by a factor, all tries together cost little more than the last.
template <class Size>
Size deeper(Size size, Size deepest, Size factor = 2) {
  return std::min(factor * size, deepest);
}

/// Calls `settles` at `depth` and ever deeper, until it returns true or has failed at `deepest`, and says which.
/// `settles` is told whether the depth has grown since its last call, which makes what it has grounded outdated.
template <class Settles>
bool deepenUntil(std::size_t& depth, std::size_t deepest, const Settles& settles, std::size_t factor = 2) {
  for (bool hasGrown = false; !settles(hasGrown); hasGrown = true) {
    if (depth >= deepest) return false;
    depth = deeper(depth, deepest, factor);
  }
  return true;
}

}  // namespace specimen
