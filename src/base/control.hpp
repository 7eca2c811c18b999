#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace specimen {

/// The time ran out, or the user asked to stop. `what()` says which.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How a caller stops and watches long work. The default never stops and reports nothing.
struct Control {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  const std::atomic<bool>* interrupted = nullptr;
  std::function<void(std::string_view)> onProgress;

  bool shouldStop() const;
  /// Throws Stopped. It reads the clock, so tight loops call it every few thousand steps.
  void throwIfStopped() const;
  void progress(std::string_view activity) const;
};

}  // namespace specimen
