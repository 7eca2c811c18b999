#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace specimen {

inline constexpr std::int64_t defaultViolators = 3;

/// The options of `generate` as the user wrote them.
struct OrderText {
  std::vector<std::string> objects;
  std::vector<std::string> shares;
  std::vector<std::string> distributions;
  std::optional<std::string> violate;
  std::optional<std::int64_t> violators;
};

}  // namespace specimen
