#include "base/one_line.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace specimen {

std::string onOneLine(std::string_view text) {
  std::istringstream words{std::string(text)};
  return fmt::format("{}",
                     fmt::join(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>(), " "));
}

}  // namespace specimen
