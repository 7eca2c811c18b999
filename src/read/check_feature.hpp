#pragma once

#include "read/scope.hpp"

namespace specimen {

/// A Feature node alone: a variable, an object, a constructor, or a feature of an implicit source.
Expr checkBareFeature(Scope& scope, const Syntax& syntax);

/// A Dot or Arrow node.
Expr checkFeatureOfSource(Scope& scope, const Syntax& syntax);

/// A Path with Arguments: `Class::allInstances()`.
Expr checkQualifiedCall(Scope& scope, const Syntax& path);

}  // namespace specimen
