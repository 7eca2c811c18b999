#include "base/control.hpp"

namespace specimen {

bool Control::shouldStop() const {
  return (interrupted != nullptr && interrupted->load()) || (deadline && std::chrono::steady_clock::now() >= *deadline);
}

void Control::throwIfStopped() const {
  if (!shouldStop()) return;
  throw Stopped(interrupted != nullptr && interrupted->load() ? "interrupted" : "the time limit was reached");
}

void Control::progress(std::string_view activity) const {
  if (onProgress) onProgress(activity);
}

}  // namespace specimen
