#pragma once

#include "engine/sampling/random.hpp"
#include "engine/sampling/subject.hpp"

namespace specimen {

/// Strings.
class TextSource {
 public:
  explicit TextSource(const Subject& subject)
      : stem_(subject.name.heads().empty() ? "text" : subject.name.heads().front()) {}

  Value draw(const Turn& turn, Random& /*random*/) const { return Value::string(stem_ + std::to_string(turn.ordinal)); }
  Value drawOther(const Value& /*current*/, const Turn& turn, Random& random, int /*reach*/) const {
    return draw(turn, random);
  }

 private:
  std::string stem_;
};

}  // namespace specimen
