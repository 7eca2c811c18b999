#include "model/values/floating_point.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace specimen {
namespace {

template <class Binary>
Number decimalOf(Binary binary) {
  if (std::isinf(binary)) return binary > 0 ? infinity() : -infinity();
  constexpr auto leastWithoutFraction = static_cast<float>(1U << 24U);
  if (std::is_same_v<Binary, float> && std::abs(binary) >= leastWithoutFraction) return Number::fromDouble(binary);
  return *Number::parse(fmt::to_string(binary));
}

template <class Binary>
Binary nearest(const Number& number) {
  static_assert(std::numeric_limits<Binary>::is_iec559, "a double past the range must become infinite");
  if (number.abs() >= infinity()) return static_cast<Binary>(number.sign()) * std::numeric_limits<Binary>::infinity();
  return static_cast<Binary>(number.toDouble());
}

template <class Binary>
std::array<Number, 2> around(const Number& number) {
  const auto near = nearest<Binary>(number);
  const Binary endless = std::numeric_limits<Binary>::infinity();
  const Number own = decimalOf(near);
  return own < number ? std::array{own, decimalOf(std::nextafter(near, endless))}
                      : std::array{decimalOf(std::nextafter(near, -endless)), own};
}

bool isFiniteDecimal(const Number& number) {
  Number rest = number.denominator();
  for (Number common; (common = greatestCommonDivisor(rest, 10)) != 1;) rest = rest / common;
  return rest == 1;
}

}  // namespace

const Number& infinity() {
  static const Number beyondDoubles = *Number(2).power(std::numeric_limits<double>::max_exponent);
  return beyondDoubles;
}

Number asLoaded(const Number& number, TextForm form) {
  constexpr std::int64_t heldByAll = std::int64_t{1} << 24U;
  if (number.isWhole() && number.abs() <= heldByAll) return number;
  if (form == TextForm::Float) return decimalOf(nearest<float>(number));
  return form != TextForm::Double && isFiniteDecimal(number) ? number : decimalOf(nearest<double>(number));
}

std::array<Number, 2> loadableAround(const Number& number, TextForm form) {
  return form == TextForm::Float ? around<float>(number) : around<double>(number);
}

}  // namespace specimen
