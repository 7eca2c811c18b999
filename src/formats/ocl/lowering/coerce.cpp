#include "formats/ocl/lowering/coerce.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ocl/lowering/lowering.hpp"

namespace specimen {
namespace {

/// Eclipse's editor writes the tuple of a constraint within a `let` and an `if`.
Expr withStatus(const Model& model, Expr value) {
  const Type boolean = Type::of(TypeKind::Boolean);
  if (value.as<node::If>() != nullptr || value.as<node::Let>() != nullptr) {
    const std::span<Expr> results = std::span(value.operands).subspan(1);
    for (Expr& result : results) result = withStatus(model, std::move(result));
    if (std::ranges::all_of(results, [&](const Expr& result) { return conforms(model, result.type, boolean); }))
      value.type = boolean;
    return value;
  }
  const auto status = std::ranges::find(value.type.names, "status");
  if (status == value.type.names.end() || value.type.parts[status - value.type.names.begin()] != boolean) return value;
  const Span span = value.span;
  return makeExpr(node::Part{"status"}, boolean, span, operandsOf(std::move(value)));
}

bool mayBeEqual(const Model& model, const Type& left, const Type& right) {
  if (left.is(TypeKind::Collection) && right.is(TypeKind::Collection)) {
    return left.collection == right.collection || left.collection == CollectionKind::Collection ||
           right.collection == CollectionKind::Collection;
  }
  return (left.is(TypeKind::Tuple) && right.is(TypeKind::Tuple)) || canBeBoth(model, left, right);
}

}  // namespace

bool mayNarrow(const Scope& scope, const Type& values, const Type& declared) {
  if (values.is(TypeKind::Collection) && declared.is(TypeKind::Collection)) {
    return (declared.collection == values.collection || declared.collection == CollectionKind::Collection) &&
           mayNarrow(scope, values.element(), declared.element());
  }
  return scope.model.metamodel && (values.is(TypeKind::Class) || values.is(TypeKind::Any)) &&
         !conforms(scope.model, values, declared) && canBeBoth(scope.model, values, declared);
}

Expr coerced(const Scope& scope, Expr value, const Type& type) {
  if (!scope.isOmg() || conforms(scope.model, value.type, type)) return value;
  if (isImplicitCast(value)) value = withoutImplicitCast(std::move(value));
  if (scope.model.metamodel && type.is(TypeKind::Boolean)) value = withStatus(scope.model, std::move(value));
  const bool converts = type.is(TypeKind::Collection) && type.collection != CollectionKind::Collection &&
                        value.type.is(TypeKind::Collection) &&
                        (conforms(scope.model, value.type.element(), type.element()) ||
                         mayNarrow(scope, value.type.element(), type.element()));
  if (converts) {
    const Span span = value.span;
    value = Lowering(scope, span).as(type.collection, std::move(value));
    value.span = span;
  }
  return mayNarrow(scope, value.type, type) ? implicitCast(std::move(value), type) : value;
}

bool areRelated(const Model& model, const Type& left, const Type& right) {
  return conforms(model, left, right) || conforms(model, right, left);
}

void narrowParameters(Scope& scope, std::span<const Parameter> written) {
  for (Slot slot = 1; slot <= written.size(); ++slot) {
    const Type& declared = scope.variables.all()[slot].type;
    const Type& type = written[slot - 1].type;
    const bool isNumber = conforms(scope.model, innermost(declared), Type::of(TypeKind::Real));
    if (!isNumber && !conforms(scope.model, declared, type) && conforms(scope.model, type, declared))
      scope.variables.narrow(slot, type);
  }
}

Expr implicitCast(Expr value, const Type& type) {
  const Span span = value.span;
  return makeExpr(node::TypeOp{TypeOpKind::AsType, type}, type, span, operandsOf(std::move(value)));
}

bool isImplicitCast(const Expr& expr) {
  const auto* cast = expr.as<node::TypeOp>();
  if (cast == nullptr || cast->kind != TypeOpKind::AsType) return false;
  const Expr& value = expr.operands.front();
  return value.span.begin == expr.span.begin && value.span.end == expr.span.end && value.type != expr.type;
}

Expr withoutImplicitCast(Expr expr) {
  return std::move(isImplicitCast(expr) ? expr.operands.front() : expr);
}

void warnIfDecided(const Scope& scope, const Expr& test) {
  const auto describe = [&](const Type& type) { return type.named ? "a type" : scope.describe(type); };
  const Type& first = test.operands.front().type;
  if (const auto* op = test.as<node::TypeOp>()) {
    const Type& tested = test.type.is(TypeKind::Collection) ? first.element() : first;
    if (mayBeEqual(scope.model, tested, op->target)) return;
    return scope.errors.warn(test.span, fmt::format("no {} is of type {}", describe(tested), describe(op->target)));
  }
  const bool compares = test.is(Op::Equal) || test.is(Op::NotEqual);
  if (!compares && !test.is(Op::Includes) && !test.is(Op::Excludes) && !test.is(Op::Count)) return;
  const Type& left = compares ? first : first.element();
  const Type& right = test.operands.back().type;
  if (mayBeEqual(scope.model, left, right)) return;
  const Type& enumeration = left.is(TypeKind::Enum) ? left : right;
  const bool hasLiterals = enumeration.is(TypeKind::Enum) && !scope.model.enums[enumeration.enumId()].literals.empty();
  scope.errors.warn(
      test.span,
      fmt::format("this compares {} with {}, and such values are never equal", describe(left), describe(right)),
      hasLiterals ? fmt::format("a literal is written as in {}::{}", scope.describe(enumeration),
                                scope.model.enums[enumeration.enumId()].literals.front())
                  : "");
}

}  // namespace specimen
