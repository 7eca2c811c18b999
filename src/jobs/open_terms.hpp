#pragma once

#include "model/model.hpp"

/// Terms that are never evaluated: they show `deriveBounds` what contracts and actions ask of values.
namespace specimen {

/// The expression within a loop that binds its free variables to nothing in particular.
Expr withVariablesBound(Expr body);

/// Whether the expression, or a definition that it uses, measures a String or looks into it.
bool examinesText(const Model& model, const Expr& expr);

}  // namespace specimen
