#include <fmt/format.h>

#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_member.hpp"
#include "formats/ocl/check_type.hpp"

namespace specimen {
namespace {

Type typeOfStoredFeature(const Scope& scope, ClassId cls, const Syntax& name) {
  const Model& model = scope.model;
  const auto attribute = scope.names.attribute(cls, name.text());
  const auto role = scope.names.role(cls, name.text());
  if (!attribute && !(role && role->end))
    scope.failUnknown("feature", name, scope.names.memberNames(cls), " for " + model.classes[cls].name);
  if (attribute ? model.attributes[*attribute].derivation.has_value() : model.isComputed(role->association))
    scope.errors.fail(name.span, fmt::format("'{}' is derived, so it cannot be set", name.text()));
  return attribute ? model.attributes[*attribute].type : navigationType(model, model.opposite(*role->end), *role->end);
}

}  // namespace

Expr checkObjectLiteral(Scope& scope, const Syntax& syntax) {
  const ClassId cls = checkClass(scope, syntax[0]);
  if (!scope.model.metamodel)
    scope.errors.fail(syntax[0].span, "only a class of an Ecore metamodel has object literals");
  if (!scope.model.classes[cls].hasObjects())
    scope.errors.fail(syntax[0].span,
                      fmt::format("'{}' is abstract, so it has no objects of its own", syntax[0].text()));
  checkDistinctNames(scope, syntax[1]);
  node::ObjectLiteral literal;
  std::vector<Expr> values;
  for (const Syntax& part : syntax[1].children) {
    literal.features.push_back(part.name().string());
    values.push_back(checkExpr(scope, part.last(), typeOfStoredFeature(scope, cls, part.name()),
                               fmt::format("the value of '{}'", part.name().text())));
  }
  return makeExpr(std::move(literal), Type::of(cls), syntax.span, std::move(values));
}

}  // namespace specimen
