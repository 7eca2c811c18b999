#pragma once

#include <utility>
#include <vector>

namespace specimen {

/// Joins neighbours, then neighbouring results, and so on. The balanced tree keeps circuits shallow and words narrow.
template <class T, class Join>
T foldPairwise(std::vector<T> parts, T ifEmpty, const Join& join) {
  if (parts.empty()) return ifEmpty;
  for (std::size_t stride = 1; stride < parts.size(); stride *= 2) {
    for (std::size_t i = 0; i + stride < parts.size(); i += 2 * stride) parts[i] = join(parts[i], parts[i + stride]);
  }
  return std::move(parts.front());
}

}  // namespace specimen
