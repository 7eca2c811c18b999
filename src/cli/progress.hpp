#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/system/thread.hpp"
#include "cli/console.hpp"

namespace specimen {

/// One line of a terminal that says what a long search is doing. Anywhere else, and for a short search, it is silent.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  ProgressLine(const Console& console, Clock::time_point start);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view activity, Clock::time_point now);
  /// Shows the latest activity again, with the new time.
  void refresh(Clock::time_point now);
  /// Refreshes for as long as the result lives, since one call to the solver may take all the time there is.
  std::unique_ptr<Thread> keepFresh();
  /// Makes way for other output, until the next activity.
  void clear();

 private:
  const Console& console_;
  Clock::time_point start_;
  Clock::time_point due_;
  std::mutex mutex_;
  std::string activity_;
  bool isShown_ = false;
};

}  // namespace specimen
