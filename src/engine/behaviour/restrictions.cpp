#include "engine/behaviour/restrictions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/behaviour/footprint.hpp"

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

  std::set<AttributeId> chosen;
  types.clear();
  for (const auto& [operation, footprint] : contracts) {
    std::ranges::set_difference(footprint.attributes, footprint.values.defined, std::inserter(chosen, chosen.end()));
    for (const ClassId cls : footprint.created)
      chosen.insert(model.classes[cls].attributes.begin(), model.classes[cls].attributes.end());
    const std::optional<Type>& result = model.operations[operation].result;
    if (result && !footprint.values.definesResult) types.push_back(*result);
  }
  for (const AttributeId id : chosen) {
    const Attribute& attribute = model.attributes[id];
    const AttributeBounds& own = problem.bounds.attributes[id];
    const std::string subject = fmt::format("where a postcondition leaves it open, {}::{}",
                                            model.classes[attribute.owner].name, attribute.name);
    if (!own.domain) types.push_back(attribute.type);
    if (own.domain && !own.domainIsGuess)
      restrictions.push_back(fmt::format("{} has the {} listed values", subject, own.domain->value.size()));
    if (attribute.type.is(TypeKind::Collection) && !own.size.maxIsGuess)
      restrictions.push_back(fmt::format("{} has a size of at most {}", subject, own.size.max.value));
  }
  if (const auto domains = domainsOf(problem, types); !domains.empty())
    restrictions.push_back(fmt::format("values that a postcondition leaves open are {}", fmt::join(domains, ", or ")));
  return restrictions;
}

}  // namespace specimen
