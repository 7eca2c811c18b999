#pragma once

#include "engine/sampling/random.hpp"
#include "engine/sampling/subject.hpp"
#include "model/values/date.hpp"

namespace specimen {

/// The texts of Ecore's dates.
class Dates {
 public:
  /// `step` is the least distance of two of them.
  Dates(const Subject& subject, Instant step);

  std::string draw(const Turn& turn, Random& random) const;
  std::string drawOther(const std::string& current, const Turn& turn, Random& random, int reach) const;

 private:
  // All count steps since 1970, and both ends are included.
  std::int64_t least_ = 0;
  std::int64_t most_ = 0;
  std::int64_t usualFirst_ = 0;
  std::int64_t usualLast_ = 0;
  Instant step_;
  bool isKey_;
  std::uint64_t salt_;
};

}  // namespace specimen
