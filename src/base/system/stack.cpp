#include "base/system/stack.hpp"

#include "base/system/thread.hpp"

namespace specimen {

void runOnDeepStack(const std::function<void()>& work) {
  Thread(Thread::Stack::Deep, [&](const std::stop_token&) { work(); }).finish();
}

}  // namespace specimen
