#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

#include "model/values/value.hpp"

/// How the user would like an attribute's values to be spread. The constraints come first.
namespace specimen {

namespace spread {

struct Uniform {
  Number min;
  Number max;
};
struct Normal {
  double mean = 0;
  double deviation = 1;
};
struct Exponential {
  double mean = 1;
};
struct LogNormal {
  double median = 1;
  double sigma = 1;
};
/// Each value with its relative frequency. Null may be among them.
struct Weighted {
  std::vector<std::pair<Value, double>> values;
};

}  // namespace spread

using Distribution =
    std::variant<spread::Uniform, spread::Normal, spread::Exponential, spread::LogNormal, spread::Weighted>;

struct ValueSteering {
  std::map<AttributeId, Distribution> distributions;
  /// Those of a sample, which may be private. No string that is made up equals one of them.
  std::unordered_set<std::string> withheldStrings;
};

}  // namespace specimen
