#include "base/system/supervisor.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "base/system/waiting.hpp"

namespace specimen {
namespace {

/// Past `ulimit -f`, a write by this thread or its helpers then fails as on a full disk, and does not kill the process.
void blockFileSizeSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

std::unique_ptr<Thread> supervise(std::function<void(const Control& delivery)> work,
                                  const std::function<bool()>& isStopped, const Grace& grace) {
  using Clock = std::chrono::steady_clock;
  struct Delivery {
    std::atomic<bool> hasAdvanced = false;
    std::atomic<bool> isOverdue = false;
  };
  const Clock::time_point start = Clock::now();
  const auto delivery = std::make_shared<Delivery>();
  auto thread = std::make_unique<Thread>(Thread::Stack::Deep, [delivery, job = std::move(work)](const auto&) {
    blockFileSizeSignal();
    job({.interrupted = &delivery->isOverdue, .onProgress = [&](std::string_view) { delivery->hasAdvanced = true; }});
  });
  std::optional<Clock::time_point> due;
  while (!delivery->isOverdue && !thread->endsWithin(pollInterval)) {
    if (!isStopped()) continue;
    const Clock::time_point now = Clock::now();
    if (!due) due = now + grace.after(now - start);
    if (delivery->hasAdvanced.exchange(false)) due = std::max(*due, now + grace.least);
    delivery->isOverdue = now >= *due;
  }
  if (!thread->endsWithin(grace.toUnwind)) return thread;
  thread->finish();
  return nullptr;
}

void leaveRunning(std::unique_ptr<Thread> thread) {
  static std::mutex mutex;
  static std::vector<std::unique_ptr<Thread>> running;
  const std::scoped_lock lock(mutex);
  std::erase_if(running, [](const std::unique_ptr<Thread>& each) { return each->endsWithin({}); });
  running.push_back(std::move(thread));
  // Each time anew, since a handler runs before the destructors of only those statics that exist by now.
  std::atexit([] {
    const std::scoped_lock last(mutex);
    running.clear();
  });
}

}  // namespace specimen
