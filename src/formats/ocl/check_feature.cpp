#include "formats/ocl/check_feature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "eval/library/library.hpp"
#include "formats/net/net_names.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_loop.hpp"
#include "formats/ocl/check_member.hpp"
#include "formats/ocl/check_omg.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/coerce.hpp"
#include "formats/ocl/lowering/reflection.hpp"
#include "formats/ocl/lowering/type_values.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

void append(std::vector<std::string>& names, const std::vector<std::string>& more) {
  names.insert(names.end(), more.begin(), more.end());
}

std::vector<std::string> memberNames(const Scope& scope, const Type& type) {
  return type.is(TypeKind::Class) ? scope.names.memberNames(type.classId()) : type.names;
}

std::vector<std::string> standardNames(const Scope& scope) {
  std::vector<std::string> names = libraryNames(scope.model.dialect);
  if (scope.isOmg()) append(names, loweredNames());
  append(names, reflectionNames(scope));
  return names;
}

bool isExcused(const Scope& scope, const Type& type) {
  return type.is(TypeKind::Class) && scope.names.isExcused(type.classId());
}

/// The receiver, then the arguments.
std::vector<Expr> operandsWith(Scope& scope, Expr receiver, const Feature& feature) {
  if (feature.isCall() && feature.parentheses->has(SyntaxKind::Variables)) {
    scope.failUnknown("iterator", feature.name, loopNames());
  }
  std::vector<Expr> operands = checkEach(scope, feature.arguments());
  operands.insert(operands.begin(), std::move(receiver));
  return operands;
}

/// `written` is the source's type, which differs from the receiver's where `.` collects or `->` makes a Set.
[[noreturn]] void failCall(const Scope& scope, const Type& written, std::span<const Expr> operands,
                           const Feature& feature) {
  const Type& receiver = operands.front().type;
  if (isExcused(scope, receiver) || scope.names.isExcused(feature.name.text())) throw Abandoned{};
  std::vector<Type> types{written};
  std::vector<std::string> arguments;
  for (const Expr& argument : operands.subspan(1)) {
    types.push_back(argument.type);
    arguments.push_back(scope.describe(argument.type));
  }
  const std::string_view name = feature.name.text();
  if (written.is(TypeKind::Collection) && findOverload(scope.model, name, types)) {
    scope.errors.fail(feature.name.span,
                      fmt::format("'.' applies '{}' to each element, of type {}", name, scope.describe(receiver)),
                      "write '->' to apply it to the collection");
  }
  if (receiver.is(TypeKind::Class) && !feature.isCall() && scope.names.operation(receiver.classId(), name)) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' is an operation", name), fmt::format("write {}()", name));
  }
  std::vector<std::string> candidates = memberNames(scope, receiver);
  if (std::ranges::count(candidates, name) > 0) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' is not an operation", name), "leave out the parentheses");
  }
  if (written.is(TypeKind::Class) && std::ranges::count(memberNames(scope, written), name) > 0) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' is not an operation on collections", name),
                      "write '.' for '->'");
  }
  const bool looksLikeMember = !feature.isCall() && !candidates.empty();
  if (!looksLikeMember) {
    if (std::ranges::count(standardNames(scope), name) > 0) {
      scope.errors.fail(feature.name.span, fmt::format("{} has no operation {}({})", scope.describe(receiver), name,
                                                       fmt::join(arguments, ", ")));
    }
    append(candidates, standardNames(scope));
    append(candidates, loopNames());
    append(candidates, typeOperationNames());
  }
  scope.failUnknown(looksLikeMember ? "attribute or role" : "operation", feature.name, candidates,
                    " for " + scope.describe(receiver));
}

Expr checkStandardCall(Scope& scope, const Type& written, Expr receiver, const Feature& feature) {
  if (!feature.keys.empty()) scope.failUnknown("role", feature.name, memberNames(scope, receiver.type));
  std::vector<Expr> operands = operandsWith(scope, std::move(receiver), feature);
  if (auto call = standardCall(scope, feature.name.text(), feature.span, operands)) return std::move(*call);
  failCall(scope, written, operands, feature);
}

Expr allInstancesExpr(const Feature& feature, ClassId cls) {
  return inStateOf(feature,
                   makeExpr(node::AllInstances{cls}, Type::of(CollectionKind::Set, Type::of(cls)), feature.span));
}

/// Eclipse lets an object stand for its static type here.
bool listsOwnClass(const Scope& scope, const Type& receiver, const Feature& feature) {
  return scope.isOmg() && scope.isObject(receiver) && feature.is("allInstances") && feature.isCall() &&
         feature.arguments().empty();
}

/// Whether the feature of a narrowed variable is the same one for the type that its values really have.
bool ignoresNarrowing(const Scope& scope, const Expr& cast, const Feature& feature) {
  const Type& wide = cast.operands.front().type;
  if (!hasMember(scope, cast.type, feature))
    return (isTypeOperation(feature) && !feature.name.text().starts_with("selectBy")) || isReflection(scope, feature);
  if (!conforms(scope.model, cast.type, wide) || !hasMember(scope, wide, feature)) return false;
  const std::string_view name = feature.name.text();
  return !feature.isCall() ||
         scope.names.operation(wide.classId(), name) == scope.names.operation(cast.type.classId(), name);
}

/// A feature of the receiver itself, even if that is a collection.
Expr checkOwnFeature(Scope& scope, const Type& written, Expr receiver, const Feature& feature) {
  if (isImplicitCast(receiver) && ignoresNarrowing(scope, receiver, feature))
    receiver = withoutImplicitCast(std::move(receiver));
  if (hasMember(scope, receiver.type, feature)) return checkMember(scope, std::move(receiver), feature);
  if (auto ofType = checkFeatureOfType(scope, receiver, feature)) return std::move(*ofType);
  if (listsOwnClass(scope, receiver.type, feature)) return allInstancesExpr(feature, receiver.type.classId());
  if (!receiver.type.is(TypeKind::Collection) && hasHelper(scope, receiver.type, feature))
    return checkHelperCall(scope, operandsWith(scope, std::move(receiver), feature), feature);
  if (isTypeOperation(feature)) return checkTypeOperation(scope, std::move(receiver), feature);
  if (isReflection(scope, feature)) return checkReflection(scope, std::move(receiver), feature);
  if (!isLoop(feature)) return checkStandardCall(scope, written, std::move(receiver), feature);
  if (receiver.type.is(TypeKind::Collection)) return checkLoop(scope, std::move(receiver), feature);
  scope.errors.fail(feature.name.span, fmt::format("write '->', not '.', before '{}'", feature.name.text()));
}

Expr checkDot(Scope& scope, Expr source, const Feature& feature) {
  const Type written = source.type;
  // Before an iterator, USE takes `.` for `->`.
  if (!written.is(TypeKind::Collection) || isLoop(feature))
    return checkOwnFeature(scope, written, std::move(source), feature);
  const InnerScope inner(scope.variables);
  Binding element = scope.variables.declare("", written.element());
  Expr body = checkOwnFeature(scope, written, variableExpr(element, source.span), feature);
  return collectExpr(scope, std::move(source), std::move(element), std::move(body), feature.span);
}

Expr asCollection(const Scope& scope, Expr single) {
  const Span span = single.span;
  if (single.type.is(TypeKind::Void) && !scope.isOmg()) {
    return makeExpr(node::CollectionLiteral{}, Type::of(CollectionKind::Bag, Type{}), span);
  }
  Type type = Type::of(CollectionKind::Set, single.type);
  return makeExpr(node::Builtin{Op::SetOf}, std::move(type), span, operandsOf(std::move(single)));
}

Expr checkArrow(Scope& scope, Expr source, const Feature& feature) {
  const Type written = source.type;
  if (scope.isOmg() && !written.is(TypeKind::Collection))
    return checkOwnFeature(scope, written, asCollection(scope, std::move(source)), feature);
  const bool needsCollection = isLoop(feature) || feature.name.text().starts_with("selectBy");
  if (written.is(TypeKind::Void) && needsCollection) {
    // An iterator sees a null collection, where other operations see an empty one.
    source.type = Type::of(CollectionKind::Bag, written);
    return checkOwnFeature(scope, written, std::move(source), feature);
  }
  if (written.is(TypeKind::Collection) || (isTypeOperation(feature) && !needsCollection)) {
    return checkOwnFeature(scope, written, std::move(source), feature);
  }
  if (needsCollection || written.is(TypeKind::Class) || written.is(TypeKind::Void) || !feature.keys.empty()) {
    return checkOwnFeature(scope, written, asCollection(scope, std::move(source)), feature);
  }
  // On other values, USE takes `->` for `.`; OCL's reading as a Set comes second.
  std::vector<Expr> operands = operandsWith(scope, std::move(source), feature);
  if (auto call = standardCall(scope, feature.name.text(), feature.span, operands)) return std::move(*call);
  operands.front() = asCollection(scope, std::move(operands.front()));
  if (auto call = standardCall(scope, feature.name.text(), feature.span, operands)) return std::move(*call);
  failCall(scope, written, operands, feature);
}

/// Those of an enumeration or of Boolean.
std::optional<Expr> allValues(const Scope& scope, const Syntax& typeName, Span span) {
  const Type* type = scope.names.predefinedOrDeclaredType(qualifiedName(typeName));
  if (type == nullptr || (!type->is(TypeKind::Enum) && !type->is(TypeKind::Boolean))) return std::nullopt;
  std::vector<Value> values{Value::boolean(false), Value::boolean(true)};
  if (type->is(TypeKind::Enum)) {
    const Enumeration& enumeration = scope.model.enums[type->enumId()];
    values.clear();
    for (std::uint32_t index = 0; index < enumeration.literals.size(); ++index)
      values.emplace_back(EnumLiteral{&enumeration, index});
  }
  return makeExpr(node::Literal{Value::collection(CollectionKind::Set, std::move(values))},
                  Type::of(CollectionKind::Set, *type), span);
}

/// `Class.allInstances` and `Class.byUseId('name')`
Expr checkClassFeature(Scope& scope, const Syntax& className, const Feature& feature) {
  const std::vector<Expr> arguments = checkEach(scope, feature.arguments());
  if (feature.is("byUseId")) {
    checkArguments(scope, feature.name, std::vector<Parameter>{{"name", Type::of(TypeKind::String)}}, arguments);
    return makeExpr(node::ObjectNamed{}, Type::of(checkClass(scope, className)), feature.span, arguments);
  }
  checkArguments(scope, feature.name, {}, arguments);
  if (auto values = scope.isOmg() ? allValues(scope, className, feature.span) : std::nullopt) return std::move(*values);
  const auto association = scope.names.association(scope.names.meant(className));
  if (association && !scope.model.associations[*association].linkClass) {
    return inStateOf(feature,
                     makeExpr(node::AllLinks{*association},
                              Type::of(CollectionKind::Set, linkType(scope.model, *association)), feature.span));
  }
  const ClassId cls = checkClass(scope, className);
  if (!scope.isObject(Type::of(cls))) scope.errors.fail(className.span, "a data type has no instances to list");
  return allInstancesExpr(feature, cls);
}

std::optional<OperationId> constructorNamed(const Scope& scope, const Syntax& name) {
  const Type* type = scope.names.type(scope.names.meant(name));
  if (type == nullptr || !type->is(TypeKind::Class) || scope.isObject(*type)) return std::nullopt;
  return scope.names.operation(type->classId(), scope.model.classes[type->classId()].name);
}

Expr checkConstruction(Scope& scope, OperationId id, const Feature& feature) {
  const Operation& constructor = scope.model.operations[id];
  std::vector<Expr> arguments = checkEach(scope, feature.arguments());
  checkArguments(scope, feature.name, constructor.parameters, arguments);
  return makeExpr(node::Construct{id}, Type::of(constructor.owner), feature.span, std::move(arguments));
}

std::vector<std::string> namesInScope(const Scope& scope) {
  std::vector<std::string> names;
  for (const Binding& variable : scope.variables.all()) {
    if (!variable.name.empty()) names.push_back(variable.name);
  }
  for (const Binding& source : scope.variables.implicitSources()) append(names, memberNames(scope, source.type));
  if (scope.model.net) append(names, scope.names.memberNames(scope.model.net->cls));
  // Each error would look at them all, and among so many a like name is no hint.
  constexpr std::size_t mostObjectsToSuggest = 10'000;
  if (scope.objects != nullptr && scope.objects->size() <= mostObjectsToSuggest) {
    for (const ObjectId id : scope.objects->objects()) names.push_back((*scope.objects)[id].identity->name);
  }
  return names;
}

[[noreturn]] void failBareName(const Scope& scope, const Feature& feature) {
  const std::string_view name = feature.name.text();
  if (scope.names.isExcused(name) || scope.isDryRun) throw Abandoned{};
  for (const Binding& source : scope.variables.implicitSources()) {
    if (isExcused(scope, source.type)) throw Abandoned{};
    if (std::ranges::count(memberNames(scope, source.type), name) > 0) {
      failCall(scope, source.type, operandsOf(variableExpr(source, feature.span)), feature);
    }
  }
  if (const std::vector<EnumId> owners = scope.names.enumsWith(name); !owners.empty()) {
    scope.errors.fail(feature.name.span, fmt::format("unknown name '{}'", name),
                      fmt::format("did you mean '{}::{}'?", scope.model.enums[owners.front()].name, name));
  }
  if (scope.names.type(name) != nullptr) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' is a type, not a value", name),
                      fmt::format("a class's objects are {}.allInstances()", name));
  }
  scope.failUnknown(feature.isCall() ? "operation" : "name", feature.name, namesInScope(scope));
}

/// The innermost implicit source that has the feature supplies it.
Expr checkImplicit(Scope& scope, const Feature& feature) {
  const Span nowhere{feature.span.file, feature.span.begin, feature.span.begin};
  std::vector<Expr> operands;
  for (const Binding& source : scope.variables.implicitSources()) {
    Expr receiver = variableExpr(source, nowhere);
    const bool loops = isLoop(feature) && source.type.is(TypeKind::Collection);
    const bool isPredefined =
        isTypeOperation(feature) || isReflection(scope, feature) || listsOwnClass(scope, source.type, feature);
    const bool isMember = hasMember(scope, source.type, feature);
    if (loops || isPredefined || isMember || hasHelper(scope, source.type, feature)) {
      if (operands.size() < 2) return checkOwnFeature(scope, source.type, std::move(receiver), feature);
      // The arguments are checked only once, or nested calls would take exponential time.
      operands.front() = std::move(receiver);
      return isMember ? checkQueryCall(scope, std::move(operands), feature)
                      : checkHelperCall(scope, std::move(operands), feature);
    }
    if (isLoop(feature) || !feature.keys.empty() || (scope.isOmg() && !feature.isCall())) continue;
    if (operands.empty()) operands = operandsWith(scope, receiver, feature);
    operands.front() = std::move(receiver);
    if (auto call = standardCall(scope, feature.name.text(), feature.span, operands)) return std::move(*call);
  }
  if (auto call = checkStaticHelper(scope, nullptr, feature, operands)) return std::move(*call);
  // Scripts that USE has written spell null so.
  if (feature.is("Undefined") && !feature.isCall()) return makeExpr(node::Literal{}, Type{}, feature.span);
  if (scope.model.net && hasMember(scope, Type::of(scope.model.net->cls), feature)) {
    if (operands.size() < 2) return checkMember(scope, theNet(scope, feature.span), feature);
    operands.front() = theNet(scope, feature.span);
    return checkQueryCall(scope, std::move(operands), feature);
  }
  failBareName(scope, feature);
}

void checkAtPre(const Scope& scope, const Feature& feature) {
  if (feature.atPre != nullptr && !scope.isPostcondition) {
    scope.errors.add(feature.atPre->span, "'@pre' is allowed only in a postcondition");
  }
}

/// The last name of a path, with the arguments if there are any, as a Feature node.
Syntax lastOf(const Syntax& path) {
  const auto first = path.children.end() - (path.has(SyntaxKind::Arguments) ? 2 : 1);
  return {.kind = SyntaxKind::Feature, .span = path.span, .children = {first, path.children.end()}};
}

/// An operation with this very body for every receiver of the type: the same one, or else its free copy.
OperationId withoutOverriding(const Scope& scope, OperationId id, const Type& receiver, const Feature& feature) {
  const Model& model = scope.model;
  const auto overrides = [&](ClassId heir) { return model.dispatch(id, heir) != id; };
  if (!receiver.is(TypeKind::Class) || std::ranges::none_of(model.classes[receiver.classId()].descendants, overrides))
    return id;
  const Span declaration = model.operations[id].span;
  for (const OperationId copy : model.operations.ids()) {
    const Span span = model.operations[copy].span;
    if (span.file == declaration.file && span.begin == declaration.begin && model.isFree(copy)) return copy;
  }
  scope.errors.fail(feature.name.span,
                    fmt::format("'{}' is overridden, and only the OCL of an Ecore model can call it all the same",
                                feature.name.text()));
}

/// `receiver.Class::feature`. Such a call does not look for an overriding operation.
Expr checkFeatureOfClass(Scope& scope, Expr receiver, ClassId cls, const Feature& feature) {
  if (!hasMember(scope, Type::of(cls), feature))
    scope.failUnknown("feature", feature.name, scope.names.memberNames(cls), " for " + scope.model.classes[cls].name);
  const bool isMany = receiver.type.is(TypeKind::Collection);
  const Type wanted = isMany ? Type::of(receiver.type.collection, Type::of(cls)) : Type::of(cls);
  receiver = coerced(scope, std::move(receiver), wanted);
  scope.require(receiver, wanted, fmt::format("the source of '{}'", feature.name.text()));
  if (feature.isCall() && !isMany) {
    std::vector<Expr> operands = operandsWith(scope, std::move(receiver), feature);
    const OperationId named =
        overloadFor(scope, scope.names.overloads(cls, feature.name.text()), std::span(operands).subspan(1));
    const OperationId id = withoutOverriding(scope, named, operands.front().type, feature);
    return callExpr(scope, id, std::move(operands), feature);
  }
  if (feature.isCall())
    scope.errors.fail(feature.name.span, "an operation with its class needs a single object", "use collect");
  return checkDot(scope, std::move(receiver), feature);
}

}  // namespace

bool namesValue(const Scope& scope, const Syntax& name) {
  const Syntax plain{.kind = SyntaxKind::Feature, .span = name.span, .children = {name}};
  const Feature feature(plain, name.span);
  return scope.variables.find(name.text()) != nullptr || objectExpr(scope, name) ||
         std::ranges::any_of(scope.variables.implicitSources(), [&](const Binding& source) {
           return hasMember(scope, source.type, feature) || hasHelper(scope, source.type, feature);
         });
}

Expr checkBareFeature(Scope& scope, const Syntax& syntax) {
  const Feature feature(syntax, syntax.span);
  checkAtPre(scope, feature);
  if (feature.isCall()) {
    if (const auto id = constructorNamed(scope, feature.name)) return checkConstruction(scope, *id, feature);
  } else if (feature.keys.empty()) {
    if (const Binding* variable = scope.variables.find(feature.name.text())) {
      const Type* narrowed = scope.variables.narrowed(variable->slot);
      Expr value = variableExpr(*variable, syntax.span);
      return narrowed != nullptr ? implicitCast(std::move(value), *narrowed) : value;
    }
    if (auto object = objectExpr(scope, feature.name)) return std::move(*object);
  }
  return checkImplicit(scope, feature);
}

Expr checkFeatureOfSource(Scope& scope, const Syntax& syntax) {
  const std::optional<Syntax> qualified =
      syntax[1].is(SyntaxKind::Path) ? std::optional(lastOf(syntax[1])) : std::nullopt;
  const Feature feature(qualified ? *qualified : syntax[1], syntax.span);
  checkAtPre(scope, feature);
  if (isPlainName(syntax[0])) {
    const std::optional<Type> type = scope.isOmg() ? typeNamed(scope, syntax[0]) : std::nullopt;
    const bool isValue = scope.isOmg() && syntax[0].is(SyntaxKind::Feature) && namesValue(scope, syntax[0][0]);
    if ((feature.is("allInstances") || feature.is("byUseId")) && (type || !isValue))
      return checkClassFeature(scope, syntax[0], feature);
    if (auto call = type && !isValue ? checkStaticHelper(scope, &*type, feature) : std::nullopt)
      return std::move(*call);
  }
  Expr source = checkExpr(scope, syntax[0]);
  const auto step = [&](Expr receiver) {
    if (qualified)
      return checkFeatureOfClass(scope, std::move(receiver), checkClass(scope, qualifierOf(syntax[1])), feature);
    return (syntax.is(SyntaxKind::Dot) ? checkDot : checkArrow)(scope, std::move(receiver), feature);
  };
  // A single value becomes a Set without null in any case.
  const bool isSafe =
      syntax.has(SyntaxKind::Safe) && (syntax.is(SyntaxKind::Dot) || source.type.is(TypeKind::Collection));
  return isSafe ? checkSafely(scope, std::move(source), syntax.span, step) : step(std::move(source));
}

std::optional<Expr> checkQualifiedFeature(Scope& scope, const Syntax& path) {
  const Syntax last = lastOf(path);
  const Feature feature(last, path.span);
  const Syntax qualifier = qualifierOf(path);
  if (feature.is("allInstances") && feature.isCall()) return checkClassFeature(scope, qualifier, feature);
  const std::optional<Type> type = typeNamed(scope, qualifier);
  if (auto call = type ? checkStaticHelper(scope, &*type, feature) : std::nullopt) return call;
  if (!feature.isCall() && !(type && type->is(TypeKind::Class))) return std::nullopt;
  const ClassId cls = checkClass(scope, qualifier);
  const Span nowhere{path.span.file, path.span.begin, path.span.begin};
  for (const Binding& source : scope.variables.implicitSources()) {
    if (conforms(scope.model, source.type, Type::of(cls)))
      return checkFeatureOfClass(scope, variableExpr(source, nowhere), cls, feature);
  }
  if (!scope.model.metamodel || !feature.isCall()) {
    scope.errors.fail(feature.name.span, fmt::format("'{}' needs an object: {}", feature.name.text(),
                                                     scope.model.metamodel ? "it is not static"
                                                                           : "only allInstances() applies to a type"));
  }
  // Ecore cannot say that an operation is static. Such a one takes nothing from its object but other operations.
  return checkFeatureOfClass(scope, makeExpr(node::ObjectLiteral{}, Type::of(cls), nowhere), cls, feature);
}

}  // namespace specimen
