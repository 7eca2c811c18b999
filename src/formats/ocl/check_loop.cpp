#include "formats/ocl/check_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/vectors.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/check_omg.hpp"
#include "formats/ocl/check_type.hpp"
#include "formats/ocl/lowering/lowering.hpp"

namespace specimen {
namespace {

constexpr std::array<std::pair<std::string_view, LoopKind>, 11> loops{{
    {"forAll", LoopKind::ForAll},
    {"exists", LoopKind::Exists},
    {"one", LoopKind::One},
    {"any", LoopKind::Any},
    {"select", LoopKind::Select},
    {"reject", LoopKind::Reject},
    {"collect", LoopKind::Collect},
    {"collectNested", LoopKind::CollectNested},
    {"isUnique", LoopKind::IsUnique},
    {"sortedBy", LoopKind::SortedBy},
    {"closure", LoopKind::Closure},
}};

std::optional<LoopKind> loopKindOf(const Feature& feature) {
  for (const auto& [name, kind] : loops) {
    if (feature.is(name)) return kind;
  }
  return std::nullopt;
}

const Type& flattened(const Scope& scope, const Type& type) {
  if (scope.isOmg()) return innermost(type);
  return type.is(TypeKind::Collection) ? type.element() : type;
}

Type collected(const Type& source, const Type& element) {
  return Type::of(isOrdered(source.collection) ? CollectionKind::Sequence : CollectionKind::Bag, element);
}

/// Declares the iterator's variables, or else an implicit one.
std::vector<Binding> declareVariables(Scope& scope, const Syntax* variables, const Type& element) {
  if (variables == nullptr) return {scope.variables.declare("", element, true)};
  checkDistinctNames(scope, *variables);
  return mapped(variables->children, [&](const Syntax& variable) { return declareVariable(scope, variable, element); });
}

Type sortedType(const Scope& scope, const Type& source, const Expr& key) {
  if (!conforms(scope.model, key.type, Type::of(TypeKind::Real)) && !key.type.is(TypeKind::String)) {
    scope.errors.fail(key.span, "the key of 'sortedBy' must be a number or a String, not " + scope.describe(key.type));
  }
  return Type::of(isUnique(source.collection) ? CollectionKind::OrderedSet : CollectionKind::Sequence,
                  source.element());
}

Type closureType(const Scope& scope, const Type& source, const Expr& step) {
  if (!step.type.is(TypeKind::Collection) || !conforms(scope.model, step.type.element(), source.element())) {
    scope.require(step, source.element(), "the body of 'closure', or each of its elements,");
  }
  return Type::of(isOrdered(source.collection) ? CollectionKind::OrderedSet : CollectionKind::Set, source.element());
}

Type loopType(const Scope& scope, LoopKind kind, const Feature& feature, const Type& source, const Expr& body) {
  if (kind == LoopKind::Collect) return collected(source, flattened(scope, body.type));
  if (kind == LoopKind::CollectNested) return collected(source, body.type);
  if (kind == LoopKind::SortedBy) return sortedType(scope, source, body);
  if (kind == LoopKind::Closure) return closureType(scope, source, body);
  if (kind != LoopKind::IsUnique) {
    scope.require(body, Type::of(TypeKind::Boolean), fmt::format("the body of '{}'", feature.name.text()));
  }
  if (kind == LoopKind::Select || kind == LoopKind::Reject) return source;
  return kind == LoopKind::Any ? source.element() : Type::of(TypeKind::Boolean);
}

/// Eclipse's classic closure has only what its body reaches: it is OCL 2.4's, from the first step on.
Expr classicClosure(const Scope& scope, const Expr& closure) {
  const Expr& body = closure.operands[1];
  std::size_t size = 0;
  forEachNode(body, [&](const Expr&) { ++size; });
  // The body is copied, so each closure within it doubles the whole.
  constexpr std::size_t largestBody = 30'000;
  if (size > largestBody)
    scope.errors.fail(closure.span, "the body of this closure is too large", "move parts of it into operations");
  const Lowering make(scope, closure.span);
  const bool isInOrder = body.type.is(TypeKind::Collection) && isOrdered(body.type.collection);
  Expr first =
      collectExpr(scope, closure.operands[0], closure.as<node::Loop>()->variables.front(), body, make.nowhere());
  Expr start = make.as(isInOrder ? CollectionKind::OrderedSet : CollectionKind::Set,
                       make.call("excluding", std::move(first), make.null()));
  Type type = start.type;
  return makeExpr(closure.node, std::move(type), closure.span, operandsOf(std::move(start), body));
}

/// Eclipse's classic `any` is null, and not invalid, if no element fits.
Expr classicAny(Scope& scope, Expr any) {
  const Lowering make(scope, any.span);
  const Span span = any.span;
  Expr fitting = make.filter(LoopKind::Select, std::move(any.operands[0]), any.as<node::Loop>()->variables.front(),
                             std::move(any.operands[1]));
  fitting.span = span;
  const InnerScope inner(scope.variables);
  Binding found = scope.variables.declare("", fitting.type);
  Expr one = make.filter(LoopKind::Any, make.read(found), scope.variables.declare("", any.type), make.truth(true));
  Expr body = make.choose(make.call("isEmpty", make.read(found)), make.null(), std::move(one));
  return letExpr(std::move(found), std::move(fitting), std::move(body), span);
}

/// Without what the classic evaluator does differently.
Expr checkPlainLoop(Scope& scope, LoopKind kind, Expr source, const Feature& feature) {
  const InnerScope inner(scope.variables);
  const Syntax* variables = feature.parentheses->find(SyntaxKind::Variables);
  const Syntax& step = feature.arguments().back();
  // OMG's closure has elements of its variable's type, which may be wider than the source's.
  const bool widens = scope.isOmg() && kind == LoopKind::Closure;
  const bool reachesAnything =
      widens &&
      std::ranges::any_of(std::array{"oclContainer", "oclContents", "eContainer", "eContents", "eCrossReferences"},
                          [&](std::string_view name) { return endsIn(step, name); }) &&
      (variables == nullptr || !variables->last().has(SyntaxKind::Type) || scope.model.metamodel);
  node::Loop loop{
      kind, declareVariables(scope, variables, reachesAnything ? Type::of(TypeKind::Any) : source.type.element())};
  Expr body = checkExpr(scope, step);
  const Binding& variable = loop.variables.front();
  Type type =
      loopType(scope, kind, feature, widens ? Type::of(source.type.collection, variable.type) : source.type, body);
  return makeExpr(std::move(loop), std::move(type), feature.span, operandsOf(std::move(source), std::move(body)));
}

Expr checkIterate(Scope& scope, Expr source, const Feature& feature) {
  const Syntax* definition = feature.parentheses->find(SyntaxKind::Definition);
  if (definition == nullptr) {
    scope.errors.fail(feature.parentheses->span, "'iterate' needs a variable and an accumulator",
                      "for example: iterate(x; sum : Integer = 0 | sum + x)");
  }
  Defined initial = checkDefinition(scope, *definition);
  const InnerScope inner(scope.variables);
  node::Iterate iterate{
      declareVariables(scope, feature.parentheses->find(SyntaxKind::Variables), source.type.element()),
      scope.variables.declare(definition->name().string(), initial.type)};
  Expr body = checkExpr(scope, feature.arguments().back(), initial.type, "the body of 'iterate'");
  return makeExpr(std::move(iterate), std::move(initial.type), feature.span,
                  operandsOf(std::move(source), std::move(initial.value), std::move(body)));
}

}  // namespace

bool isLoop(const Feature& feature) {
  return feature.isCall() && (feature.is("iterate") || loopKindOf(feature));
}

std::vector<std::string> loopNames() {
  std::vector<std::string> names{"iterate"};
  for (const auto& loop : loops) names.emplace_back(loop.first);
  return names;
}

Expr checkLoop(Scope& scope, Expr source, const Feature& feature) {
  const std::optional<LoopKind> kind = loopKindOf(feature);
  if (!kind) return checkIterate(scope, std::move(source), feature);

  const Syntax* variables = feature.parentheses->find(SyntaxKind::Variables);
  if (feature.arguments().size() != (variables != nullptr ? 2 : 1)) {
    scope.errors.fail(feature.parentheses->span,
                      fmt::format("'{0}' takes one expression, as in {0}(x | ...)", feature.name.text()));
  }
  const bool takesSeveral = kind == LoopKind::ForAll || kind == LoopKind::Exists || kind == LoopKind::One;
  if (variables != nullptr && variables->children.size() > 1 && !takesSeveral) {
    scope.errors.fail(variables->span, fmt::format("'{}' takes only one variable", feature.name.text()));
  }
  Expr loop = checkPlainLoop(scope, *kind, std::move(source), feature);
  if (!scope.isClassic(feature.span)) return loop;
  if (kind == LoopKind::Closure) return classicClosure(scope, loop);
  return kind == LoopKind::Any ? classicAny(scope, std::move(loop)) : loop;
}

Expr collectExpr(const Scope& scope, Expr source, Binding element, Expr body, Span span) {
  Type type = collected(source.type, flattened(scope, body.type));
  return makeExpr(node::Loop{LoopKind::Collect, {std::move(element)}}, std::move(type), span,
                  operandsOf(std::move(source), std::move(body)));
}

}  // namespace specimen
