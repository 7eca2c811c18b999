#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace specimen {

/// The standard's distributions differ between libraries, so these do without them: a seed means the same everywhere.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }
  bool oneIn(std::size_t odds) { return below(odds) == 0; }

  template <class T>
  const T& pick(const std::vector<T>& options) {
    return options[below(options.size())];
  }
  const char* pick(std::initializer_list<const char*> options) { return options.begin()[below(options.size())]; }

 private:
  std::mt19937 engine_;
};

}  // namespace specimen
