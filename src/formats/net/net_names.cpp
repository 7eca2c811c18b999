#include "formats/net/net_names.hpp"

#include <fmt/format.h>

#include "formats/ocl/check_expr.hpp"

namespace specimen {

Expr theNet(const Scope& scope, Span span) {
  const ClassId cls = scope.model.net->cls;
  const Type type = Type::of(cls);
  const Span nowhere{span.file, span.begin, span.begin};
  const Binding* self = scope.variables.find("self");
  if (self != nullptr && self->slot == 0 && self->type == type) return variableExpr(*self, nowhere);
  return makeExpr(node::Builtin{Op::Single}, type, nowhere,
                  operandsOf(makeExpr(node::AllInstances{cls}, Type::of(CollectionKind::Set, type), nowhere)));
}

soil::SetAttribute globalAssignment(const Scope& scope, const Syntax& name, Expr value) {
  const ClassId cls = scope.model.net->cls;
  const auto global = scope.names.attribute(cls, name.text());
  if (!global) scope.failUnknown("global or variable", name, scope.names.memberNames(cls));
  scope.require(value, scope.model.attributes[*global].type, name.text());
  return {theNet(scope, name.span), *global, std::move(value)};
}

PlaceId placeNamed(const Scope& scope, const Syntax& name) {
  return PlaceId{scope.indexOf("place", name, scope.model.net->places, &Net::Place::name)};
}

void requireHolds(const Scope& scope, PlaceId place, ClassId tokenType, const Syntax& placeName) {
  const ClassId held = scope.model.net->places[place].holds.cls;
  if (held == tokenType) return;
  scope.errors.fail(placeName.span, fmt::format("the place '{}' holds tokens of the type {}, not {}", placeName.text(),
                                                scope.model.classes[held].name, scope.model.classes[tokenType].name));
}

Expr isInPlace(const Model& model, const Binding& token, const Net::Place& place) {
  const Type& places = model.attributes[place.holds.place].type;
  return makeExpr(
      node::Builtin{Op::Equal}, Type::of(TypeKind::Boolean), {},
      operandsOf(makeExpr(node::Attribute{place.holds.place}, places, {}, operandsOf(variableExpr(token, {}))),
                 makeExpr(node::Literal{place.marker}, places, {})));
}

}  // namespace specimen
