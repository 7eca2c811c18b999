#pragma once

#include <chrono>
#include <string_view>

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
  /// Makes way for other output.
  void clear();

 private:
  const Console& console_;
  Clock::time_point start_;
  Clock::time_point due_;
  bool isShown_ = false;
};

}  // namespace specimen
