#include "write/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "jobs/stored_values.hpp"
#include "model/net.hpp"
#include "write/literal.hpp"

namespace specimen {
namespace {

std::string numberText(const Number& number, TypeKind kind) {
  return kind == TypeKind::Real ? realLiteral(number) : number.toString();
}

std::string setOf(const std::vector<Value>& values, TypeKind kind) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const Value& value : values) {
    items.push_back(kind == TypeKind::String ? quote(*value.asString()) : numberText(value.asNumeric()->number, kind));
  }
  return fmt::format("Set{{{}}}", fmt::join(items, ", "));
}

std::string minAndMax(std::string_view key, const CountBounds& count, std::string_view suffix = "") {
  return fmt::format("{0}_min{1} = {2}\n{0}_max{1} = {3}\n", key, suffix, count.min.value, count.max.value);
}

std::string section(std::string_view comment, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n# {}\n{}", comment, lines);
}

std::string classLines(const Model& model, const Bounds& bounds) {
  std::string lines;
  for (const ClassId id : model.classes.ids()) {
    if (model.classes[id].hasObjects() && !isNetClass(model, id))
      lines += minAndMax(model.classes[id].name, bounds.classes[id].count);
  }
  return lines;
}

std::string associationLines(const Model& model, const Bounds& bounds) {
  std::string lines;
  for (const AssociationId id : model.associations.ids()) {
    const Association& association = model.associations[id];
    if (!association.linkClass && !model.isComputed(id))
      lines += minAndMax(association.name, bounds.associations[id].count);
  }
  return lines;
}

std::string keyOf(const Model& model, AttributeId id) {
  return model.classes[model.attributes[id].owner].name + "_" + model.attributes[id].name;
}

std::string attributeLines(const Model& model, const Bounds& bounds) {
  std::string lines;
  for (const AttributeId id : model.attributes.ids()) {
    const Attribute& attribute = model.attributes[id];
    if (attribute.derivation || model.classes[attribute.owner].kind != ClassKind::Class) continue;
    if (model.net && std::ranges::count(model.net->tokenTypes, id, &Net::TokenType::place) > 0) continue;
    lines += fmt::format("{}_min = {}\n", keyOf(model, id), bounds.attributes[id].defined.min.value);
    if (attribute.type.is(TypeKind::Collection))
      lines += minAndMax(keyOf(model, id), bounds.attributes[id].size, "Size");
  }
  return lines;
}

std::string typeLines(const Bounds& bounds) {
  const NumberBounds::Range& integers = *bounds.integers.range;
  const NumberBounds::Range& reals = *bounds.reals.range;
  return fmt::format("Integer_min = {}\nInteger_max = {}\nReal_min = {}\nReal_max = {}\nReal_step = {}\nString = {}\n",
                     integers.min.value.toString(), integers.max.value.toString(), realLiteral(reals.min.value),
                     realLiteral(reals.max.value), realLiteral(reals.step.value),
                     setOf(bounds.strings.value, TypeKind::String));
}

/// String attributes take their equated values under a bounds file too. Numeric ones need them listed.
std::string equatedLines(const Problem& problem) {
  const Model& model = *problem.model;
  std::string lines;
  for (const AttributeId id : model.attributes.ids()) {
    const TypeKind kind = basicTypeOf(model.attributes[id].type).kind;
    if (kind == TypeKind::String || problem.equatedValues[id].empty()) continue;
    const NumberBounds::Range& range = *numbersOf(problem.bounds, kind).range;
    if ((range.max.value - range.min.value) / range.step.value > std::int64_t{limits::equatedCombinations}) {
      const auto [least, most] = std::ranges::minmax(problem.equatedValues[id]);
      lines += fmt::format(
          "# Too many to list: {} also takes values from {} to {}. Widen its type's range if it needs them.\n",
          keyOf(model, id), toString(least), toString(most));
      continue;
    }
    std::vector<Value> values = problem.equatedValues[id];
    for (Number next = range.min.value; next <= range.max.value; next = next + range.step.value) {
      values.push_back(Value::real(next));
    }
    std::ranges::sort(values, std::less());
    lines += fmt::format("{} = {}\n", keyOf(model, id), setOf(values, kind));
  }
  return lines;
}

std::string invariantLines(const Model& model) {
  std::string lines;
  for (const Invariant& invariant : model.invariants) {
    if (invariant.isImplied()) continue;
    lines += fmt::format("# {}_{} = active\n", model.classes[invariant.context].name, invariant.name);
  }
  return lines;
}

}  // namespace

std::string propertiesFile(const Problem& problem) {
  const Model& model = *problem.model;
  const Bounds& bounds = problem.bounds;
  return fmt::format(
             "# Bounds for the model {}, as Specimen derives them. Edit them, and pass the file with --bounds.\n"
             "# A bounds file allows the empty object model: to rule that out, raise a class's min.\n",
             model.name) +
         section("Objects of exactly each class.", classLines(model, bounds)) +
         section("Links of each association; -1 is no limit.", associationLines(model, bounds)) +
         section(
             "In how many objects each attribute must be defined; -1 is all.\n"
             "# Class_attribute = Set{...} gives an attribute values of its own.",
             attributeLines(model, bounds)) +
         section("The values that attributes may store. Computed values have no bounds.", typeLines(bounds)) +
         section("Attributes that invariants equate with numbers outside those ranges.", equatedLines(problem)) +
         section("Each invariant may be active, inactive or negate.", invariantLines(model));
}

}  // namespace specimen
