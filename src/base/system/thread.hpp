#pragma once

#include <pthread.h>

#include <chrono>
#include <functional>
#include <future>
#include <new>
#include <stop_token>

namespace specimen {

/// The system has no room for a further thread. Like a lack of memory, that ends the work as undecided.
class NoThread : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return "no further thread can be started; see `ulimit -v` and `-u`"; }
};

/// Like std::jthread, but its stack does not depend on `ulimit -s`.
class Thread {
 public:
  enum class Stack {
    Shallow,  ///< For a thread that only keeps watch.
    Deep,     ///< Holds the deepest nesting and recursion that limits.hpp allows.
  };

  /// Both throw NoThread.
  Thread(Stack stack, std::function<void(const std::stop_token&)> work);
  /// Calls `tick` at each interval, until it throws or this is destroyed.
  Thread(std::chrono::milliseconds interval, std::function<void()> tick);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  /// Asks the work to stop, and waits for it.
  ~Thread();

  bool endsWithin(std::chrono::milliseconds time) const { return end_.wait_for(time) == std::future_status::ready; }
  /// Waits for the work, whose exception passes through.
  void finish() const { end_.get(); }

 private:
  std::stop_source dismissal_;
  std::packaged_task<void()> task_;
  std::shared_future<void> end_;
  pthread_t thread_{};
};

}  // namespace specimen
