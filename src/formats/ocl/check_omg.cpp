#include "formats/ocl/check_omg.hpp"

#include "formats/ocl/lowering/lowering.hpp"

namespace specimen {
namespace {

/// Of two collections, or of one and null.
std::optional<Expr> combination(const Lowering& make, std::string_view name, Expr& left, Expr& right) {
  using enum CollectionKind;
  const CollectionKind own = left.type.collection == Collection ? Bag : left.type.collection;
  const CollectionKind other = right.type.is(TypeKind::Void) ? own : right.type.collection;
  const auto combined = [&](std::string_view operation, CollectionKind leftKind, CollectionKind rightKind) {
    return make.call(operation, make.as(leftKind, std::move(left)), make.as(rightKind, std::move(right)));
  };
  const auto unordered = [](CollectionKind kind) { return isUnique(kind) ? Set : Bag; };
  if (name == "union" && own == Sequence && other == Sequence) return combined(name, own, own);
  if (name == "union" || name == "intersection") return combined(name, unordered(own), unordered(other));
  if (name == "symmetricDifference" && isUnique(own) && isUnique(other)) return combined(name, Set, Set);
  if (name == "includingAll" || (name == "appendAll" && own == Sequence)) return combined("union", own, own);
  if (!isOrdered(own) || (name != "prependAll" && name != "appendAll")) return std::nullopt;
  if (name == "prependAll") return make.call("union", make.as(own, std::move(right)), std::move(left));
  // The elements that an OrderedSet has already move to the end.
  return make.call("reverse", make.call("union", make.call("reverse", make.as(own, std::move(right))),
                                        make.call("reverse", std::move(left))));
}

}  // namespace

std::vector<std::string> loweredNames() {
  return {"includingAll", "appendAll", "prependAll"};
}

std::optional<Expr> adaptedCall(const Scope& scope, std::string_view name, Span span, std::vector<Expr>& operands) {
  const Lowering make(scope, span);
  const Type& last = operands.back().type;
  std::optional<Expr> call;
  if (operands.size() == 2 && operands[0].type.is(TypeKind::Collection) &&
      (last.is(TypeKind::Collection) || last.is(TypeKind::Void))) {
    call = combination(make, name, operands[0], operands[1]);
  } else if (name == "tokenize" && operands.size() < 3) {
    std::vector<Expr> completed = operands;
    if (completed.size() == 1) completed.push_back(make.text(" \t\n\r\f"));
    completed.push_back(make.truth(false));
    call = libraryCall(scope, name, span, completed);
  }
  if (call) call->span = span;
  return call;
}

Expr checkSafely(Scope& scope, Expr source, Span span, const std::function<Expr(Expr)>& step) {
  const Lowering make(scope, span);
  const InnerScope inner(scope.variables);
  Binding variable = scope.variables.declare("", source.type);
  Expr receiver = make.read(variable);
  if (source.type.is(TypeKind::Collection)) receiver = make.call("excluding", std::move(receiver), make.null());
  Expr body = make.choose(make.call("=", make.read(variable), make.null()), make.null(), step(std::move(receiver)));
  return letExpr(std::move(variable), std::move(source), std::move(body), span);
}

bool endsIn(const Syntax& expression, std::string_view name) {
  if (expression.is(SyntaxKind::Parenthesized)) return endsIn(expression[0], name);
  if (expression.is(SyntaxKind::Dot) || expression.is(SyntaxKind::Arrow)) return endsIn(expression[1], name);
  return expression.is(SyntaxKind::Feature) && expression[0].text() == name;
}

}  // namespace specimen
