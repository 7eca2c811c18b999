#pragma once

#include <chrono>

namespace specimen {

/// A Control wakes nobody, so whoever waits looks at it this often.
inline constexpr std::chrono::milliseconds pollInterval{20};

}  // namespace specimen
