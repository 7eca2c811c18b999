#pragma once

#include "formats/ocl/scope.hpp"

/// What the type checker does where a value's type is not the one that its place declares.
namespace specimen {

/// The value as OMG's dialect takes it for a place of that type, or else unchanged. A collection is converted to the
/// declared kind. On Ecore, a value that may be of a narrower declared type is cast to it, and a tuple stands for its
/// `status` where a Boolean is wanted.
Expr coerced(const Scope& scope, Expr value, const Type& type);

/// Whether a variable or a place of type `declared` may take such values on trust, as in Eclipse OCL.
bool mayNarrow(const Scope& scope, const Type& values, const Type& declared);

/// Whether one conforms to the other.
bool areRelated(const Model& model, const Type& left, const Type& right);

/// Within the frame of an operation, lets the parameters have the narrower classes that a contract gives them.
void narrowParameters(Scope& scope, std::span<const Parameter> written);

/// A cast that the text does not spell out.
Expr implicitCast(Expr value, const Type& type);
bool isImplicitCast(const Expr& expr);
/// For a use that does not need the narrower type, and so must not fail where the value lacks it.
Expr withoutImplicitCast(Expr expr);

/// Warns of a comparison, a test of membership or a test of a type that the types alone decide.
void warnIfDecided(const Scope& scope, const Expr& test);

}  // namespace specimen
