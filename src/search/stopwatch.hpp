#pragma once

#include <chrono>

#include "search/outcome.hpp"

namespace specimen {

/// Adds its own lifetime to one of the statistics' durations.
class Stopwatch {
 public:
  Stopwatch(const SearchOptions& options, Statistics::Duration Statistics::* phase)
      : total_(options.statistics != nullptr ? &(options.statistics->*phase) : nullptr) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (total_ != nullptr) *total_ += std::chrono::steady_clock::now() - start_;
  }

 private:
  Statistics::Duration* total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace specimen
