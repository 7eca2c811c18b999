#pragma once

#include <functional>

namespace specimen {

/// Runs `work` on a stack that holds the deepest nesting and recursion that limits.hpp allows, and waits for it.
/// Exceptions pass through.
void runOnDeepStack(const std::function<void()>& work);

}  // namespace specimen
