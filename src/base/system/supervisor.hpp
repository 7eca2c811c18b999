#pragma once

#include <memory>

#include "base/control.hpp"
#include "base/system/thread.hpp"

/// Work stops by looking at its Control. This bounds what does not look: a blocked write, a solver that ignores its
/// interrupt, or one long call to a library.
namespace specimen {

/// How long stopped work may go on, to deliver what it has found.
struct Grace {
  std::chrono::milliseconds least{3'000};
  double share = 0.25;                        ///< Of the time that it has run, since more time finds more.
  std::chrono::milliseconds toUnwind{1'000};  ///< After that, before it is given up.

  std::chrono::steady_clock::duration after(std::chrono::steady_clock::duration elapsed) const {
    return least + std::chrono::duration_cast<std::chrono::milliseconds>(elapsed * share);
  }
};

/// Runs `work` on a deep stack, and waits for it. Its exceptions pass through. Once `isStopped`, the grace begins, at
/// whose end the work's `delivery` stops. If even that does not end the work, this returns its thread, still running.
/// Each progress of the delivery renews the least grace, so that results are not lost for being many.
std::unique_ptr<Thread> supervise(std::function<void(const Control& delivery)> work,
                                  const std::function<bool()>& isStopped, const Grace& grace = {});

/// Lets the thread run on. The process waits for it when it exits, before static objects are destroyed under it.
void leaveRunning(std::unique_ptr<Thread> thread);

}  // namespace specimen
