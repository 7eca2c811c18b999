#include "eval/budget.hpp"

#include <fmt/format.h>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"

#ifdef SPECIMEN_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

namespace specimen {
namespace {

constexpr std::size_t stepsBetweenChecks = 1024;
/// Of the stack that runOnDeepStack gives. The rest is for the caller, and for the nesting within one call.
constexpr std::uintptr_t usableStack = std::uintptr_t{192} << 20U;

std::uintptr_t stackPosition() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

}  // namespace

Budget::Call::Call(Budget& budget, Span span) : budget_(budget) {
  budget.spend(1);
  if (budget.depth_ == 0) budget.stackStart_ = stackPosition();
  if (budget.depth_ >= budget.deepest_ || stackPosition() + usableStack < budget.stackStart_) {
#ifdef SPECIMEN_SANITIZE
    // AddressSanitizer does this itself for the frames that an exception abandons, but only up to 64 MiB of them.
    __asan_unpoison_memory_region(__builtin_frame_address(0), budget.stackStart_ - stackPosition());
#endif
    throw LimitReached(fmt::format("operations or derivations call each other more than {} deep", budget.depth_), span);
  }
  ++budget.depth_;
}

void Budget::restart(std::size_t objects) {
  start_ = spent_;
  allowed_ = limits::loopSteps + objects * limits::loopStepsPerObject;
}

void Budget::check() {
  control_.throwIfStopped();
  if (spent_ - start_ > allowed_) throw LimitReached(fmt::format("evaluation takes more than {} steps", allowed_));
  nextCheck_ = spent_ + stepsBetweenChecks;
}

}  // namespace specimen
