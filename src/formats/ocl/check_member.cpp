#include "formats/ocl/check_member.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_feature.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/coerce.hpp"
#include "formats/ocl/lowering/type_values.hpp"

namespace specimen {
namespace {

constexpr std::array<std::pair<std::string_view, TypeOpKind>, 5> typeOperations{{
    {"oclIsKindOf", TypeOpKind::IsKindOf},
    {"oclIsTypeOf", TypeOpKind::IsTypeOf},
    {"oclAsType", TypeOpKind::AsType},
    {"selectByKind", TypeOpKind::SelectByKind},
    {"selectByType", TypeOpKind::SelectByType},
}};

std::optional<TypeOpKind> typeOpKindOf(const Feature& feature) {
  for (const auto& [name, kind] : typeOperations) {
    if (feature.is(name)) return kind;
  }
  return std::nullopt;
}

Expr unary(Expr::Node node, Type type, const Feature& feature, Expr operand) {
  return makeExpr(std::move(node), std::move(type), feature.span, operandsOf(std::move(operand)));
}

/// Before there was `_'name'`, Eclipse OCL escaped a reserved word as `_name`.
std::string_view propertyName(const Scope& scope, ClassId cls, const Feature& feature) {
  const std::string_view name = feature.name.text();
  const bool isEscaped = scope.model.metamodel && name.starts_with('_') && !scope.names.attribute(cls, name) &&
                         !scope.names.role(cls, name);
  return isEscaped ? name.substr(1) : name;
}

Expr checkProperty(Scope& scope, Expr receiver, const Feature& feature) {
  const ClassId cls = receiver.type.classId();
  const std::string_view name = propertyName(scope, cls, feature);
  if (feature.keys.empty()) {
    if (const auto id = scope.names.attribute(cls, name)) {
      const Attribute& attribute = scope.model.attributes[*id];
      Expr::Node node = scope.isObject(receiver.type) ? Expr::Node(node::Attribute{*id}) : node::Part{attribute.name};
      return unary(std::move(node), attribute.type, feature, std::move(receiver));
    }
    if (const auto end = scope.names.linkEnd(cls, name)) {
      return linkEndExpr(scope.model, std::move(receiver), *end, feature.span);
    }
  }
  return checkNavigation(scope, std::move(receiver), *scope.names.role(cls, name), feature);
}

Type typeOpResult(const Scope& scope, TypeOpKind kind, const Type& source, const Type& target, const Feature& feature) {
  if (kind == TypeOpKind::IsKindOf || kind == TypeOpKind::IsTypeOf) return Type::of(TypeKind::Boolean);
  if (kind == TypeOpKind::AsType) {
    if (scope.isOmg() || canBeBoth(scope.model, source, target)) return target;
    scope.errors.fail(feature.arguments().front().span,
                      fmt::format("no {} is of type {}", scope.describe(source), scope.describe(target)));
  }
  if (source.is(TypeKind::Collection)) return Type::of(source.collection, target);
  scope.errors.fail(feature.name.span, fmt::format("write '->', not '.', before '{}'", feature.name.text()));
}

node::InState checkState(const Scope& scope, ClassId cls, const Feature& feature) {
  if (feature.arguments().size() != 1) scope.errors.fail(feature.span, "expected the name of a state in parentheses");
  std::vector<std::string> states;
  for (const ClassId ancestor : scope.model.classes[cls].ancestors) {
    for (const StateMachine& machine : scope.model.classes[ancestor].stateMachines) {
      for (const StateMachine::State& state : machine.states) states.push_back(state.name);
    }
  }
  const Syntax& name = feature.arguments().front();
  if (std::ranges::count(states, name.text()) == 0) {
    scope.failUnknown("state", name, states, " for " + scope.model.classes[cls].name);
  }
  return {name.string()};
}

Expr checkObjectTest(const Scope& scope, Expr receiver, const Feature& feature) {
  if (!scope.isObject(receiver.type)) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' applies to an object, not to {}", feature.name.text(),
                                                     scope.describe(receiver.type)));
  }
  const Type boolean = Type::of(TypeKind::Boolean);
  if (!feature.is("oclIsNew")) {
    node::InState test = checkState(scope, receiver.type.classId(), feature);
    return inStateOf(feature, unary(std::move(test), boolean, feature, std::move(receiver)));
  }
  if (!scope.isPostcondition) scope.errors.fail(feature.name.span, "'oclIsNew' is allowed only in a postcondition");
  if (!feature.arguments().empty()) scope.errors.fail(feature.parentheses->span, "'oclIsNew' takes no arguments");
  return unary(node::IsNew{}, boolean, feature, std::move(receiver));
}

/// The expression that stands for the type in `oclIsKindOf` or the like, if none is named.
std::optional<Syntax> computedType(const Scope& scope, const Syntax& argument) {
  if (!argument.is(SyntaxKind::Type)) return argument;
  const bool isValue = scope.isOmg() && argument.children.size() == 1 && argument[0].is(SyntaxKind::Name) &&
                       !typeNamed(scope, argument) && namesValue(scope, argument[0]);
  if (!isValue) return std::nullopt;
  return Syntax{.kind = SyntaxKind::Feature, .span = argument.span, .children = argument.children};
}

}  // namespace

bool hasMember(const Scope& scope, const Type& type, const Feature& feature) {
  const std::string_view name = feature.name.text();
  if (type.is(TypeKind::Tuple)) {
    return feature.arguments().empty() && feature.keys.empty() && std::ranges::count(type.names, name) > 0;
  }
  if (!type.is(TypeKind::Class)) return false;
  const ClassId cls = type.classId();
  if (feature.isCall()) return feature.keys.empty() && scope.names.operation(cls, name);
  const std::string_view property = propertyName(scope, cls, feature);
  if (feature.keys.empty() && (scope.names.attribute(cls, property) || scope.names.linkEnd(cls, property))) return true;
  return scope.names.role(cls, property).has_value();
}

Expr checkMember(Scope& scope, Expr receiver, const Feature& feature) {
  if (receiver.type.is(TypeKind::Tuple)) {
    const std::vector<std::string>& names = receiver.type.names;
    Type type = receiver.type.parts[std::ranges::find(names, feature.name.text()) - names.begin()];
    return unary(node::Part{feature.name.string()}, std::move(type), feature, std::move(receiver));
  }
  if (!feature.isCall()) return inStateOf(feature, checkProperty(scope, std::move(receiver), feature));
  std::vector<Expr> operands = checkEach(scope, feature.arguments());
  operands.insert(operands.begin(), std::move(receiver));
  return checkQueryCall(scope, std::move(operands), feature);
}

OperationId overloadFor(const Scope& scope, std::span<const OperationId> overloads, std::span<const Expr> arguments) {
  for (const bool coerces : {false, true}) {
    const auto fits = [&](const Expr& argument, const Parameter& parameter) {
      const Expr sample{.type = argument.type};
      return conforms(scope.model, coerces ? coerced(scope, sample, parameter.type).type : argument.type,
                      parameter.type);
    };
    for (const OperationId id : overloads) {
      if (std::ranges::equal(arguments, scope.model.operations[id].parameters, fits)) return id;
    }
  }
  return overloads.front();
}

Expr checkQueryCall(const Scope& scope, std::vector<Expr> operands, const Feature& feature) {
  const ClassId cls = operands.front().type.classId();
  const std::string_view name = feature.name.text();
  const OperationId id = scope.model.metamodel
                             ? overloadFor(scope, scope.names.overloads(cls, name), std::span(operands).subspan(1))
                             : *scope.names.operation(cls, name);
  return inStateOf(feature, callExpr(scope, id, std::move(operands), feature));
}

Expr callExpr(const Scope& scope, OperationId id, std::vector<Expr> operands, const Feature& feature) {
  const Operation& operation = scope.model.operations[id];
  // In Ecore, Java code may be its body.
  if (!operation.query && !(scope.model.metamodel && operation.result)) {
    scope.errors.fail(
        feature.name.span,
        fmt::format("'{}::{}' {}, so an expression cannot call it", scope.model.classes[operation.owner].name,
                    operation.name, operation.body ? "may change the state" : "has no body"),
        "a query is defined with '=', as in total() : Integer = a + b");
  }
  for (std::size_t i = 1; i < operands.size() && i <= operation.parameters.size(); ++i)
    operands[i] = coerced(scope, std::move(operands[i]), operation.parameters[i - 1].type);
  checkArguments(scope, feature.name, operation.parameters, std::span(operands).subspan(1));
  return makeExpr(node::Call{id}, *operation.result, feature.span, std::move(operands));
}

bool isTypeOperation(const Feature& feature) {
  return feature.is("oclIsNew") ||
         (feature.isCall() && (typeOpKindOf(feature) || feature.is("oclInState") || feature.is("oclIsInState")));
}

std::vector<std::string> typeOperationNames() {
  std::vector<std::string> names{"oclIsNew", "oclIsInState"};
  for (const auto& operation : typeOperations) names.emplace_back(operation.first);
  return names;
}

Expr checkTypeOperation(Scope& scope, Expr receiver, const Feature& feature) {
  const std::optional<TypeOpKind> kind = typeOpKindOf(feature);
  if (!kind) return checkObjectTest(scope, std::move(receiver), feature);
  if (feature.arguments().size() != 1 || (!scope.isOmg() && !feature.parentheses->has(SyntaxKind::Type)))
    scope.errors.fail(feature.parentheses->span, "expected a type");
  if (const std::optional<Syntax> computed = computedType(scope, feature.arguments().front())) {
    typeOpResult(scope, *kind, receiver.type, receiver.type, feature);
    return checkComputedTypeOp(scope, *kind, std::move(receiver), *computed, feature.span);
  }
  Type target = checkType(scope, feature.arguments().front());
  Type result = typeOpResult(scope, *kind, receiver.type, target, feature);
  // `*` is no Integer or Real, and rounding fails on it alone.
  if (scope.isOmg() && kind == TypeOpKind::AsType && receiver.type.is(TypeKind::UnlimitedNatural) &&
      (target.is(TypeKind::Integer) || target.is(TypeKind::Real)))
    return unary(node::Builtin{Op::Floor}, std::move(result), feature, std::move(receiver));
  Expr operation = unary(node::TypeOp{*kind, std::move(target)}, std::move(result), feature, std::move(receiver));
  if (kind != TypeOpKind::AsType) warnIfDecided(scope, operation);
  return operation;
}

Expr inStateOf(const Feature& feature, Expr expr) {
  if (feature.atPre == nullptr || expr.as<node::Part>() != nullptr) return expr;
  if (expr.as<node::TypeOp>() != nullptr) {
    // The filter around a navigation reads no state.
    expr.operands.front() = inStateOf(feature, std::move(expr.operands.front()));
    return expr;
  }
  Type type = expr.type;
  return unary(node::AtPre{}, std::move(type), feature, std::move(expr));
}

}  // namespace specimen
