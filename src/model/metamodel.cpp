#include "model/metamodel.hpp"

#include <algorithm>
#include <filesystem>

#include "model/values/date.hpp"

namespace specimen {

const EcoreFeature* EcoreClass::feature(std::string_view featureName) const {
  const auto found = std::ranges::find(features, featureName, &EcoreFeature::name);
  return found != features.end() ? &*found : nullptr;
}

std::vector<std::string> Metamodel::spellingsOf(const Declared& declared) const {
  std::vector<std::string> spellings{packages[declared.package].qualifiedName + "::" + declared.name};
  for (std::size_t at = 0; (at = spellings.back().find("::")) != std::string::npos;) {
    spellings.push_back(spellings.back().substr(at + 2));
  }
  const Package& root = packages[packages[declared.package].root];
  for (const std::string& alias : root.aliases) {
    spellings.push_back(alias + spellings.front().substr(root.name.size()));
    // An alias may also stand for the file, which holds the package.
    spellings.push_back(alias + "::" + spellings.front());
  }
  return spellings;
}

std::vector<ClassId> Metamodel::classesIn(std::string_view packageOrFile) const {
  const std::string part = "::" + std::string(packageOrFile) + "::";
  Table<PackageId, bool> isNamed;
  for (const Package& package : packages) {
    const std::filesystem::path file = package.span.file->name;
    std::error_code missing;
    isNamed.add(("::" + package.qualifiedName + "::").find(part) != std::string::npos ||
                file.filename() == packageOrFile || std::filesystem::equivalent(file, packageOrFile, missing));
  }
  std::vector<ClassId> found;
  for (const ClassId cls : classes.ids()) {
    if (isNamed[classes[cls].package]) found.push_back(cls);
  }
  return found;
}

bool isMadeUp(const Invariant& invariant) {
  return invariant.isImplied() && inHost(invariant.body.span).begin == invariant.span.begin;
}

std::optional<Value> heldValue(const Model& model, AttributeId attribute, const Value& value) {
  if (!model.metamodel || !isDate(model.metamodel->attributes[attribute].form)) return value;
  if (const Collection* collection = value.asCollection()) {
    std::vector<Value> dates;
    for (const Value& element : collection->elements) {
      const std::optional<Value> date = heldValue(model, attribute, element);
      if (!date) return std::nullopt;
      dates.push_back(*date);
    }
    return Value::collection(collection->kind, std::move(dates));
  }
  if (value.asString() == nullptr) return value;
  const std::optional<Instant> instant = instantOf(*value.asString());
  return instant ? std::optional(Value::string(dateText(*instant))) : std::nullopt;
}

bool readsDate(const Model& model, const Expr& expr) {
  const auto* read = expr.as<node::Attribute>();
  return read != nullptr && model.metamodel && expr.type.is(TypeKind::String) &&
         isDate(model.metamodel->attributes[read->attribute].form);
}

bool isWorthPopulating(const Model& model, ClassId cls) {
  const auto isBuiltIn = [&](ClassId id) {
    return model.metamodel->packages[model.metamodel->classes[id].package].isBuiltIn;
  };
  // They come last, so they are all that there is if the first class is one of them.
  return model.classes[cls].hasObjects() && (!model.metamodel || !isBuiltIn(cls) || isBuiltIn(ClassId()));
}

std::size_t countStatedInvariants(const Model& model) {
  return std::ranges::count(model.invariants, false, &Invariant::isImplied);
}

std::string_view unqualified(std::string_view name) {
  const std::size_t last = name.rfind("::");
  return name.substr(last == std::string_view::npos ? name.find('#') + 1 : last + 2);
}

}  // namespace specimen
