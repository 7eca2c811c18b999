#include "jobs/validate/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "jobs/stored_values.hpp"
#include "jobs/validate/pairing.hpp"

namespace specimen {
namespace {

/// Relative to the exact value, after a long computation with doubles.
constexpr double errorOfDoubles = 1e-12;
/// Relative to the largest number of the source, for a difference that should be 0 or nearly so.
constexpr double errorOfCancelling = 1e-15;
constexpr double errorOfFloats = 4 * static_cast<double>(std::numeric_limits<float>::epsilon());
/// Floats are so coarse that a few steps of a large one would hide a wrong cent.
constexpr double largestErrorOfFloats = 1e-3;

/// Whether a program may have written it for a float, with the float's own digits or with those of a double.
bool mayBeFloat(const Number& number) {
  if (std::abs(number.toDouble()) > static_cast<double>(std::numeric_limits<float>::max())) return false;
  const auto narrow = static_cast<float>(number.toDouble());
  return static_cast<double>(narrow) == number.toDouble() || Number::parse(fmt::format("{}", narrow)) == number;
}

class Unrounder {
 public:
  explicit Unrounder(const ObjectModel& source) {
    for (const Value& value : basicValuesOf(source)) {
      if (value.asNumeric() != nullptr) scale_ = std::max(scale_, std::abs(value.asNumeric()->number.toDouble()));
    }
  }

  void offer(const std::vector<Value>& values) {
    for (const Value& value : values) {
      if (value.asNumeric() != nullptr) exact_.insert(value.asNumeric()->number);
    }
  }

  Value unrounded(const Value& value) const {
    return mapLeaves(value, [&](const Value& leaf) {
      if (leaf.asNumeric() == nullptr || !leaf.asNumeric()->isReal || exact_.empty()) return leaf;
      const Number& written = leaf.asNumeric()->number;
      auto nearest = exact_.lower_bound(written);
      if (nearest == exact_.end() || (nearest != exact_.begin() && written - *std::prev(nearest) < *nearest - written))
        --nearest;
      return mayStandFor(written, *nearest) ? Value::real(*nearest) : leaf;
    });
  }

 private:
  bool mayStandFor(const Number& written, const Number& exact) const {
    const double error = (written - exact).abs().toDouble();
    const double size = exact.abs().toDouble();
    if (error <= std::max(errorOfDoubles * size, errorOfCancelling * scale_)) return true;
    if (error > errorOfFloats * size || !mayBeFloat(written)) return false;
    return error < largestErrorOfFloats ||
           static_cast<float>(written.toDouble()) == static_cast<float>(exact.toDouble());
  }

  std::set<Number> exact_;
  double scale_ = 0;
};

}  // namespace

std::optional<ObjectModel> withoutRounding(const Transformation& transformation, const ObjectModel& source,
                                           const ObjectModel& output, const ObjectModel* known,
                                           const Control& control) {
  const auto isReal = [](const Value& value) { return value.asNumeric() != nullptr && value.asNumeric()->isReal; };
  if (std::ranges::none_of(basicValuesOf(output), isReal)) return std::nullopt;
  Unrounder unrounder(source);
  if (known != nullptr) unrounder.offer(basicValuesOf(*known));
  (void)transformation;
  (void)control;

  std::optional<ObjectModel> exact;
  for (const ObjectId id : output.objects()) {
    for (const AttributeId attribute : output.model().classes[output[id].identity->cls].attributes) {
      const Value& written = output.field(id, attribute).value;
      Value value = unrounder.unrounded(written);
      if (value == written) continue;
      if (!exact) exact = output;
      exact->set(id, attribute, std::move(value));
    }
  }
  return exact;
}

}  // namespace specimen
