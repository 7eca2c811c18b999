#include "formats/ocl/lowering/type_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/vectors.hpp"
#include "formats/ocl/check_feature.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/lowering.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

Expr typeLiteral(const Lowering& make, const Type& type) {
  Expr name = make.text(toString(make.model(), type));
  name.type = Type::ofTypeName(type);
  return name;
}

/// The classes, enumerations and primitive types that conform to `bound`, but for that itself.
std::vector<Type> typesBelow(const Model& model, const Type& bound) {
  std::vector<Type> types;
  for (const ClassId cls : model.classes.ids()) types.push_back(Type::of(cls));
  for (const EnumId id : model.enums.ids()) types.push_back(Type::of(id));
  for (const TypeKind kind : {TypeKind::Boolean, TypeKind::Integer, TypeKind::Real, TypeKind::String})
    types.push_back(Type::of(kind));
  return filtered(types, [&](const Type& type) { return type != bound && conforms(model, type, bound); });
}

/// The same with `bound`.
std::vector<Type> typesWithin(const Model& model, const Type& bound) {
  std::vector<Type> types = typesBelow(model, bound);
  types.push_back(bound);
  return types;
}

Expr checkComputedType(Scope& scope, const Syntax& syntax) {
  Expr computed = checkValueOrType(scope, syntax, true);
  if (computed.type.named) return computed;
  scope.errors.fail(computed.span, "expected a type, not a value of " + scope.describe(computed.type));
}

/// Whether the value passes the test for the type whose name the variable `type` holds.
Expr passesFor(const Lowering& make, TypeOpKind test, const Binding& value, const Binding& type) {
  std::vector<Expr> ways = mapped(typesWithin(make.model(), *type.type.named), [&](const Type& each) {
    return make.call("and", make.call("=", make.read(type), typeLiteral(make, each)),
                     make.typeOp(test, each, make.read(value)));
  });
  // A value that cannot be tested fails whatever the type is.
  return make.choose(make.typeOp(TypeOpKind::IsKindOf, value.type, make.read(value)), make.anyOf(ways), make.invalid());
}

/// The elements of `source` that pass the test.
Expr selectFor(Scope& scope, const Lowering& make, TypeOpKind test, Expr source, const Binding& type) {
  const Type& bound = *type.type.named;
  Type narrowed = Type::of(source.type.collection, bound);
  Expr candidates = makeExpr(node::TypeOp{TypeOpKind::SelectByKind, bound}, std::move(narrowed), make.nowhere(),
                             operandsOf(std::move(source)));
  const Binding element = scope.variables.declare("", bound);
  return make.filter(LoopKind::Select, std::move(candidates), element, passesFor(make, test, element, type));
}

/// Classes of one name in several packages go by their qualified names, which `name` does not give.
Expr simpleNameOf(Scope& scope, Expr type, Span span) {
  const Lowering make(scope, span);
  const std::vector<Type> qualified = without(typesWithin(scope.model, *type.type.named), [&](const Type& each) {
    return each.is(TypeKind::Collection) || scope.describe(each).find("::") == std::string::npos;
  });
  type.type = Type::of(TypeKind::String);
  if (qualified.empty()) {
    type.span = span;
    return type;
  }
  const InnerScope inner(scope.variables);
  Binding full = scope.variables.declare("", type.type);
  Expr name = make.read(full);
  for (const Type& each : qualified) {
    name = make.choose(make.call("=", make.read(full), typeLiteral(make, each)),
                       make.text(std::string(unqualified(scope.describe(each)))), std::move(name));
  }
  return letExpr(std::move(full), std::move(type), std::move(name), span);
}

Expr instancesOfType(Scope& scope, Expr type, const Feature& feature) {
  checkArguments(scope, feature.name, {}, checkEach(scope, feature.arguments()));
  const Type bound = *type.type.named;
  if (!scope.isObject(bound)) {
    scope.errors.fail(
        feature.name.span,
        fmt::format("this may be any type of {}, and only a class has instances to list", scope.describe(bound)));
  }
  const Lowering make(scope, feature.span);
  const InnerScope inner(scope.variables);
  Binding name = scope.variables.declare("", type.type);
  Expr all = makeExpr(node::AllInstances{bound.classId()}, Type::of(CollectionKind::Set, bound), make.nowhere());
  Expr selected = selectFor(scope, make, TypeOpKind::IsKindOf, std::move(all), name);
  Expr body = make.choose(make.call("oclIsUndefined", make.read(name)), make.invalid(), std::move(selected));
  return letExpr(std::move(name), std::move(type), std::move(body), feature.span);
}

Expr conformance(Scope& scope, Expr type, const Feature& feature) {
  const Lowering make(scope, feature.span);
  const InnerScope inner(scope.variables);
  Binding own = scope.variables.declare("", type.type);
  Expr argument = checkComputedType(scope, feature.arguments().front());
  Binding other = scope.variables.declare("", argument.type);
  const std::vector<Type> generals = typesWithin(scope.model, *other.type.named);
  std::vector<Expr> ways;
  for (const Type& special : typesWithin(scope.model, *own.type.named)) {
    std::vector<Value> names;
    for (const Type& general : generals) {
      if (conforms(scope.model, special, general)) names.push_back(Value::string(scope.describe(general)));
    }
    Expr supertypes = makeExpr(node::Literal{Value::collection(CollectionKind::Set, std::move(names))},
                               Type::of(CollectionKind::Set, Type::of(TypeKind::String)), make.nowhere());
    ways.push_back(make.call("and", make.call("=", make.read(own), typeLiteral(make, special)),
                             make.call("includes", std::move(supertypes), make.read(other))));
  }
  Expr result =
      make.choose(make.call("=", make.read(own), typeLiteral(make, Type{})), make.truth(true), make.anyOf(ways));
  return letExpr(std::move(own), std::move(type),
                 letExpr(std::move(other), std::move(argument), std::move(result), make.nowhere()), feature.span);
}

Expr knownOnlyToEclipse(std::string_view operation, std::vector<Expr> operands, Span span) {
  std::string cause =
      fmt::format("'{}' asks about the types of Eclipse's own OCL library, which are in no object model", operation);
  return makeExpr(node::Unknown{std::move(cause)}, Type::of(TypeKind::Boolean), span, std::move(operands));
}

}  // namespace

std::optional<Expr> comparisonWithMetaobject(const Model& model, const Expr& call) {
  const auto isMetaobject = [&](const Expr& side) { return isFromEclipseOcl(model, side.type, "Pivot"); };
  const bool applies = (call.is(Op::Equal) || call.is(Op::NotEqual)) &&
                       std::ranges::any_of(call.operands, isMetaobject) &&
                       std::ranges::any_of(call.operands, [](const Expr& side) { return side.type.named != nullptr; });
  return applies ? std::optional(knownOnlyToEclipse(call.is(Op::Equal) ? "=" : "<>", call.operands, call.span))
                 : std::nullopt;
}

Expr checkValueOrType(Scope& scope, const Syntax& syntax, bool prefersType) {
  if (!scope.isOmg() || !isPlainName(syntax)) return checkExpr(scope, syntax);
  const std::optional<Type> type = typeNamed(scope, syntax);
  const bool isHidden =
      syntax.is(SyntaxKind::Feature) &&
      (prefersType ? scope.variables.find(syntax[0].text()) != nullptr : namesValue(scope, syntax[0]));
  if (!type || isHidden) return checkExpr(scope, syntax);
  Expr literal = typeLiteral(Lowering(scope, syntax.span), *type);
  literal.span = syntax.span;
  return literal;
}

bool isTypeLiteral(const Expr& expr) {
  return expr.type.named && expr.as<node::Literal>() != nullptr;
}

Expr typeOfValue(Scope& scope, Expr value, Span span) {
  const Lowering make(scope, span);
  const InnerScope inner(scope.variables);
  Binding variable = scope.variables.declare("", value.type);
  Expr name = typeLiteral(make, variable.type);
  for (const Type& type : typesBelow(scope.model, variable.type)) {
    if (type.is(TypeKind::Class) && !scope.model.classes[type.classId()].hasObjects()) continue;
    name = make.choose(make.typeOp(TypeOpKind::IsTypeOf, type, make.read(variable)), typeLiteral(make, type),
                       std::move(name));
  }
  name = make.choose(make.call("=", make.read(variable), make.null()), typeLiteral(make, Type{}), std::move(name));
  return letExpr(std::move(variable), std::move(value), std::move(name), span);
}

std::optional<Expr> checkFeatureOfType(Scope& scope, Expr& type, const Feature& feature) {
  if (feature.is("conformsTo") && isFromEclipseOcl(scope.model, type.type, "Pivot")) {
    std::vector<Expr> operands = checkEach(scope, feature.arguments());
    operands.insert(operands.begin(), std::move(type));
    return knownOnlyToEclipse(feature.name.text(), std::move(operands), feature.span);
  }
  if (!type.type.named) return std::nullopt;
  if (feature.is("allInstances")) return instancesOfType(scope, std::move(type), feature);
  if (feature.is("conformsTo") && feature.arguments().size() == 1) return conformance(scope, std::move(type), feature);
  if (feature.is("name") && !feature.isCall()) return simpleNameOf(scope, std::move(type), feature.span);
  return std::nullopt;
}

Expr checkComputedTypeOp(Scope& scope, TypeOpKind kind, Expr receiver, const Syntax& argument, Span span) {
  const Lowering make(scope, span);
  const InnerScope inner(scope.variables);
  Binding value = scope.variables.declare("", receiver.type);
  Expr computed = checkComputedType(scope, argument);
  Binding type = scope.variables.declare("", computed.type);
  const bool isExact = kind == TypeOpKind::IsTypeOf || kind == TypeOpKind::SelectByType;
  const TypeOpKind test = isExact ? TypeOpKind::IsTypeOf : TypeOpKind::IsKindOf;
  const bool selects = kind == TypeOpKind::SelectByKind || kind == TypeOpKind::SelectByType;
  Expr result = selects ? selectFor(scope, make, test, make.read(value), type) : passesFor(make, test, value, type);
  if (kind == TypeOpKind::AsType) {
    Expr fits = make.call("or", make.call("=", make.read(value), make.null()), std::move(result));
    result = make.choose(std::move(fits), make.typeOp(kind, *type.type.named, make.read(value)), make.invalid());
  }
  result = make.choose(make.call("oclIsUndefined", make.read(type)), make.invalid(), std::move(result));
  return letExpr(std::move(value), std::move(receiver),
                 letExpr(std::move(type), std::move(computed), std::move(result), make.nowhere()), span);
}

}  // namespace specimen
