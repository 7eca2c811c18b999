#pragma once

#include "formats/ocl/scope.hpp"

namespace specimen {

/// A Feature node alone: a variable, an object, a constructor, or a feature of an implicit source.
Expr checkBareFeature(Scope& scope, const Syntax& syntax);

/// A Dot or Arrow node.
Expr checkFeatureOfSource(Scope& scope, const Syntax& syntax);

/// A Path that names a feature of a type, as `Class::allInstances()` does. Nothing for a literal or a type.
std::optional<Expr> checkQualifiedFeature(Scope& scope, const Syntax& path);

/// Whether a Name on its own means a variable, an object, or a property of an implicit source.
bool namesValue(const Scope& scope, const Syntax& name);

}  // namespace specimen
