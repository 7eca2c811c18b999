#pragma once

#include "formats/ocl/scope.hpp"

namespace specimen {

/// The body of a query or a derivation. On Ecore it may have the form of UML's body conditions, `result = e`, which
/// means `e`.
Expr checkBodyExpr(Scope& scope, const Syntax& body, const Type& type, std::string_view subject);

}  // namespace specimen
