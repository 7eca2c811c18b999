#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/ocl/scope.hpp"

/// The OCL type checker. check_feature.cpp has what follows `.` and `->`, and check_expr.cpp the rest.
namespace specimen {

Expr checkExpr(Scope& scope, const Syntax& syntax);

/// An expression that must conform to `type`. `subject` says what it is there, such as "an invariant".
/// It is `coerced` first.
Expr checkExpr(Scope& scope, const Syntax& syntax, const Type& type, std::string_view subject);

inline Expr checkCondition(Scope& scope, const Syntax& syntax, std::string_view subject) {
  return checkExpr(scope, syntax, Type::of(TypeKind::Boolean), subject);
}

/// The body of a query or a derivation. On Ecore it may have the form of UML's body conditions, `result = e`, which
/// means `e`.
Expr checkBodyExpr(Scope& scope, const Syntax& body, const Type& type, std::string_view subject);

/// `Class{feature = value, ...}`
Expr checkObjectLiteral(Scope& scope, const Syntax& syntax);

/// Looks at every one, even after a fault. In OMG's dialect each may be a type.
std::vector<Expr> checkEach(Scope& scope, std::span<const Syntax> expressions);

/// The value of a Definition, `name : Type = value`, and the type of the name.
struct Defined {
  Expr value;
  Type type;
};
Defined checkDefinition(Scope& scope, const Syntax& definition);

/// The arguments, without a receiver, must fit the parameters of `callee`.
void checkArguments(const Scope& scope, const Syntax& callee, std::span<const Parameter> parameters,
                    std::span<const Expr> arguments);

Expr variableExpr(const Binding& variable, Span span);

/// The object of that name, if the scope has one.
std::optional<Expr> objectExpr(const Scope& scope, const Syntax& name);

/// Operands for makeExpr. A braced list would copy them.
template <class... Exprs>
std::vector<Expr> operandsOf(Exprs... exprs) {
  std::vector<Expr> operands;
  operands.reserve(sizeof...(exprs));
  (operands.push_back(std::move(exprs)), ...);
  return operands;
}

/// The standard operation of that name, if one takes these operands. Otherwise they are left as they are.
std::optional<Expr> standardCall(const Scope& scope, std::string_view name, Span span, std::vector<Expr>& operands);
/// The same, but only as the library's table has it.
std::optional<Expr> libraryCall(const Scope& scope, std::string_view name, Span span, std::vector<Expr>& operands);

}  // namespace specimen
