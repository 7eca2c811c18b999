#include "formats/ocl/lowering/lowering.hpp"

#include <fmt/format.h>

namespace specimen {

Expr Lowering::null() const {
  return makeExpr(node::Literal{}, Type{}, nowhere_);
}

Expr Lowering::invalid() const {
  return makeExpr(node::Literal{Value::invalid()}, Type::ofInvalid(), nowhere_);
}

Expr Lowering::text(std::string value) const {
  return makeExpr(node::Literal{Value::string(std::move(value))}, Type::of(TypeKind::String), nowhere_);
}

Expr Lowering::truth(bool value) const {
  return makeExpr(node::Literal{Value::boolean(value)}, Type::of(TypeKind::Boolean), nowhere_);
}

Expr Lowering::as(CollectionKind kind, Expr collection) const {
  if (collection.type.is(TypeKind::Collection) && collection.type.collection == kind) return collection;
  return call(fmt::format("as{}", nameOf(kind)), std::move(collection));
}

Expr Lowering::typeOp(TypeOpKind kind, const Type& target, Expr value) const {
  return makeExpr(node::TypeOp{kind, target}, kind == TypeOpKind::AsType ? target : Type::of(TypeKind::Boolean),
                  nowhere_, operandsOf(std::move(value)));
}

Expr Lowering::choose(Expr condition, Expr then, Expr otherwise) const {
  Type type = commonSupertype(scope_.model, then.type, otherwise.type).value();
  return makeExpr(node::If{}, std::move(type), nowhere_,
                  operandsOf(std::move(condition), std::move(then), std::move(otherwise)));
}

Expr Lowering::filter(LoopKind kind, Expr source, Binding element, Expr condition) const {
  Type type = kind == LoopKind::Any ? source.type.element() : source.type;
  return makeExpr(node::Loop{kind, {std::move(element)}}, std::move(type), nowhere_,
                  operandsOf(std::move(source), std::move(condition)));
}

Expr Lowering::anyOf(std::span<Expr> conditions) const {
  if (conditions.size() == 1) return std::move(conditions.front());
  const std::size_t half = conditions.size() / 2;
  return call("or", anyOf(conditions.first(half)), anyOf(conditions.subspan(half)));
}

Expr letExpr(Binding variable, Expr value, Expr body, Span span) {
  Type type = body.type;
  return makeExpr(node::Let{std::move(variable)}, std::move(type), span, operandsOf(std::move(value), std::move(body)));
}

std::vector<ClassId> classesOfType(const Model& model, const Type& type) {
  std::vector<ClassId> classes;
  for (const ClassId cls : model.classes.ids()) {
    if (model.classes[cls].hasObjects() && conforms(model, Type::of(cls), type)) classes.push_back(cls);
  }
  return classes;
}

}  // namespace specimen
