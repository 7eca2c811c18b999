#pragma once

#include "formats/ocl/scope.hpp"
#include "model/net.hpp"

/// What the names of a net's places and globals mean in expressions.
namespace specimen {

/// The net's one object, of which places and globals are features. The model must be a net's.
Expr theNet(const Scope& scope, Span span);

/// These fail as the `check` functions do.
soil::SetAttribute globalAssignment(const Scope& scope, const Syntax& name, Expr value);
PlaceId placeNamed(const Scope& scope, const Syntax& name);
void requireHolds(const Scope& scope, PlaceId place, ClassId tokenType, const Syntax& placeName);

Expr isInPlace(const Model& model, const Binding& token, const Net::Place& place);

}  // namespace specimen
