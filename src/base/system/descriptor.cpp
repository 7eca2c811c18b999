#include "base/system/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/system/waiting.hpp"

namespace specimen {

bool Descriptor::reset(int number) {
  const int before = std::exchange(number_, number);
  return before < 0 || close(before) == 0;
}

std::optional<std::size_t> readSome(int descriptor, std::span<char> block, const Control& control) {
  pollfd input{descriptor, POLLIN, 0};
  for (int patience = 0;; patience = static_cast<int>(pollInterval.count())) {
    if (poll(&input, 1, patience) > 0) {
      const ssize_t count = read(descriptor, block.data(), block.size());
      if (count >= 0) return count;
      if (errno != EAGAIN && errno != EINTR) return std::nullopt;
    }
    control.throwIfStopped();
  }
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

StandardInput::int_type StandardInput::underflow() {
  const std::size_t count = readSome(STDIN_FILENO, block_, control_).value_or(0);
  setg(block_.data(), block_.data(), block_.data() + count);
  return count > 0 ? traits_type::to_int_type(block_.front()) : traits_type::eof();
}

}  // namespace specimen
