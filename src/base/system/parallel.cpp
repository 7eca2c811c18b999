#include "base/system/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <vector>

#include "base/system/thread.hpp"

namespace specimen {

void forEachInParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto takeTurns = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  std::list<Thread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(jobs, count)) {
    try {
      helpers.emplace_back(Thread::Stack::Deep, [&](const std::stop_token&) { takeTurns(); });
    } catch (const std::bad_alloc&) {
      // The others take its share.
      break;
    }
  }
  takeTurns();
  helpers.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace specimen
