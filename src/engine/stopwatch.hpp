#pragma once

#include <utility>

#include "engine/outcome.hpp"

namespace specimen {

/// Counts its lifetime towards a phase, except while a later stopwatch runs.
class Stopwatch {
 public:
  Stopwatch(const SearchOptions& options, Phase phase) : statistics_(options.statistics), outer_(enter(phase)) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { enter(outer_); }

 private:
  Phase enter(Phase phase) {
    if (statistics_ == nullptr) return phase;
    const auto now = Statistics::Clock::now();
    statistics_->spent[static_cast<std::size_t>(statistics_->phase)] += now - std::exchange(statistics_->since, now);
    return std::exchange(statistics_->phase, phase);
  }

  Statistics* statistics_;
  Phase outer_;
};

}  // namespace specimen
