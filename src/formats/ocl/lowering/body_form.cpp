#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_feature.hpp"
#include "formats/ocl/check_type.hpp"

namespace specimen {
namespace {

bool isResultName(const Syntax& expression) {
  return expression.is(SyntaxKind::Feature) && isPlainName(expression) && expression[0].text() == "result";
}

/// Takes `result =` out wherever the expression's value comes from, and says whether it stood in all those places.
bool dropResult(Syntax& expression, const Scope& scope, bool mayHideFeature) {
  const auto within = [&](std::size_t child) { return dropResult(expression.children[child], scope, mayHideFeature); };
  if (expression.is(SyntaxKind::Parenthesized)) return within(0);
  if (expression.is(SyntaxKind::Let)) return expression[0].name().text() != "result" && within(1);
  if (expression.is(SyntaxKind::If)) return within(1) && within(2);
  if (!expression.is(SyntaxKind::Binary)) return false;
  for (const std::size_t side : {0, 2}) {
    if (expression[1].text() != "=" || !isResultName(expression[side])) continue;
    if (!(mayHideFeature && side == 0) && namesValue(scope, expression[side][0])) return false;
    expression = Syntax(std::move(expression.children[2 - side]));
    return true;
  }
  // Eclipse reads `result = a and b` as `result = (a and b)`.
  return expression[0].is(SyntaxKind::Binary) && within(0);
}

}  // namespace

Expr checkBodyExpr(Scope& scope, const Syntax& body, const Type& type, std::string_view subject) {
  if (!scope.model.metamodel || scope.variables.find("result") != nullptr) return checkExpr(scope, body, type, subject);
  // Eclipse cuts the words off the annotation of an operation, even where the class has a feature `result`.
  const bool isAnnotation = scope.origin != nullptr && scope.origin->host != nullptr;
  Syntax value = body;
  const bool isEquation = dropResult(value, scope, isAnnotation && scope.isQuery);
  return checkExpr(scope, isEquation ? value : body, type, subject);
}

}  // namespace specimen
