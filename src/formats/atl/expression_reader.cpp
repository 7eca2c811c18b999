#include "formats/atl/expression_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/vectors.hpp"

namespace specimen::atl {
namespace {

using DynamicKind = node::Dynamic::Kind;

Expr untyped(Expr::Node node, Span span, std::vector<Expr> operands = {}) {
  return makeExpr(std::move(node), Type::of(TypeKind::Any), span, std::move(operands));
}

Expr constant(Value value, TypeKind type, Span span) {
  return makeExpr(node::Literal{std::move(value)}, Type::of(type), span);
}

template <class... Exprs>
std::vector<Expr> listOf(Exprs... exprs) {
  std::vector<Expr> list;
  (list.push_back(std::move(exprs)), ...);
  return list;
}

std::optional<Op> inPlaceOperation(std::string_view name, std::size_t operands) {
  static const std::map<std::pair<std::string_view, std::size_t>, Op> operations{
      {{"+", 2}, Op::Concat},          {{"concat", 2}, Op::Concat},     {{"including", 2}, Op::Including},
      {{"append", 2}, Op::Append},     {{"union", 2}, Op::Union},       {{"excluding", 2}, Op::Excluding},
      {{"includes", 2}, Op::Includes}, {{"excludes", 2}, Op::Excludes}, {{"size", 1}, Op::Size},
      {{"isEmpty", 1}, Op::IsEmpty},   {{"notEmpty", 1}, Op::NotEmpty}, {{"last", 1}, Op::Last}};
  const auto found = operations.find({name, operands});
  return found != operations.end() ? std::optional(found->second) : std::nullopt;
}

CollectionKind collectionKindNamed(std::string_view name) {
  for (const CollectionKind kind : {CollectionKind::Set, CollectionKind::Bag, CollectionKind::OrderedSet}) {
    if (nameOf(kind) == name) return kind;
  }
  return CollectionKind::Sequence;
}

}  // namespace

Slot ExpressionReader::declare(std::string name) {
  scope.push_back(std::move(name));
  return static_cast<Slot>(scope.size() - 1);
}

Slot ExpressionReader::slotOf(const Syntax& name) {
  const auto found = std::find(scope.rbegin(), scope.rend(), name.text());
  if (found != scope.rend()) return static_cast<Slot>(scope.rend() - found - 1);
  const bool isHelper = std::ranges::count(unit_.helpers, name.text(), &Helper::name) > 0;
  errors_.add(name.span, fmt::format("unknown variable '{}'", name.text()),
              isHelper ? fmt::format("did you mean thisModule.{}?", name.text()) : suggestName(name.text(), scope));
  return 0;
}

void ExpressionReader::noteMetamodel(const Syntax& name) {
  if (std::ranges::count(unit_.metamodels, name.text(), &Name::text) == 0)
    unit_.metamodels.push_back({name.string(), name.span});
}

TypeName ExpressionReader::type(const Syntax& syntax) {
  if (syntax.is(SyntaxKind::Path)) {
    noteMetamodel(syntax[0]);
    return {syntax[0].string(), syntax[1].string(), syntax.span};
  }
  TypeName name{"", syntax[0].string(), syntax.span};
  if (const Syntax* parts = syntax.find(SyntaxKind::Parameters)) {
    for (const Syntax& part : parts->children) name.arguments.push_back(type(part[1]));
  } else {
    for (const Syntax& argument : std::span(syntax.children).subspan(1)) name.arguments.push_back(type(argument));
  }
  return name;
}

Expr ExpressionReader::dynamic(node::Dynamic::Kind kind, std::string name, Span span, std::vector<Expr> operands) {
  const std::optional<Op> inPlace = kind == DynamicKind::Call ? inPlaceOperation(name, operands.size()) : std::nullopt;
  return untyped(node::Dynamic{std::move(name), kind, inPlace, unit_.siteLimit++}, span, std::move(operands));
}

std::vector<Expr> ExpressionReader::readAll(std::span<const Syntax> items) {
  return mapped(items, [&](const Syntax& item) { return read(item); });
}

Expr ExpressionReader::literal(const Syntax& syntax) {
  const Span span = syntax.span;
  switch (syntax.kind) {
    case SyntaxKind::Integer: {
      const std::optional<Number> number = Number::parse(syntax.text());
      if (!number || *number > std::numeric_limits<std::int32_t>::max())
        errors_.add(span, "an Integer in ATL has 32 bits");
      return constant(Value::integer(number.value_or(0)), TypeKind::Integer, span);
    }
    case SyntaxKind::Real: {
      const double real = std::strtod(syntax.string().c_str(), nullptr);
      if (std::isinf(real)) errors_.add(span, "a Real in ATL is a double, which cannot be so large");
      return constant(Value::real(Number::fromDouble(std::isinf(real) ? 0 : real)), TypeKind::Real, span);
    }
    case SyntaxKind::String:
      try {
        return constant(Value::string(unquote(syntax)), TypeKind::String, span);
      } catch (const InputError& error) {
        errors_.add(error);
        return constant({}, TypeKind::Void, span);
      }
    case SyntaxKind::Boolean:
      return constant(Value::boolean(syntax.text() == "true"), TypeKind::Boolean, span);
    case SyntaxKind::EnumLiteral:
      return constant(enumLiteral(syntax[0].string()), TypeKind::Any, span);
    default:
      return constant({}, TypeKind::Void, span);
  }
}

Expr ExpressionReader::read(const Syntax& syntax) {
  const Span span = syntax.span;
  switch (syntax.kind) {
    case SyntaxKind::Parenthesized:
      return read(syntax[0]);
    case SyntaxKind::Name:
      if (syntax.text() == "thisModule") return dynamic(DynamicKind::Module, "", span);
      return untyped(node::Variable{slotOf(syntax)}, span);
    case SyntaxKind::Path:
    case SyntaxKind::Type: {
      const TypeName name = type(syntax);
      return dynamic(DynamicKind::Type, name.metamodel.empty() ? name.name : name.metamodel + "!" + name.name, span);
    }
    case SyntaxKind::CollectionLiteral:
      return makeExpr(node::CollectionLiteral{},
                      Type::of(collectionKindNamed(syntax[0].text()), Type::of(TypeKind::Any)), span,
                      readAll(std::span(syntax.children).subspan(1)));
    case SyntaxKind::MapLiteral:
      return dynamic(DynamicKind::Map, "", span, readAll(syntax.children));
    case SyntaxKind::TupleLiteral: {
      Type tuple = Type::of(TypeKind::Tuple);
      std::vector<Expr> parts;
      for (const Syntax& part : syntax.children) {
        tuple.names.push_back(part[0].string());
        tuple.parts.push_back(parts.emplace_back(read(part.last())).type);
      }
      return makeExpr(node::TupleLiteral{}, std::move(tuple), span, std::move(parts));
    }
    case SyntaxKind::If:
      return untyped(node::If{}, span, readAll(syntax.children));
    case SyntaxKind::Let: {
      Expr value = read(syntax[0][1]);
      const std::string name = syntax[0][0][0].string();
      const Binding variable{name, Type::of(TypeKind::Any), declare(name)};
      Expr body = read(syntax[1]);
      scope.pop_back();
      return untyped(node::Let{variable}, span, listOf(std::move(value), std::move(body)));
    }
    case SyntaxKind::Unary:
      if (syntax[0].text() == "not") return dynamic(DynamicKind::Call, "not", span, listOf(read(syntax[1])));
      return dynamic(DynamicKind::Call, "-", span,
                     listOf(constant(Value::integer(0), TypeKind::Integer, span), read(syntax[1])));
    case SyntaxKind::Binary: {
      Expr left = read(syntax[0]);
      return dynamic(DynamicKind::Call, syntax[1].string(), span, listOf(std::move(left), read(syntax[2])));
    }
    case SyntaxKind::Dot:
    case SyntaxKind::Arrow:
      return step(syntax);
    default:
      return literal(syntax);
  }
}

Expr ExpressionReader::step(const Syntax& syntax) {
  const bool isCall = syntax.children.size() > 2;
  const bool isSuper = isCall && syntax[0].is(SyntaxKind::Name) && syntax[0].text() == "super" &&
                       std::ranges::count(scope, "super") == 0;
  std::vector<Expr> operands = listOf(isSuper ? untyped(node::Variable{0}, syntax[0].span) : read(syntax[0]));
  if (!isCall) return dynamic(DynamicKind::Feature, syntax[1].string(), syntax.span, std::move(operands));
  if (syntax[2].has(SyntaxKind::Variables)) return loop(syntax, std::move(operands.front()));
  for (const Syntax& argument : syntax[2].children) operands.push_back(read(argument));
  return dynamic(isSuper ? DynamicKind::SuperCall : DynamicKind::Call, syntax[1].string(), syntax.span,
                 std::move(operands));
}

Expr ExpressionReader::loop(const Syntax& syntax, Expr source) {
  static const std::map<std::string_view, LoopKind> kinds{
      {"forAll", LoopKind::ForAll},     {"exists", LoopKind::Exists},         {"one", LoopKind::One},
      {"any", LoopKind::Any},           {"select", LoopKind::Select},         {"reject", LoopKind::Reject},
      {"isUnique", LoopKind::IsUnique}, {"collect", LoopKind::CollectNested}, {"sortedBy", LoopKind::SortedBy}};
  const Syntax& name = syntax[1];
  const Syntax& arguments = syntax[2];
  const Syntax* accumulator = arguments.find(SyntaxKind::Definition);
  std::vector<Expr> operands = listOf(std::move(source));
  if (accumulator != nullptr) operands.push_back(read(accumulator->last()));
  const std::size_t outer = scope.size();
  const auto bound = [&](const Syntax& each) {
    return Binding{each.string(), Type::of(TypeKind::Any), declare(each.string())};
  };
  std::vector<Binding> variables = mapped(arguments[0].children, bound);
  const Binding result = accumulator != nullptr ? bound((*accumulator)[0][0]) : Binding();
  operands.push_back(read(arguments.last()));
  scope.resize(outer);

  if (name.text() == "iterate" && accumulator != nullptr)
    return untyped(node::Iterate{std::move(variables), result}, syntax.span, std::move(operands));
  const auto kind = kinds.find(name.text());
  if (name.text() == "iterate" || accumulator != nullptr)
    errors_.fail(name.span, "'iterate', and no other loop, has an accumulator");
  if (kind == kinds.end())
    errors_.failUnknown("iterator", name.text(), name.span,
                        mapped(kinds, [](const auto& each) { return std::string(each.first); }));
  if (variables.size() > 1 && kind->second != LoopKind::ForAll && kind->second != LoopKind::Exists)
    errors_.fail(arguments[0].span, fmt::format("'{}' takes one variable", name.text()));
  return untyped(node::Loop{kind->second, std::move(variables)}, syntax.span, std::move(operands));
}

}  // namespace specimen::atl
