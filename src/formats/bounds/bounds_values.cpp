#include "formats/bounds/bounds_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <set>

#include "base/diagnostic.hpp"
#include "formats/syntax/syntax_error.hpp"
#include "model/metamodel.hpp"

namespace specimen {
namespace {

[[noreturn]] void refuseValue(const Syntax& syntax, std::string_view expected, std::string hint = {}) {
  if (syntax.is(SyntaxKind::Words)) refuseStrayCharacters(syntax.span);
  throw InputError(syntax.span, fmt::format("expected {}", expected), std::move(hint));
}

std::optional<Number> parseNumber(std::string_view text) {
  const std::size_t first = std::min(text.find_first_not_of(" \t+"), text.size());
  return Number::parse(text.substr(first, text.find_last_not_of(" \t") + 1 - first));
}

std::optional<Number> parseFraction(std::string_view text) {
  const std::size_t slash = text.find('/');
  auto numerator = parseNumber(text.substr(0, slash));
  if (slash == std::string_view::npos) return numerator;
  const auto denominator = parseNumber(text.substr(slash + 1));
  if (!numerator || !denominator || denominator->sign() == 0) return std::nullopt;
  return *numerator / *denominator;
}

Value enumValue(const Enumeration& type, const Syntax& syntax) {
  std::string name = wordOf(syntax);
  for (const std::string& prefix : {std::string("#"), type.name + "::"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  const auto found = std::ranges::find(type.literals, name);
  if (found == type.literals.end()) refuseValue(syntax, "a literal of " + type.name, suggestName(name, type.literals));
  return Value(EnumLiteral{&type, static_cast<std::uint32_t>(found - type.literals.begin())});
}

/// The Model Validator writes `Set{...}` whatever the kind, so the type decides.
Value collectionValue(const Model& model, const Syntax& syntax, const Type& type, const ObjectLookup& objects) {
  std::vector<Value> elements;
  for (const Syntax& element : elementsOf(syntax)) elements.push_back(valueOf(model, element, type.element(), objects));
  const bool isAbstract = type.collection == CollectionKind::Collection;
  return Value::collection(isAbstract ? CollectionKind::Set : type.collection, std::move(elements));
}

}  // namespace

std::int64_t countOf(const Syntax& syntax) {
  const auto number = parseNumber(syntax.text());
  if (!number || !number->isWhole() || *number < -1)
    refuseValue(syntax, "a whole number: 0 or more, or -1", syntax.text() == "*" ? "write -1 for no limit" : "");
  if (!number->toInt()) throw InputError(syntax.span, "this number is too large");
  return *number->toInt();
}

Number numberOf(const Syntax& syntax, bool isReal) {
  const auto number = parseFraction(syntax.text());
  if (!number || (!isReal && !number->isWhole())) refuseValue(syntax, isReal ? "a number" : "a whole number");
  return *number;
}

std::string wordOf(const Syntax& syntax) {
  if (syntax.is(SyntaxKind::String)) return unquote(syntax);
  if (!syntax.is(SyntaxKind::Words)) refuseValue(syntax, "a single value");
  refuseStrayCharacters(syntax.span);
  return syntax.string();
}

std::size_t choiceOf(const Syntax& syntax, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, boost::to_lower_copy(syntax.string(), std::locale::classic()));
  if (found == choices.end()) refuseValue(syntax, fmt::format("'{}'", fmt::join(choices, "' or '")));
  return static_cast<std::size_t>(found - choices.begin());
}

std::span<const Syntax> elementsOf(const Syntax& syntax) {
  if (!syntax.is(SyntaxKind::CollectionLiteral)) refuseValue(syntax, "a set, such as Set{a, b}");
  return std::span(syntax.children).subspan(1);
}

Value valueOf(const Model& model, const Syntax& syntax, const Type& type, const ObjectLookup& objects) {
  if (syntax.text() == "null" || syntax.text() == "Undefined" || syntax.text() == "Undefined_Set") return {};
  switch (type.kind) {
    case TypeKind::Boolean:
      return Value::boolean(choiceOf(syntax, {"true", "false"}) == 0);
    case TypeKind::UnlimitedNatural:
      return syntax.text() == "*" ? Value(Unlimited{}) : Value::integer(numberOf(syntax, false));
    case TypeKind::Integer:
      return Value::integer(numberOf(syntax, false));
    case TypeKind::Real:
      return Value::real(numberOf(syntax, true));
    case TypeKind::String:
      return Value::string(wordOf(syntax));
    case TypeKind::Enum:
      return enumValue(model.enums[type.enumId()], syntax);
    case TypeKind::Collection:
      return collectionValue(model, syntax, type, objects);
    default:
      if (type.is(TypeKind::Class) && model.classes[type.classId()].kind == ClassKind::Class) {
        return Value(objects(syntax, type.classId()));
      }
      throw InputError(syntax.span, "a bounds file cannot state values of type " + toString(model, type));
  }
}

std::vector<Value> domainOf(const Model& model, const Syntax& syntax, const Type& type,
                            std::optional<AttributeId> attribute, const ObjectLookup& objects) {
  std::vector<Value> values;
  std::set<Value> seen;
  for (const Syntax& element : elementsOf(syntax)) {
    Value value = valueOf(model, element, type, objects);
    if (attribute) value = requireHeld(model, *attribute, value, element.span);
    if (!value.isNull() && seen.insert(value).second) values.push_back(std::move(value));
  }
  return values;
}

Value requireHeld(const Model& model, AttributeId attribute, const Value& value, Span span) {
  if (std::optional<Value> held = heldValue(model, attribute, value)) return std::move(*held);
  throw InputError(span, fmt::format("'{}' takes a date, not {}", model.attributes[attribute].name, toString(value)),
                   "write it as '2024-03-01' or '2024-03-01T09:30:00+0100'");
}

}  // namespace specimen
