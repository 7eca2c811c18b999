#include "engine/sampling/text/dates.hpp"

#include <algorithm>

#include "engine/sampling/permutation.hpp"
#include "normal/trees.hpp"

namespace specimen {
namespace {

constexpr Instant millisecondsPerYear = 31'556'952'000;

Instant aroundYear(int year) {
  return (year - 1970) * millisecondsPerYear;
}

/// The first and the last instant that comparisons with constants allow.
std::pair<Instant, Instant> instantsAllowedBy(const Conditions& conditions) {
  Instant first = firstInstant;
  Instant last = lastInstant;
  for (const Expr& condition : conditions) {
    if (!condition.is(Op::Less) && !condition.is(Op::LessEqual)) continue;
    const bool isUpper = isVariable(condition.operands[0], 0);
    const auto* limit = condition.operands[isUpper ? 1 : 0].as<node::Literal>();
    if (limit == nullptr || limit->value.asString() == nullptr || !isVariable(condition.operands[isUpper ? 0 : 1], 0))
      continue;
    const std::string& text = *limit->value.asString();
    const Instant from = firstInstantFrom(text);
    const bool isExact = instantOfExactText(text).has_value();
    if (isUpper) last = std::min(last, isExact && condition.is(Op::LessEqual) ? from : from - 1);
    if (!isUpper) first = std::max(first, isExact && condition.is(Op::Less) ? from + 1 : from);
  }
  return first <= last ? std::pair(first, last) : std::pair(firstInstant, lastInstant);
}

std::int64_t stepsUpTo(Instant instant, Instant step) {
  return *(Number(instant) / step).floor().toInt();
}

}  // namespace

Dates::Dates(const Subject& subject, Instant step) : step_(step), isKey_(subject.isKey), salt_(subject.salt) {
  const auto [first, last] = instantsAllowedBy(subject.conditions);
  const bool isBirth = subject.name.hasAny("birth birthday birthdate born dob");
  // As round as leaves room for the values.
  for (const Instant round : {isBirth ? millisecondsPerDay : 0, Instant{60'000}, Instant{1'000}}) {
    if (round > step_ && (last - first) / round > (isKey_ ? subject.count : 20)) step_ = round;
  }
  least_ = -stepsUpTo(-first, step_);
  most_ = std::max(least_, stepsUpTo(last, step_));
  std::int64_t span = (isBirth ? 60 : 7) * millisecondsPerYear / step_;
  if (isKey_) span = std::max(span, 2 * subject.count);
  span = std::min(span, most_ - least_);
  usualFirst_ = std::clamp(aroundYear(isBirth ? 1945 : 2019) / step_, least_, most_ - span);
  usualLast_ = usualFirst_ + span;
}

std::string Dates::draw(const Turn& turn, Random& random) const {
  const auto count = static_cast<std::uint64_t>(usualLast_ - usualFirst_ + 1);
  const std::uint64_t offset = isKey_ ? permuted(turn.ordinal % count, count, salt_) : random.below(count);
  return dateText((usualFirst_ + static_cast<std::int64_t>(offset)) * step_);
}

std::string Dates::drawOther(const std::string& /*current*/, const Turn& turn, Random& random, int reach) const {
  if (reach == 0) return draw(turn, random);
  const std::int64_t more = (usualLast_ - usualFirst_) / 4 * std::min(reach, 100);
  const std::int64_t first = std::max(least_, usualFirst_ - more);
  const std::int64_t last = std::min(most_, usualLast_ + more);
  return dateText((first + static_cast<std::int64_t>(random.below(last - first + 1))) * step_);
}

}  // namespace specimen
