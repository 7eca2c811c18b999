#include "cli/progress.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/utf8.hpp"

namespace specimen {
namespace {

constexpr std::chrono::milliseconds silentAtFirst{500};
constexpr std::chrono::milliseconds betweenUpdates{100};
constexpr std::string_view eraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(const Console& console, Clock::time_point start)
    : console_(console), start_(start), due_(start + silentAtFirst) {}

void ProgressLine::show(std::string_view activity, Clock::time_point now) {
  {
    const std::scoped_lock lock(mutex_);
    activity_ = activity;
  }
  refresh(now);
}

void ProgressLine::refresh(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (console_.terminalColumns == 0 || activity_.empty() || now < due_) return;
  const std::chrono::duration<double> elapsed = now - start_;
  const std::string line = fmt::format("[{:.1f} s] {}", elapsed.count(), printable(activity_));
  // A line that wraps could not be erased.
  console_.err << eraseLine << firstCodePoints(line, console_.terminalColumns - 1) << std::flush;
  isShown_ = true;
  due_ = now + betweenUpdates;
}

std::unique_ptr<Thread> ProgressLine::keepFresh() {
  if (console_.terminalColumns == 0) return nullptr;
  return std::make_unique<Thread>(betweenUpdates, [this] { refresh(Clock::now()); });
}

void ProgressLine::clear() {
  const std::scoped_lock lock(mutex_);
  activity_.clear();
  if (std::exchange(isShown_, false)) console_.err << eraseLine << std::flush;
}

}  // namespace specimen
