#include "read/check_omg.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/navigation.hpp"
#include "read/check_expr.hpp"

namespace specimen {
namespace {

/// Makes the parts of an expression that no text stands for.
class Lowering {
 public:
  Lowering(const Scope& scope, Span whole) : scope_(scope), nowhere_{whole.file, whole.begin, whole.begin} {}

  Expr null() const { return makeExpr(node::Literal{}, Type{}, nowhere_); }
  Expr text(std::string value) const {
    return makeExpr(node::Literal{Value::string(std::move(value))}, Type::of(TypeKind::String), nowhere_);
  }
  Expr falsehood() const {
    return makeExpr(node::Literal{Value::boolean(false)}, Type::of(TypeKind::Boolean), nowhere_);
  }
  Expr read(const Binding& variable) const { return variableExpr(variable, nowhere_); }

  /// The operands must fit.
  template <class... Exprs>
  Expr call(std::string_view name, Exprs... exprs) const {
    std::vector<Expr> operands = operandsOf(std::move(exprs)...);
    return libraryCall(scope_, name, nowhere_, operands).value();
  }

  Expr as(CollectionKind kind, Expr collection) const {
    if (collection.type.is(TypeKind::Collection) && collection.type.collection == kind) return collection;
    return call(fmt::format("as{}", nameOf(kind)), std::move(collection));
  }

  Expr typeOp(TypeOpKind kind, const Type& target, Expr value) const {
    return makeExpr(node::TypeOp{kind, target}, kind == TypeOpKind::AsType ? target : Type::of(TypeKind::Boolean),
                    nowhere_, operandsOf(std::move(value)));
  }

  Expr choose(Expr condition, Expr then, Expr otherwise) const {
    Type type = commonSupertype(scope_.model, then.type, otherwise.type).value();
    return makeExpr(node::If{}, std::move(type), nowhere_,
                    operandsOf(std::move(condition), std::move(then), std::move(otherwise)));
  }

  /// The objects at `to`; null if the object is not of the class at the other end.
  Expr partners(const Binding& object, EndId to) const {
    const Model& model = scope_.model;
    const EndId from = model.opposite(to);
    const Type source = Type::of(model.ends[from].cls);
    const Type target = Type::of(model.ends[to].cls);
    const auto navigate = [&](Expr receiver) {
      return makeExpr(node::Navigate{from, to},
                      model.ends[to].multiplicity.isMany() ? Type::of(CollectionKind::Set, target) : target, nowhere_,
                      operandsOf(std::move(receiver)));
    };
    if (object.type.is(TypeKind::Class) && conforms(model, object.type, source)) return navigate(read(object));
    return choose(typeOp(TypeOpKind::IsKindOf, source, read(object)),
                  navigate(typeOp(TypeOpKind::AsType, source, read(object))), null());
  }

  /// Null, but invalid if the object is undefined, as a navigation would be.
  Expr nothingOf(const Binding& object) const {
    return choose(typeOp(TypeOpKind::IsKindOf, object.type, read(object)), null(), null());
  }

  Expr setOf(std::vector<Expr> items) const {
    return makeExpr(node::CollectionLiteral{}, Type::of(CollectionKind::Set, Type::of(TypeKind::Any)), nowhere_,
                    std::move(items));
  }

 private:
  const Scope& scope_;
  Span nowhere_;
};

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

/// The ends at this position of the compositions that a value of the type may have links to.
std::vector<EndId> compositionEnds(const Model& model, const Type& type, std::size_t position) {
  const std::vector<ClassId> classes = classesOfType(model, type);
  std::vector<EndId> found;
  for (const AssociationId id : model.associations.ids()) {
    const std::vector<EndId>& ends = model.associations[id].ends;
    if (model.associations[id].kind != AssociationKind::Composition || !isPartWhole(model, id)) continue;
    const auto standsAtOtherEnd = [&](ClassId cls) { return model.isKindOf(cls, model.ends[ends[1 - position]].cls); };
    if (std::ranges::any_of(classes, standsAtOtherEnd)) found.push_back(ends[position]);
  }
  return found;
}

Expr containerOf(const Model& model, const Lowering& make, const Binding& object) {
  std::optional<Expr> found;
  for (const EndId whole : compositionEnds(model, object.type, 0)) {
    Expr candidate = make.partners(object, whole);
    if (found) candidate = make.choose(make.call("<>", candidate, make.null()), candidate, std::move(*found));
    found = std::move(candidate);
  }
  return found ? std::move(*found) : make.nothingOf(object);
}

Expr contentsOf(const Model& model, const Lowering& make, const Binding& object) {
  std::vector<Expr> items;
  for (const EndId part : compositionEnds(model, object.type, 1)) items.push_back(make.partners(object, part));
  if (items.empty()) items.push_back(make.nothingOf(object));
  return make.call("excluding", make.call("flatten", make.setOf(std::move(items))), make.null());
}

Expr typeNameOf(const Model& model, const Lowering& make, const Binding& value) {
  std::vector<Type> types;
  for (const ClassId cls : classesOfType(model, value.type)) types.push_back(Type::of(cls));
  for (const EnumId id : model.enums.ids()) types.push_back(Type::of(id));
  for (const TypeKind kind : {TypeKind::Boolean, TypeKind::Integer, TypeKind::Real, TypeKind::String})
    types.push_back(Type::of(kind));
  Expr name = make.text(toString(model, value.type));
  for (const Type& type : types) {
    if (type == value.type || !conforms(model, type, value.type)) continue;
    name = make.choose(make.typeOp(TypeOpKind::IsTypeOf, type, make.read(value)), make.text(toString(model, type)),
                       std::move(name));
  }
  return make.choose(make.call("=", make.read(value), make.null()), make.text("OclVoid"), std::move(name));
}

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
  return {"includingAll", "appendAll", "prependAll", "oclContainer", "oclContents", "oclType"};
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
    completed.push_back(make.falsehood());
    call = libraryCall(scope, name, span, completed);
  }
  if (call) call->span = span;
  return call;
}

Expr convertedTo(const Scope& scope, CollectionKind kind, Expr collection) {
  const Span span = collection.span;
  Expr converted = Lowering(scope, span).as(kind, std::move(collection));
  converted.span = span;
  return converted;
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

bool isReflection(const Scope& scope, const Feature& feature) {
  return scope.isOmg() &&
         (feature.is("oclContainer") || feature.is("oclContents") || (feature.is("oclType") && feature.isCall()));
}

Expr checkReflection(Scope& scope, Expr receiver, const Feature& feature) {
  checkArguments(scope, feature.name, {}, checkEach(scope, feature.arguments()));
  const bool mayBeObject =
      scope.isObject(receiver.type) || receiver.type.is(TypeKind::Any) || receiver.type.is(TypeKind::Void);
  if (!mayBeObject && !feature.is("oclType")) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' applies to an object, not to {}", feature.name.text(),
                                                     scope.describe(receiver.type)));
  }
  const InnerScope inner(scope.variables);
  Binding value = scope.variables.declare("", receiver.type);
  const auto lower = feature.is("oclType") ? typeNameOf : feature.is("oclContents") ? contentsOf : containerOf;
  Expr body = lower(scope.model, Lowering(scope, feature.span), value);
  Expr whole = letExpr(std::move(value), std::move(receiver), std::move(body), feature.span);
  if (feature.is("oclContainer")) whole.type = Type::of(TypeKind::Any);
  return whole;
}

bool endsIn(const Syntax& expression, std::string_view name) {
  if (expression.is(SyntaxKind::Parenthesized)) return endsIn(expression[0], name);
  if (expression.is(SyntaxKind::Dot) || expression.is(SyntaxKind::Arrow)) return endsIn(expression[1], name);
  return expression.is(SyntaxKind::Feature) && expression[0].text() == name;
}

}  // namespace specimen
