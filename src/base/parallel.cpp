#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "base/stack.hpp"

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
  // A helper that gets no thread or no stack leaves its share to the others.
  const auto help = [&] {
    try {
      runOnDeepStack(takeTurns);
    } catch (const std::bad_alloc&) {
      return;
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(jobs, count)) {
    try {
      helpers.emplace_back(help);
    } catch (const std::system_error&) {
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
