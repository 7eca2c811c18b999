#pragma once

#include <vector>

#include "model/ocl/expr.hpp"

/// Questions about the top of an expression, for code that looks for patterns or rewrites them.
namespace specimen {

bool isLiteral(const Expr& expr, const Value& value);
/// `forAll`, `exists` or `one`.
bool isQuantifier(const Expr& expr);
/// The variables that a `let`, a loop or an `iterate` declares for its last operand.
std::vector<Binding*> bindingsOf(Expr::Node& binder);

}  // namespace specimen
