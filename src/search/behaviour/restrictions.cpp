#include "search/behaviour/restrictions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "search/behaviour/footprint.hpp"

namespace specimen {
namespace {

void addKindsIn(const Model& model, const Type& type, std::set<TypeKind>& kinds, std::set<ClassId>& seen) {
  kinds.insert(type.is(TypeKind::UnlimitedNatural) ? TypeKind::Integer : type.kind);
  if (type.is(TypeKind::Any)) kinds.insert({TypeKind::Integer, TypeKind::Real, TypeKind::String});
  for (const Type& part : type.parts) addKindsIn(model, part, kinds, seen);
  if (!type.is(TypeKind::Class) || model.classes[type.classId()].kind != ClassKind::DataType) return;
  if (!seen.insert(type.classId()).second) return;
  for (const AttributeId part : model.classes[type.classId()].attributes)
    addKindsIn(model, model.attributes[part].type, kinds, seen);
}

std::string numbersInWords(const NumberBounds& numbers, bool isReal) {
  const std::string_view noun = isReal ? "Reals" : "Integers";
  if (!numbers.range) return fmt::format("the {} listed {}", numbers.listed.value.size(), noun);
  const auto text = [&](const Setting<Number>& end) { return toString(Value(Numeric{end.value, isReal})); };
  const auto& [min, max, step] = *numbers.range;
  if (!min && !max && !step) return "";
  return fmt::format("{}{}{}{}", noun, min ? " from " + text(*min) : "",
                     max ? (min ? " to " : " up to ") + text(*max) : "", step ? " in steps of " + text(*step) : "");
}

std::vector<std::string> domainsOf(const Problem& problem, const std::vector<Type>& types) {
  std::set<TypeKind> kinds;
  std::set<ClassId> seen;
  for (const Type& type : types) addKindsIn(*problem.model, type, kinds, seen);
  std::vector<std::string> domains;
  if (kinds.contains(TypeKind::Integer)) domains.push_back(numbersInWords(problem.bounds.integers, false));
  if (kinds.contains(TypeKind::Real)) domains.push_back(numbersInWords(problem.bounds.reals, true));
  std::erase(domains, "");
  if (kinds.contains(TypeKind::String) && problem.bounds.strings)
    domains.push_back(fmt::format("{} Strings", problem.bounds.strings->value.size()));
  if (kinds.contains(TypeKind::Collection)) domains.emplace_back("small collections");
  return domains;
}

}  // namespace

std::vector<std::string> restrictionsOf(const Problem& problem, const std::map<ClassId, std::int64_t>& counts,
                                        const std::map<OperationId, Footprint>& contracts) {
  const Model& model = *problem.model;
  std::vector<std::string> restrictions;
  std::vector<Type> types;
  for (const OperationId operation : callableOperations(model)) {
    for (const Parameter& parameter : model.operations[operation].parameters) types.push_back(parameter.type);
  }
  if (const auto domains = domainsOf(problem, types); !domains.empty())
    restrictions.push_back(fmt::format("arguments are {}", fmt::join(domains, ", or ")));

  for (const auto& [cls, count] : counts) {
    restrictions.push_back(fmt::format("at most {} {} {}{} at a time", count, model.classes[cls].name,
                                       model.net ? "token" : "object", count == 1 ? " exists" : "s exist"));
  }

  Footprint chosen;
  for (const auto& [operation, footprint] : contracts) chosen.add(footprint);
  for (const ClassId cls : chosen.created)
    chosen.attributes.insert(model.classes[cls].attributes.begin(), model.classes[cls].attributes.end());
  types.clear();
  for (const AttributeId attribute : chosen.attributes) types.push_back(model.attributes[attribute].type);
  if (const auto domains = domainsOf(problem, types); !domains.empty())
    restrictions.push_back(fmt::format("values that a postcondition leaves open are {}", fmt::join(domains, ", or ")));
  return restrictions;
}

}  // namespace specimen
