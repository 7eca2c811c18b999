#pragma once

#include <cstddef>

#include "base/control.hpp"
#include "base/diagnostic.hpp"
#include "base/limits.hpp"

namespace specimen {

/// Ends evaluations that loop or recurse past the limits, and those that are told to stop.
class Budget {
 public:
  /// Counts as one call for as long as it lives.
  class Call {
   public:
    Call(Budget& budget, Span span);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { --budget_.depth_; }

   private:
    Budget& budget_;
  };

  /// To make or scan so many bytes of a value counts as one step.
  static constexpr std::size_t bytesPerStep = 512;

  explicit Budget(const Control& control) : control_(control) {}

  /// Begins an expression, invariant or statement. Larger states are allowed more steps.
  void restart(std::size_t objects);
  /// The same under other limits than the user's, which then stay for the depth of calls.
  void restartWithin(std::size_t steps, std::size_t depth) {
    start_ = spent_;
    allowed_ = steps;
    deepest_ = depth;
  }

  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ >= nextCheck_) check();
  }
  std::size_t spent() const { return spent_; }
  /// Takes back what was spent on an attempt that is given up.
  void rewind(std::size_t spent) { nextCheck_ = spent_ = spent; }

 private:
  void check();

  Control control_;
  std::size_t spent_ = 0;
  std::size_t nextCheck_ = 0;
  std::size_t start_ = 0;
  std::size_t allowed_ = 0;
  std::size_t depth_ = 0;
  std::size_t deepest_ = limits::recursionDepth;
  std::uintptr_t stackStart_ = 0;
};

/// Runs `work`. A limit that it reaches without knowing where is put at `span`.
template <class Work>
auto locatingLimits(Span span, const Work& work) {
  try {
    return work();
  } catch (const LimitReached& limit) {
    throw LimitReached(limit.what(), limit.span() ? limit.span() : span);
  }
}

}  // namespace specimen
