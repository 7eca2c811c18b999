#include "jobs/validate/implementation/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/combinations.hpp"
#include "base/vectors.hpp"
#include "engine/values/stored_values.hpp"
#include "eval/evaluator.hpp"
#include "jobs/validate/exhaustive/source_expressions.hpp"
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

  /// Whether any value changed.
  bool unround(ObjectModel& output) const {
    bool hasChanged = false;
    for (const ObjectId id : output.objects()) {
      for (const AttributeId attribute : output.model().classes[output[id].identity->cls].attributes) {
        Value value = unrounded(output.field(id, attribute).value);
        if (value == output.field(id, attribute).value) continue;
        output.set(id, attribute, std::move(value));
        hasChanged = true;
      }
    }
    return hasChanged;
  }

 private:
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

/// The values that the parts have for any objects in their variables.
std::vector<Value> valuesOfParts(const std::vector<SourceExpression>& parts, const ObjectModel& objects,
                                 const Control& control) {
  Evaluator evaluator(objects, control);
  std::vector<Value> values;
  for (const auto& [expr, variables] : parts) {
    const std::vector<std::vector<ObjectId>> columns =
        mapped(variables, [&](const Binding& variable) { return evaluator.instances(variable.type.classId()); });
    forEachCombination(columns, [&, part = expr, bound = &variables](const std::vector<ObjectId>& chosen) {
      std::vector<Value> frame(part->freeVariables.empty() ? 0 : part->freeVariables.back() + 1);
      for (std::size_t i = 0; i < chosen.size(); ++i) frame[(*bound)[i].slot] = Value(objects[chosen[i]].identity);
      forEachBasicValue(evaluator.evaluateLasting(*part, frame), [&](const Value& each) { values.push_back(each); });
    });
  }
  return values;
}

}  // namespace

std::optional<ObjectModel> withoutRounding(const Transformation& transformation, const ObjectModel& source,
                                           const ObjectModel& output, const ObjectModel* known,
                                           const Control& control) {
  const auto isReal = [](const Value& value) { return value.asNumeric() != nullptr && value.asNumeric()->isReal; };
  if (std::ranges::none_of(basicValuesOf(output), isReal)) return std::nullopt;
  Unrounder unrounder(source);
  if (known != nullptr) unrounder.offer(basicValuesOf(*known));
  unrounder.offer(basicValuesOf(source));
  const Model& model = source.model();
  const Sides& sides = transformation.sides;
  std::vector<SourceExpression> ofSource;
  std::vector<SourceExpression> ofTarget;
  for (SourceExpression& part : numberExpressions(model, sides)) {
    const bool readsTarget = sideReadBy(model, sides, *part.expr) == Side::Target ||
                             sideReadBy(model, sides, *part.expr) == Side::Transformation ||
                             std::ranges::any_of(part.variables, [&](const Binding& variable) {
                               return sideOfType(model, sides, variable.type) != Side::Source;
                             });
    // What only reads a written value would vouch for that value.
    const bool computes = part.expr->as<node::Builtin>() != nullptr && !part.expr->type.is(TypeKind::Collection);
    if (!readsTarget || computes) (readsTarget ? ofTarget : ofSource).push_back(std::move(part));
  }
  unrounder.offer(valuesOfParts(ofSource, source, control));
  ObjectModel exact = output;
  bool hasChanged = unrounder.unround(exact);
  // A value may also follow from one that the implementation was free to choose.
  unrounder.offer(valuesOfParts(ofTarget, pairedWith(sides, source, exact), control));
  hasChanged = unrounder.unround(exact) || hasChanged;
  return hasChanged ? std::optional(std::move(exact)) : std::nullopt;
}

}  // namespace specimen
