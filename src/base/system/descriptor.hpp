#pragma once

#include <array>
#include <optional>
#include <span>
#include <streambuf>
#include <string_view>

#include "base/control.hpp"

namespace specimen {

/// Owns a file descriptor, or none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// Whether closing went well. Some file systems report a full disk no sooner.
  bool reset(int number = -1);

 private:
  int number_;
};

/// Reads what there is, and waits if there is nothing yet. Gives 0 at the end, and nothing if `errno` has an error.
/// Throws Stopped, but only while it waits.
std::optional<std::size_t> readSome(int descriptor, std::span<char> block, const Control& control);

/// False if `errno` has an error.
bool writeAll(int descriptor, std::string_view bytes);

/// The process's standard input, for a stream that lets Stopped pass.
class StandardInput : public std::streambuf {
 public:
  explicit StandardInput(const Control& control) : control_(control) {}

 protected:
  int_type underflow() override;

 private:
  const Control& control_;
  std::array<char, 4096> block_{};
};

}  // namespace specimen
