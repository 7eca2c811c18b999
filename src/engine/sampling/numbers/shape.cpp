#include "engine/sampling/numbers/shape.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

namespace specimen {
namespace {

double standardNormalMass(double deviations) {
  return std::erfc(-deviations / std::numbers::sqrt2) / 2;
}

double standardNormalAt(double mass) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * mass, InDoubles());
}

}  // namespace

double Shape::massBelow(double number) const {
  switch (family) {
    case Family::Normal:
      return standardNormalMass((number - centre) / scale);
    case Family::Exponential:
      return number <= centre ? 0 : -std::expm1((centre - number) / scale);
    case Family::LogNormal:
      return number <= 0 ? 0 : standardNormalMass(std::log(number / centre) / scale);
    case Family::Flat:
      break;
  }
  return number;
}

double Shape::numberAt(double mass) const {
  const double inner = std::clamp(mass, std::numeric_limits<double>::min(), 1 - std::numeric_limits<double>::epsilon());
  switch (family) {
    case Family::Normal:
      return centre + scale * standardNormalAt(inner);
    case Family::Exponential:
      return centre - scale * std::log1p(-inner);
    case Family::LogNormal:
      return centre * std::exp(scale * standardNormalAt(inner));
    case Family::Flat:
      break;
  }
  return mass;
}

double Shape::shareBetween(double from, double to) const {
  from = std::max(from, low);
  to = std::min(to, high);
  return from < to ? (massBelow(to) - massBelow(from)) / (massBelow(high) - massBelow(low)) : 0;
}

double Shape::quantile(double part) const {
  return numberAt(std::lerp(massBelow(low), massBelow(high), part));
}

}  // namespace specimen
