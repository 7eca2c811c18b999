#pragma once

#include "model/model.hpp"

/// Terms that are never evaluated: they show `deriveBounds` what contracts and actions ask of values.
namespace specimen {

/// The expression within a loop that binds its free variables to nothing in particular.
Expr withVariablesBound(Expr body);

}  // namespace specimen
