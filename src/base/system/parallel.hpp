#pragma once

#include <cstddef>
#include <functional>

namespace specimen {

/// Calls `work` for each index below `count`, on up to `jobs` deep stacks at once. After an exception no further call
/// begins, and the one with the lowest index passes through.
void forEachInParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace specimen
