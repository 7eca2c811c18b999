#include "report/bounds_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/bounds/default_bounds.hpp"
#include "formats/ocl/literal.hpp"
#include "ground/space/domain.hpp"
#include "model/net.hpp"

namespace specimen {
namespace {

std::string setOf(const std::vector<Value>& strings) {
  std::vector<std::string> items = mapped(strings, [&](const Value& value) { return quote(*value.asString()); });
  return fmt::format("Set{{{}}}", fmt::join(items, ", "));
}

/// Gives each key one line, since only the first would count.
class KeyLines {
 public:
  void set(const std::string& key, std::int64_t value) { add("", key, std::to_string(value)); }
  void setCounts(const std::string& key, const CountBounds& count) {
    set(key + "_min", count.min.value);
    set(key + "_max", count.max.value);
  }
  /// As a comment: a value that Specimen made up could rule out valid object models.
  void suggest(const std::string& key, const std::string& value) { add("# ", key, value); }
  /// Those since the last call, under a comment.
  std::string section(std::string_view comment) {
    return lines_.empty() ? "" : fmt::format("\n# {}\n{}", comment, std::exchange(lines_, ""));
  }

 private:
  void add(std::string_view mark, const std::string& key, const std::string& value) {
    if (keys_.insert(key).second) lines_ += fmt::format("{}{} = {}\n", mark, escapedKey(key), value);
  }

  std::set<std::string> keys_;
  std::string lines_;
};

void addClassLines(const Model& model, const Bounds& bounds, KeyLines& lines) {
  for (const ClassId id : model.classes.ids()) {
    if (model.classes[id].hasObjects() && !isNetClass(model, id))
      lines.setCounts(model.classes[id].name, bounds.classes[id].count);
  }
}

void addAssociationLines(const Model& model, const Bounds& bounds, KeyLines& lines) {
  for (const AssociationId id : model.associations.ids()) {
    const Association& association = model.associations[id];
    if (!association.linkClass && !model.isComputed(id))
      lines.setCounts(association.name, bounds.associations[id].count);
  }
}

void addAttributeLines(const Model& model, const Bounds& bounds, KeyLines& lines) {
  for (const AttributeId id : model.attributes.ids()) {
    const Attribute& attribute = model.attributes[id];
    if (attribute.derivation || model.classes[attribute.owner].kind != ClassKind::Class) continue;
    if (model.net && std::ranges::count(model.net->tokenTypes, id, &Net::TokenType::place) > 0) continue;
    const std::string key = model.classes[attribute.owner].name + "_" + attribute.name;
    lines.set(key + "_min", bounds.attributes[id].defined.min.value);
    if (!attribute.type.is(TypeKind::Collection)) continue;
    lines.set(key + "_minSize", bounds.attributes[id].size.min.value);
    lines.suggest(key + "_maxSize", std::to_string(bounds.attributes[id].size.max.value));
  }
}

void addTypeLines(const Problem& problem, std::span<const Term> terms, KeyLines& lines) {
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
  lines.suggest("Integer_min", integers.min.toString());
  lines.suggest("Integer_max", integers.max.toString());
  lines.suggest("Real_min", realLiteral(reals.min));
  lines.suggest("Real_max", realLiteral(reals.max));
  lines.suggest("Real_step", realLiteral(reals.step));
  lines.suggest("String", setOf(valuesOf(TypeKind::String).values));
}

void addInvariantLines(const Model& model, KeyLines& lines) {
  for (const Invariant& invariant : model.invariants) {
    if (!invariant.isImplied()) lines.suggest(model.classes[invariant.context].name + "_" + invariant.name, "active");
  }
}

}  // namespace

std::string propertiesFile(const Problem& problem, std::span<const Term> terms) {
  const Model& model = *problem.model;
  const Bounds& bounds = problem.bounds;
  std::string text = fmt::format(
      "# Bounds for the model {}, to start from. Edit them, and pass the file with --bounds.\n"
      "# A bounds file allows the empty object model: to rule that out, raise a class's min.\n",
      printable(model.name));
  KeyLines lines;
  addClassLines(model, bounds, lines);
  text += lines.section("Objects of exactly each class.");
  addAssociationLines(model, bounds, lines);
  text += lines.section("Links of each association; -1 is no limit.");
  addAttributeLines(model, bounds, lines);
  text += lines.section(
      "In how many objects each attribute must be defined; -1 is all.\n"
      "# Class_attribute = Set{...} gives an attribute values of its own.");
  addTypeLines(problem, terms, lines);
  text += lines.section("Attributes may store any value. To limit them, take the '#' off a line.");
  addInvariantLines(model, lines);
  return text + lines.section("Each invariant may be active, inactive or negate.");
}

}  // namespace specimen
