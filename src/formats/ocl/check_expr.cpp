#include "formats/ocl/check_expr.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "eval/library/library.hpp"
#include "formats/ocl/check_feature.hpp"
#include "formats/ocl/check_omg.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/coerce.hpp"
#include "formats/ocl/lowering/lowering.hpp"
#include "formats/ocl/lowering/type_values.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

Expr literal(Value value, TypeKind kind, const Syntax& syntax) {
  return makeExpr(node::Literal{std::move(value)}, Type::of(kind), syntax.span);
}

Number checkNumber(const Scope& scope, const Syntax& syntax) {
  try {
    return Number::parse(syntax.text()).value();
  } catch (const LimitReached& limit) {
    scope.errors.fail(syntax.span, limit.what());
  }
}

/// In a net, a place may have the name of a literal, so `#name` takes its type from what it meets.
bool takesExpectedType(const Scope& scope, const Syntax& syntax) {
  return scope.model.net && syntax.is(SyntaxKind::EnumLiteral) && syntax.children.size() == 1;
}

EnumId enumerationOf(const Scope& scope, const Syntax& syntax, const Type* expected) {
  if (syntax.children.size() > 1) {
    const Syntax name = qualifierOf(syntax);
    const Type* type = scope.names.type(scope.names.meant(name));
    if (type == nullptr) scope.failUnknown("enumeration", name, scope.names.typeNames());
    if (type->is(TypeKind::Enum)) return type->enumId();
    scope.errors.fail(name.span, fmt::format("'{}' is not an enumeration", name.text()));
  }
  const std::vector<EnumId> owners = scope.names.enumsWith(syntax[0].text());
  if (scope.model.net && owners.size() > 1) {
    if (expected != nullptr && expected->is(TypeKind::Enum) && std::ranges::count(owners, expected->enumId()) > 0)
      return expected->enumId();
    scope.errors.fail(syntax.span, fmt::format("'{}' is ambiguous", syntax.text()),
                      fmt::format("write {0}::{2} or {1}::{2}", scope.model.enums[owners[0]].name,
                                  scope.model.enums[owners[1]].name, syntax[0].text()));
  }
  // Of several, USE takes the first by name.
  if (!owners.empty()) return std::ranges::min(owners, {}, [&](EnumId id) { return scope.model.enums[id].name; });
  std::vector<std::string> literals;
  for (const Enumeration& other : scope.model.enums) {
    literals.insert(literals.end(), other.literals.begin(), other.literals.end());
  }
  scope.failUnknown("enumeration literal", syntax[0], literals);
}

Expr checkEnumLiteral(const Scope& scope, const Syntax& syntax, const Type* expected = nullptr) {
  const Enumeration& type = scope.model.enums[enumerationOf(scope, syntax, expected)];
  const EnumLiteral value{&type,
                          scope.indexOf("literal", syntax.last(), type.literals, std::identity(), " in " + type.name)};
  return makeExpr(node::Literal{Value(value)}, Type::of(type.id), syntax.span);
}

Expr checkPath(Scope& scope, const Syntax& syntax) {
  if (auto feature = checkQualifiedFeature(scope, syntax)) return std::move(*feature);
  if (scope.names.type(qualifiedName(syntax)) == nullptr) return checkEnumLiteral(scope, syntax);
  scope.errors.fail(syntax.span, fmt::format("'{}' is a type, not a value", syntax.text()),
                    fmt::format("a class's objects are {}.allInstances()", syntax.text()));
}

Expr checkRange(Scope& scope, const Syntax& syntax) {
  const Type integer = Type::of(TypeKind::Integer);
  std::vector<Expr> ends = checkEach(scope, syntax.children);
  for (const Expr& end : ends) scope.require(end, integer, "an end of a range");
  return makeExpr(node::Range{}, integer, syntax.span, std::move(ends));
}

Type joinedType(const Scope& scope, const Type& soFar, const Expr& next, std::string_view subject) {
  if (auto common = commonSupertype(scope.model, soFar, next.type)) return std::move(*common);
  scope.errors.fail(next.span, fmt::format("{} have no type in common: {} and {}", subject, scope.describe(soFar),
                                           scope.describe(next.type)));
}

Expr checkCollection(Scope& scope, const Syntax& syntax) {
  const bool isTyped = syntax[0].is(SyntaxKind::Type);
  Type type = isTyped ? checkType(scope, syntax[0]) : Type::of(collectionKindNamed(syntax[0].text()), Type{});
  if (!type.is(TypeKind::Collection) || type.collection == CollectionKind::Collection) {
    scope.errors.fail(syntax[0].span, "a collection must be a Set, a Bag, a Sequence or an OrderedSet");
  }
  std::vector<Expr> items = checkEach(scope, std::span(syntax.children).subspan(1));
  for (Expr& item : items) {
    if (isTyped) {
      item = coerced(scope, std::move(item), type.element());
      scope.require(item, type.element(), "an element");
    } else {
      type.parts.front() = joinedType(scope, type.element(), item, "the elements");
    }
  }
  return makeExpr(node::CollectionLiteral{}, std::move(type), syntax.span, std::move(items));
}

Expr checkTuple(Scope& scope, const Syntax& syntax) {
  checkDistinctNames(scope, syntax);
  Type type = Type::of(TypeKind::Tuple);
  std::vector<Expr> parts;
  for (const Syntax& definition : syntax.children) {
    auto part = attempt([&] { return checkDefinition(scope, definition); });
    if (!part) continue;
    type.names.push_back(definition.name().string());
    type.parts.push_back(std::move(part->type));
    parts.push_back(std::move(part->value));
  }
  if (parts.size() < syntax.children.size()) throw Abandoned{};
  return makeExpr(node::TupleLiteral{}, std::move(type), syntax.span, std::move(parts));
}

Expr checkIf(Scope& scope, const Syntax& syntax) {
  std::vector<Expr> parts = checkEach(scope, syntax.children);
  scope.require(parts[0], Type::of(TypeKind::Boolean), "the condition");
  Type type = joinedType(scope, parts[1].type, parts[2], "the branches");
  return makeExpr(node::If{}, std::move(type), syntax.span, std::move(parts));
}

Expr checkLet(Scope& scope, const Syntax& syntax) {
  const Syntax& definition = syntax[0];
  // With a declared type, the body can be checked even if the value is faulty.
  const Syntax* declared = definition.find(SyntaxKind::Type);
  const std::optional<Type> declaredType =
      declared != nullptr ? std::optional(checkType(scope, *declared)) : std::nullopt;
  auto defined = attempt([&] { return checkDefinition(scope, definition); });
  if (!defined && !declaredType) throw Abandoned{};

  const InnerScope inner(scope.variables);
  const bool isNarrowed = defined && declaredType && isImplicitCast(defined->value);
  if (isNarrowed) {
    defined->value = withoutImplicitCast(std::move(defined->value));
    defined->type = defined->value.type;
  }
  Binding variable = scope.variables.declare(definition.name().string(), defined ? defined->type : *declaredType);
  if (isNarrowed) scope.variables.narrow(variable.slot, *declaredType);
  Expr body = checkExpr(scope, syntax[1]);
  return letExpr(std::move(variable), required(std::move(defined)).value, std::move(body), syntax.span);
}

Expr checkUnary(Scope& scope, const Syntax& syntax) {
  const std::string_view name = syntax[0].text();
  std::vector<Expr> operands = operandsOf(checkExpr(scope, syntax[1]));
  if (name == "+") {
    scope.require(operands[0], Type::of(TypeKind::Real), "the operand of '+'");
    operands[0].span = syntax.span;
    return std::move(operands[0]);
  }
  if (auto call = standardCall(scope, name, syntax.span, operands)) return std::move(*call);
  scope.errors.fail(syntax[0].span, fmt::format("'{}' does not apply to {}", name, scope.describe(operands[0].type)),
                    name == "not" ? "'not' binds tighter than a comparison: write not (a = b)" : "");
}

Expr checkSide(Scope& scope, const Syntax& side, const Syntax& other) {
  return checkValueOrType(scope, side, endsIn(other, "oclType") || endsIn(other, "eClass"));
}

std::vector<Expr> checkSides(Scope& scope, const Syntax& left, const Syntax& right) {
  if (takesExpectedType(scope, left) && !takesExpectedType(scope, right)) {
    Expr second = checkExpr(scope, right);
    Expr first = checkEnumLiteral(scope, left, &second.type);
    return operandsOf(std::move(first), std::move(second));
  }
  auto first = attempt([&] { return checkSide(scope, left, right); });
  if (!first && takesExpectedType(scope, right)) throw Abandoned{};
  Expr second =
      takesExpectedType(scope, right) ? checkEnumLiteral(scope, right, &first->type) : checkSide(scope, right, left);
  return operandsOf(required(std::move(first)), std::move(second));
}

/// A text that is compared with a date stands for its instant, in whichever time zone it is written.
void spellAsDates(const Model& model, Op op, std::vector<Expr>& operands) {
  if (op != Op::Equal && op != Op::NotEqual && (op < Op::Less || op > Op::GreaterEqual)) return;
  for (const std::size_t side : {0U, 1U}) {
    const auto* literal = operands[1 - side].as<node::Literal>();
    if (literal == nullptr || !readsDate(model, operands[side])) continue;
    if (const auto date = heldValue(model, operands[side].as<node::Attribute>()->attribute, literal->value))
      operands[1 - side].node = node::Literal{*date};
  }
}

Expr checkBinary(Scope& scope, const Syntax& syntax) {
  std::vector<Expr> operands = checkSides(scope, syntax[0], syntax[2]);
  if (auto call = standardCall(scope, syntax[1].text(), syntax.span, operands)) return std::move(*call);
  scope.errors.fail(syntax[1].span, fmt::format("'{}' does not apply to {} and {}", syntax[1].text(),
                                                scope.describe(operands[0].type), scope.describe(operands[1].type)));
}

Expr checkObjectReference(const Scope& scope, const Syntax& syntax) {
  auto object = objectExpr(scope, syntax[0]);
  if (!object && scope.isDryRun) throw Abandoned{};
  if (!object) scope.failUnknown("object", syntax[0], {});
  object->span = syntax.span;
  return std::move(*object);
}

[[noreturn]] void failUnparsed(const Scope& scope, const Syntax& syntax) {
  try {
    parse(Language::Expression, syntax.span, scope.model.dialect);
  } catch (const InputError& error) {
    scope.errors.add(error);
    throw Abandoned{};
  }
  throw InternalError("an expression parsed at the second attempt");
}

/// The name of a type is a String only to Specimen. Beside what cannot be a type, it is a slip.
void refuseMisplacedType(const Scope& scope, const Expr& call) {
  const auto literal = std::ranges::find_if(call.operands, isTypeLiteral);
  if (literal == call.operands.end()) return;
  const bool compares = call.is(Op::Equal) || call.is(Op::NotEqual);
  const Expr& first = call.operands.front();
  const Type& other = innermost((&*literal == &first ? call.operands.back() : first).type);
  const bool mayBeType = other.named || other.is(TypeKind::Any) || other.is(TypeKind::Void);
  if (mayBeType && (compares || first.type.is(TypeKind::Collection))) return;
  scope.errors.fail(
      literal->span, fmt::format("'{}' is a type, not a value", textOf(literal->span)),
      compares ? fmt::format("to test a value's type, write oclIsKindOf({})", textOf(literal->span)) : "");
}

Expr checkByKind(Scope& scope, const Syntax& syntax) {
  switch (syntax.kind) {
    case SyntaxKind::Integer:
      return literal(Value::integer(checkNumber(scope, syntax)), TypeKind::Integer, syntax);
    case SyntaxKind::Real:
      return literal(Value::real(checkNumber(scope, syntax)), TypeKind::Real, syntax);
    case SyntaxKind::String:
      return literal(Value::string(unquote(syntax)), TypeKind::String, syntax);
    case SyntaxKind::Boolean:
      return literal(Value::boolean(syntax.text() == "true"), TypeKind::Boolean, syntax);
    case SyntaxKind::Unlimited:
      return literal(Value(Unlimited{}), TypeKind::UnlimitedNatural, syntax);
    case SyntaxKind::Null:
      return makeExpr(node::Literal{}, syntax.children.empty() ? Type{} : checkType(scope, syntax[0]), syntax.span);
    case SyntaxKind::Invalid:
      return makeExpr(node::Literal{Value::invalid()}, Type::ofInvalid(), syntax.span);
    case SyntaxKind::Path:
      return checkPath(scope, syntax);
    case SyntaxKind::EnumLiteral:
      return checkEnumLiteral(scope, syntax);
    case SyntaxKind::CollectionLiteral:
      return checkCollection(scope, syntax);
    case SyntaxKind::Range:
      return checkRange(scope, syntax);
    case SyntaxKind::TupleLiteral:
      return checkTuple(scope, syntax);
    case SyntaxKind::ObjectLiteral:
      return checkObjectLiteral(scope, syntax);
    case SyntaxKind::Unparsed:
      failUnparsed(scope, syntax);
    case SyntaxKind::ObjectReference:
      return checkObjectReference(scope, syntax);
    case SyntaxKind::Parenthesized:
      return checkExpr(scope, syntax[0]);
    case SyntaxKind::If:
      return checkIf(scope, syntax);
    case SyntaxKind::Let:
      return checkLet(scope, syntax);
    case SyntaxKind::Unary:
      return checkUnary(scope, syntax);
    case SyntaxKind::Binary:
      return checkBinary(scope, syntax);
    case SyntaxKind::Feature:
      return checkBareFeature(scope, syntax);
    case SyntaxKind::Dot:
    case SyntaxKind::Arrow:
      return checkFeatureOfSource(scope, syntax);
    default:
      scope.errors.fail(syntax.span, "expected an expression");
  }
}

std::size_t innerTypeCount(const Type& type) {
  std::size_t count = type.parts.size();
  for (const Type& part : type.parts) count += innerTypeCount(part);
  return count;
}

}  // namespace

Expr checkExpr(Scope& scope, const Syntax& syntax) {
  Expr expr = checkByKind(scope, syntax);
  // Each `let` or `product` can double a type.
  if (innerTypeCount(expr.type) > limits::nesting) {
    scope.errors.fail(syntax.span,
                      fmt::format("the type of this has more than {} parts, which is the limit", limits::nesting));
  }
  return expr;
}

Expr checkExpr(Scope& scope, const Syntax& syntax, const Type& type, std::string_view subject) {
  Expr expr = takesExpectedType(scope, syntax) ? checkEnumLiteral(scope, syntax, &type) : checkExpr(scope, syntax);
  expr = coerced(scope, std::move(expr), type);
  scope.require(expr, type, subject);
  return expr;
}

std::vector<Expr> checkEach(Scope& scope, std::span<const Syntax> expressions) {
  std::vector<Expr> exprs;
  exprs.reserve(expressions.size());
  for (const Syntax& syntax : expressions) attempt([&] { exprs.push_back(checkValueOrType(scope, syntax)); });
  if (exprs.size() < expressions.size()) throw Abandoned{};
  return exprs;
}

Defined checkDefinition(Scope& scope, const Syntax& definition) {
  Expr value = checkValueOrType(scope, definition.last());
  const Syntax* declared = definition.find(SyntaxKind::Type);
  Type type = declared != nullptr ? checkType(scope, *declared) : value.type;
  value = coerced(scope, std::move(value), type);
  scope.require(value, type, fmt::format("the value of '{}'", definition.name().text()));
  // `OclType` says less of a type than its value does.
  if (type.named && value.type.named) type = value.type;
  return {std::move(value), std::move(type)};
}

void checkArguments(const Scope& scope, const Syntax& callee, std::span<const Parameter> parameters,
                    std::span<const Expr> arguments) {
  if (arguments.size() != parameters.size()) {
    scope.errors.fail(callee.span, fmt::format("'{}' takes {} argument{}, not {}", callee.text(), parameters.size(),
                                               parameters.size() == 1 ? "" : "s", arguments.size()));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    scope.require(arguments[i], parameters[i].type, fmt::format("'{}' of '{}'", parameters[i].name, callee.text()));
  }
}

Expr variableExpr(const Binding& variable, Span span) {
  return makeExpr(node::Variable{variable.slot}, variable.type, span);
}

std::optional<Expr> objectExpr(const Scope& scope, const Syntax& name) {
  if (const auto coming = scope.comingObjects.find(name.text()); coming != scope.comingObjects.end()) {
    return makeExpr(node::ObjectNamed{}, Type::of(coming->second), name.span,
                    operandsOf(literal(Value::string(name.string()), TypeKind::String, name)));
  }
  const ObjectRef object = scope.objects != nullptr ? scope.objects->find(name.text()) : nullptr;
  if (!object) return std::nullopt;
  return makeExpr(node::Literal{Value(object)}, Type::of(object->cls), name.span);
}

std::optional<Expr> standardCall(const Scope& scope, std::string_view name, Span span, std::vector<Expr>& operands) {
  auto adapted = scope.isOmg() ? adaptedCall(scope, name, span, operands) : std::nullopt;
  if (adapted) return adapted;
  auto call = libraryCall(scope, name, span, operands);
  if (!call) return call;
  if (auto unknown = comparisonWithMetaobject(scope.model, *call)) return unknown;
  refuseMisplacedType(scope, *call);
  const bool onlyTests = call->is(Op::Equal) || call->is(Op::NotEqual) || call->is(Op::IsDefined) ||
                         call->is(Op::IsUndefined) || call->is(Op::IsInvalid) || call->is(Op::Size) ||
                         call->is(Op::IsEmpty) || call->is(Op::NotEmpty) || call->is(Op::Includes) ||
                         call->is(Op::Excludes) || call->is(Op::Count);
  for (Expr& operand : call->operands) {
    const bool keepsKind = isImplicitCast(operand) &&
                           operand.operands[0].type.is(TypeKind::Collection) == operand.type.is(TypeKind::Collection);
    if (onlyTests && keepsKind) operand = withoutImplicitCast(std::move(operand));
  }
  warnIfDecided(scope, *call);
  return call;
}

std::optional<Expr> libraryCall(const Scope& scope, std::string_view name, Span span, std::vector<Expr>& operands) {
  auto overload = findOverload(scope.model, name, mapped(operands, &Expr::type));
  if (!overload) return std::nullopt;
  spellAsDates(scope.model, overload->op, operands);
  return makeExpr(node::Builtin{overload->op}, std::move(overload->result), span, std::move(operands));
}

}  // namespace specimen
