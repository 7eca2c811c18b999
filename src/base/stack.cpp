#include "base/stack.hpp"

#include <pthread.h>

#include <exception>
#include <new>

namespace specimen {
namespace {

// Only reserved: pages are backed by memory as they are first used.
constexpr std::size_t stackBytes = std::size_t{256} << 20U;

struct Task {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* runTask(void* argument) {
  auto& task = *static_cast<Task*>(argument);
  try {
    task.work();
  } catch (...) {
    task.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

// std::thread cannot be told a stack size.
void runOnDeepStack(const std::function<void()>& work) {
  Task task{work, nullptr};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_t thread{};
  const int refused = pthread_create(&thread, &attributes, runTask, &task);
  pthread_attr_destroy(&attributes);
  if (refused != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace specimen
