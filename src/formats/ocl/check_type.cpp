#include "formats/ocl/check_type.hpp"

#include <fmt/format.h>

#include <set>

#include "formats/ocl/lowering/coerce.hpp"

namespace specimen {

namespace {

/// The types that only OMG's dialect can name. A collection type without its element type holds anything.
std::optional<Type> libraryType(std::string_view name) {
  Type any = Type::of(TypeKind::Any);
  if (name == "OclInvalid") return Type::ofInvalid();
  if (name == "OclElement" || name == "OclAny") return any;
  if (name == "OclType") return Type::ofTypeName(any);
  const CollectionKind kind = collectionKindNamed(name);
  return name == nameOf(kind) ? std::optional(Type::of(kind, any)) : std::nullopt;
}

}  // namespace

CollectionKind collectionKindNamed(std::string_view name) {
  for (const CollectionKind kind :
       {CollectionKind::Set, CollectionKind::Bag, CollectionKind::Sequence, CollectionKind::OrderedSet}) {
    if (name == nameOf(kind)) return kind;
  }
  return CollectionKind::Collection;
}

Type checkType(const Scope& scope, const Syntax& type) {
  if (type[0].is(SyntaxKind::Declaration)) {
    Type tuple = Type::of(TypeKind::Tuple);
    for (Parameter& part : checkParameters(scope, type)) {
      tuple.names.push_back(std::move(part.name));
      tuple.parts.push_back(std::move(part.type));
    }
    return tuple;
  }
  if (type.last().is(SyntaxKind::Type)) return Type::of(collectionKindNamed(type[0].text()), checkType(scope, type[1]));
  if (auto named = typeNamed(scope, type)) return std::move(*named);
  scope.failUnknown("type", type, scope.names.typeNames());
}

std::optional<Type> typeNamed(const Scope& scope, const Syntax& path) {
  std::string name = scope.names.meant(path);
  // Eclipse keeps the predefined types in a package of that name.
  constexpr std::string_view library = "ocl::";
  if (scope.isOmg() && name.starts_with(library) && scope.names.type(name) == nullptr) name.erase(0, library.size());
  if (const Type* named = scope.names.predefinedOrDeclaredType(name)) return asInOcl(scope.model, *named);
  if (!scope.isOmg()) {
    const std::optional<AssociationId> association = scope.names.association(name);
    return association ? std::optional(linkType(scope.model, *association)) : std::nullopt;
  }
  return libraryType(name);
}

Type asInOcl(const Model& model, const Type& type) {
  if (!isFromEclipseOcl(model, type, "Library")) return type;
  return libraryType(model.metamodel->classes[type.classId()].name).value_or(type);
}

bool isFromEclipseOcl(const Model& model, const Type& type, std::string_view package) {
  if (!model.metamodel || !type.is(TypeKind::Class)) return false;
  const std::string& uri = model.metamodel->packages[model.metamodel->classes[type.classId()].package].uri;
  return uri.starts_with("http://www.eclipse.org/ocl/") && uri.ends_with(package);
}

bool isPlainName(const Syntax& expression) {
  return expression.is(SyntaxKind::Path) ? !expression.has(SyntaxKind::Arguments)
                                         : expression.is(SyntaxKind::Feature) && expression.children.size() == 1;
}

Syntax qualifierOf(const Syntax& path) {
  Syntax qualifier{.kind = SyntaxKind::Path, .span = path.span};
  for (const Syntax* name : path.all(SyntaxKind::Name)) qualifier.children.push_back(*name);
  qualifier.children.pop_back();
  qualifier.span.end = qualifier.last().span.end;
  return qualifier;
}

ClassId checkClass(const Scope& scope, const Syntax& name) {
  const std::string written = scope.names.meant(name);
  const Type* type = scope.names.type(written);
  if (type != nullptr && type->is(TypeKind::Class)) return type->classId();
  if (scope.names.predefinedOrDeclaredType(written) != nullptr || scope.names.association(written)) {
    scope.errors.fail(name.span, fmt::format("'{}' is not a class", name.text()));
  }
  scope.failUnknown("class", name, scope.names.typeNames());
}

std::vector<Parameter> checkParameters(const Scope& scope, const Syntax& list) {
  checkDistinctNames(scope, list);
  std::vector<Parameter> parameters;
  for (const Syntax& declaration : list.children) {
    attempt([&] { parameters.push_back({declaration[0].string(), checkType(scope, declaration[1])}); });
  }
  if (parameters.size() < list.children.size()) throw Abandoned{};
  return parameters;
}

Binding declareVariable(Scope& scope, const Syntax& declaration, const Type& values) {
  const Syntax* declared = declaration.find(SyntaxKind::Type);
  Type type = declared != nullptr ? checkType(scope, *declared) : values;
  if (mayNarrow(scope, values, type)) {
    Binding variable = scope.variables.declare(declaration.name().string(), values);
    scope.variables.narrow(variable.slot, std::move(type));
    return variable;
  }
  if (!conforms(scope.model, values, type)) {
    scope.errors.fail(declaration.span,
                      fmt::format("'{}' ranges over {}, so it cannot be of type {}", declaration.name().text(),
                                  scope.describe(values), scope.describe(type)));
  }
  return scope.variables.declare(declaration.name().string(), std::move(type));
}

void checkDistinctNames(const Scope& scope, const Syntax& list) {
  std::set<std::string_view> seen;
  for (const Syntax& declaration : list.children) {
    const Syntax& name = declaration.name();
    if (!seen.insert(name.text()).second)
      scope.errors.fail(name.span, fmt::format("'{}' is declared twice", name.text()));
  }
}

}  // namespace specimen
