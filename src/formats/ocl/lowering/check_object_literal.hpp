#pragma once

#include "formats/ocl/scope.hpp"

namespace specimen {

/// `Class{feature = value, ...}`
Expr checkObjectLiteral(Scope& scope, const Syntax& syntax);

}  // namespace specimen
