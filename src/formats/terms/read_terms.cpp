#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/ocl/check_expr.hpp"
#include "formats/read.hpp"
#include "formats/syntax/syntax_error.hpp"

namespace specimen {
namespace {

/// An OclAny may be an object, too.
bool mayHoldObjects(const Model& model, const Expr& expr) {
  if (holdsObjects(model, expr.type)) return true;
  const bool joinsOperands = expr.as<node::CollectionLiteral>() != nullptr || expr.as<node::If>() != nullptr ||
                             (model.dialect == Dialect::Omg && innermost(expr.type).is(TypeKind::Any));
  return joinsOperands &&
         std::ranges::any_of(expr.operands, [&](const Expr& part) { return mayHoldObjects(model, part); });
}

Expr checkTerm(Scope& scope, const Syntax& syntax, const std::string& name) {
  Expr expr = checkExpr(scope, syntax);
  if (mayHoldObjects(scope.model, expr)) {
    scope.errors.fail(expr.span,
                      fmt::format("the term '{}' is of type {}, which holds objects", name, scope.describe(expr.type)),
                      "an object is not the same from one object model to the next: take a size or an attribute");
  }
  return expr;
}

void addTerms(Scope& scope, const Syntax& file, std::vector<Term>& terms) {
  std::set<std::string> taken;
  for (std::size_t i = 0; i < file.children.size(); ++i) {
    const Syntax& first = file[i][0];
    const std::string name = first.is(SyntaxKind::Words) ? first.string() : fmt::format("term{}", i + 1);
    if (first.is(SyntaxKind::Words)) refuseUndecodedBytes(first.span);
    if (!taken.insert(name).second)
      scope.errors.add(first.span, fmt::format("there is already a term named '{}'", name));
    attempt([&] { terms.push_back({name, checkTerm(scope, file[i].last(), name)}); });
  }
}

}  // namespace

Reading<std::vector<Term>> tryReadTerms(const Model& model, const SourceFile& file, std::vector<Diagnostic>* warnings) {
  const Names names(model);
  Errors errors;
  Scope scope{model, names, errors};
  std::vector<Term> terms;
  errors.collect([&] { addTerms(scope, parse(Language::Terms, wholeOf(file), errors, model.dialect), terms); });
  if (terms.empty() && errors.found().empty())
    errors.add({&file}, "this file has no terms", "write one as: [name] expression");
  if (warnings != nullptr) errors.moveWarningsTo(*warnings);
  return {std::move(terms), errors.sorted()};
}

std::vector<Term> readTerms(const Model& model, const SourceFile& file, std::vector<Diagnostic>* warnings) {
  return tryReadTerms(model, file, warnings).sound();
}

}  // namespace specimen
