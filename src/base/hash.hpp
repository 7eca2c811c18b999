#pragma once

#include <cstddef>

namespace specimen {

/// Folds `part` into a running hash. Every bit of either affects the low bits, which open addressing relies on.
inline std::size_t mixHash(std::size_t seed, std::size_t part) {
  const std::size_t product = (seed ^ (part + 0x9e3779b97f4a7c15ULL + (seed << 6U))) * 0xff51afd7ed558ccdULL;
  return product ^ (product >> 32U);
}

}  // namespace specimen
