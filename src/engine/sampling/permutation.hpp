#pragma once

#include <bit>
#include <cstdint>

#include "engine/sampling/random.hpp"

namespace specimen {

/// The largest set that is walked in a shuffled order. Sums of two such sizes do not overflow.
inline constexpr std::uint64_t largestWalk = std::uint64_t{1} << 62U;

/// Bits that look random, and depend on both numbers alone.
inline std::uint64_t scrambled(std::uint64_t seed, std::uint64_t number) {
  return Random(Random(seed).next() ^ number).next();
}

/// The place of `index` in a shuffled order of the numbers below `size`, which takes no memory. It is a Feistel network
/// over the next power of two, applied until it lands below the size.
inline std::uint64_t permuted(std::uint64_t index, std::uint64_t size, std::uint64_t seed) {
  const auto bits = static_cast<unsigned>(std::bit_width(size - 1));
  const unsigned lowBits = bits / 2;
  const std::uint64_t lowMask = (std::uint64_t{1} << lowBits) - 1;
  const std::uint64_t highMask = (std::uint64_t{1} << (bits - lowBits)) - 1;
  const std::uint64_t key = Random(seed).next();
  do {
    std::uint64_t low = index & lowMask;
    std::uint64_t high = index >> lowBits;
    for (std::uint64_t round = 0; round < 2; ++round) {
      high ^= Random(key + 4 * low + round).next() & highMask;
      low ^= Random(key + 4 * high + round + 2).next() & lowMask;
    }
    index = high << lowBits | low;
  } while (index >= size);
  return index;
}

}  // namespace specimen
