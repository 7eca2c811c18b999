#include "engine/sampling/choice.hpp"

#include <algorithm>

namespace specimen {

Choice::Choice(const std::vector<std::pair<Value, double>>& weighted) {
  double total = 0;
  for (const auto& [value, weight] : weighted) {
    values_.push_back(value);
    weightUpTo_.push_back(total += weight);
  }
}

Choice::Choice(const Subject& subject, std::vector<Value> values) : values_(std::move(values)), isKey_(subject.isKey) {
  Random random(subject.salt);
  if (isKey_) random.shuffle(values_);
  const bool isMostlyTrue = subject.name.hasAny("active enabled valid paid passed available visible approved verified");
  if (values_.front().isFalse() && isMostlyTrue) std::ranges::reverse(values_);
  // Modellers tend to list the commonest case first.
  const double flatness = std::max(1.3, static_cast<double>(values_.size()) / 3);
  double total = 0;
  for (std::size_t rank = 0; rank < values_.size(); ++rank)
    weightUpTo_.push_back(total += (0.85 + 0.3 * random.fraction()) / (static_cast<double>(rank) + flatness));
}

Value Choice::draw(const Turn& turn, Random& /*random*/) const {
  if (isKey_) return values_[turn.ordinal % values_.size()];
  const auto found = std::upper_bound(weightUpTo_.begin(), weightUpTo_.end() - 1, turn.quantile * weightUpTo_.back());
  return values_[found - weightUpTo_.begin()];
}

Value Choice::drawOther(const Value& current, const Turn& turn, Random& random, int /*reach*/) const {
  if (Value usual = draw(turn, random); usual != current || values_.size() == 1) return usual;
  const Value& other = values_[random.below(values_.size() - 1)];
  return other == current ? values_.back() : other;
}

}  // namespace specimen
