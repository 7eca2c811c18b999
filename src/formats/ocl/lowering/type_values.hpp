#pragma once

#include <optional>

#include "formats/ocl/feature.hpp"
#include "formats/ocl/scope.hpp"

/// Types as values, in OMG's dialect. The value of a type is its name, a String whose `Type::named` is set.
namespace specimen {

/// An expression in a place where a type may stand too. A variable or a feature of that name comes first, unless
/// `prefersType`.
Expr checkValueOrType(Scope& scope, const Syntax& syntax, bool prefersType = false);

/// Whether the name of a type is written here.
bool isTypeLiteral(const Expr& expr);

/// `value.oclType()`
Expr typeOfValue(Scope& scope, Expr value, Span span);

/// In Eclipse's metamodel of OCL, a type is an object too, so a comparison of the two is unknown. Nothing for any
/// other.
std::optional<Expr> comparisonWithMetaobject(const Model& model, const Expr& call);

/// `name`, `allInstances()` and `conformsTo` of a type. Nothing for any other feature.
std::optional<Expr> checkFeatureOfType(Scope& scope, Expr& type, const Feature& feature);

/// `oclIsKindOf` and its like, with an expression for the type.
Expr checkComputedTypeOp(Scope& scope, TypeOpKind kind, Expr receiver, const Syntax& argument, Span span);

}  // namespace specimen
