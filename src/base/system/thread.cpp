#include "base/system/thread.hpp"

#include <condition_variable>
#include <mutex>

namespace specimen {
namespace {

// Only reserved: pages are backed by memory as they are first used.
constexpr std::size_t shallowStackBytes = std::size_t{1} << 20U;
constexpr std::size_t deepStackBytes = std::size_t{256} << 20U;

void* runTask(void* task) {
  (*static_cast<std::packaged_task<void()>*>(task))();
  return nullptr;
}

}  // namespace

Thread::Thread(Stack stack, std::function<void(const std::stop_token&)> work)
    : task_(std::bind_front(std::move(work), dismissal_.get_token())), end_(task_.get_future()) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack == Stack::Deep ? deepStackBytes : shallowStackBytes);
  const int refused = pthread_create(&thread_, &attributes, runTask, &task_);
  pthread_attr_destroy(&attributes);
  if (refused != 0) throw NoThread();
}

Thread::~Thread() {
  dismissal_.request_stop();
  pthread_join(thread_, nullptr);
}

Thread::Thread(std::chrono::milliseconds interval, std::function<void()> tick)
    : Thread(Stack::Shallow, [interval, action = std::move(tick)](const std::stop_token& dismissed) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any alarm;
        while (!alarm.wait_for(lock, dismissed, interval, [&] { return dismissed.stop_requested(); })) action();
      }) {}

}  // namespace specimen
