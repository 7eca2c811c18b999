#include "read/check_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "read/check_expr.hpp"
#include "read/check_omg.hpp"
#include "read/check_type.hpp"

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
  std::vector<Binding> bindings;
  bindings.reserve(variables->children.size());
  for (const Syntax& variable : variables->children) bindings.push_back(declareVariable(scope, variable, element));
  return bindings;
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
  const InnerScope inner(scope.variables);
  const Syntax& step = feature.arguments().back();
  // OMG's closure has elements of its variable's type, which may be wider than the source's.
  const bool widens = scope.isOmg() && kind == LoopKind::Closure;
  const bool reachesAnything = widens && (endsIn(step, "oclContainer") || endsIn(step, "oclContents")) &&
                               (variables == nullptr || !variables->last().has(SyntaxKind::Type));
  node::Loop loop{
      *kind, declareVariables(scope, variables, reachesAnything ? Type::of(TypeKind::Any) : source.type.element())};
  Expr body = checkExpr(scope, step);
  Type type = loopType(scope, *kind, feature,
                       widens ? Type::of(source.type.collection, loop.variables.front().type) : source.type, body);
  return makeExpr(std::move(loop), std::move(type), feature.span, operandsOf(std::move(source), std::move(body)));
}

Expr collectExpr(const Scope& scope, Expr source, Binding element, Expr body, Span span) {
  Type type = collected(source.type, flattened(scope, body.type));
  return makeExpr(node::Loop{LoopKind::Collect, {std::move(element)}}, std::move(type), span,
                  operandsOf(std::move(source), std::move(body)));
}

}  // namespace specimen
