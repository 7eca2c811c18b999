#pragma once

#include <vector>

#include "engine/sampling/random.hpp"
#include "engine/sampling/subject.hpp"

namespace specimen {

/// Finitely many values, each with its share.
class Choice {
 public:
  /// There must be a value, and each weight must be positive.
  explicit Choice(const std::vector<std::pair<Value, double>>& weighted);
  /// In uneven but not extreme shares, or one after the other for a key. There must be a value.
  Choice(const Subject& subject, std::vector<Value> values);

  Value draw(const Turn& turn, Random& random) const;
  Value drawOther(const Value& current, const Turn& turn, Random& random, int reach) const;

 private:
  std::vector<Value> values_;
  std::vector<double> weightUpTo_;
  bool isKey_ = false;
};

}  // namespace specimen
