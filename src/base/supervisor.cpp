#include "base/supervisor.hpp"

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "base/waiting.hpp"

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
  const auto start = std::chrono::steady_clock::now();
  const auto isOverdue = std::make_shared<std::atomic<bool>>(false);
  auto thread = std::make_unique<Thread>(Thread::Stack::Deep, [isOverdue, job = std::move(work)](const auto&) {
    blockFileSizeSignal();
    job({.interrupted = isOverdue.get()});
  });
  while (!isStopped() && !thread->endsWithin(pollInterval)) {
  }
  const auto patience = grace.after(std::chrono::steady_clock::now() - start);
  *isOverdue = !thread->endsWithin(std::chrono::duration_cast<std::chrono::milliseconds>(patience));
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
