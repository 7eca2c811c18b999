#include "write/properties.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "ground/domain.hpp"
#include "model/net.hpp"
#include "read/default_bounds.hpp"
#include "write/literal.hpp"

namespace specimen {
namespace {

std::string setOf(const std::vector<Value>& strings) {
  std::vector<std::string> items;
  items.reserve(strings.size());
  for (const Value& value : strings) items.push_back(quote(*value.asString()));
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

std::string typeLines(const Problem& problem, std::span<const Term> terms) {
  const Demands demands(problem);
  // Enough for a key of the class with the most objects.
  std::size_t count = defaultStringCount;
  for (const Class& cls : problem.model->classes) {
    std::size_t objects = 0;
    for (const ClassId exact : cls.descendants) objects += problem.bounds.classes[exact].count.max.value;
    count = std::min(std::max(count, objects), limits::candidateValues);
  }
  const auto valuesOf = [&](TypeKind kind) {
    return finitePartOf(demands, domainOf(demands, Type::of(kind), [](const Requirement&) { return false; }), count,
                        terms);
  };
  const auto rangeOf = [&](TypeKind kind) {
    const Domain domain = valuesOf(kind);
    if (!domain.ranges.empty()) return domain.ranges.front();
    const auto [least, most] = std::ranges::minmax(domain.values);
    return Domain::Range{least.asNumeric()->number, most.asNumeric()->number};
  };
  const Domain::Range integers = rangeOf(TypeKind::Integer);
  const Domain::Range reals = rangeOf(TypeKind::Real);
  return fmt::format("Integer_min = {}\nInteger_max = {}\nReal_min = {}\nReal_max = {}\nReal_step = {}\nString = {}\n",
                     integers.min.toString(), integers.max.toString(), realLiteral(reals.min), realLiteral(reals.max),
                     realLiteral(reals.step), setOf(valuesOf(TypeKind::String).values));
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

std::string propertiesFile(const Problem& problem, std::span<const Term> terms) {
  const Model& model = *problem.model;
  const Bounds& bounds = problem.bounds;
  return fmt::format(
             "# Bounds for the model {}, as a finite space to start from. Edit them, and pass the file with --bounds.\n"
             "# A bounds file allows the empty object model: to rule that out, raise a class's min.\n",
             model.name) +
         section("Objects of exactly each class.", classLines(model, bounds)) +
         section("Links of each association; -1 is no limit.", associationLines(model, bounds)) +
         section(
             "In how many objects each attribute must be defined; -1 is all.\n"
             "# Class_attribute = Set{...} gives an attribute values of its own.",
             attributeLines(model, bounds)) +
         section("The values that attributes may store. Delete a line to lift its limit.", typeLines(problem, terms)) +
         section("Each invariant may be active, inactive or negate.", invariantLines(model));
}

}  // namespace specimen
