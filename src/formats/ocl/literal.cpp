#include "formats/ocl/literal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/diagnostic.hpp"
#include "base/overloaded.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "formats/syntax/spelling.hpp"

namespace specimen {
namespace {

// clang-format off
constexpr std::string_view reservedWords[] = {
    "Bag", "Collection", "OrderedSet", "Sequence", "Set", "Tuple", "Undefined", "allInstances", "and", "assign",
    "begin", "between", "byUseId", "create", "declare", "delete", "destroy", "div", "do", "else", "end", "endif",
    "execute", "false", "for", "from", "if", "implies", "in", "insert", "into", "iterate", "let", "new", "not", "null",
    "oclAsType", "oclEmpty", "oclInState", "oclIsInState", "oclIsKindOf", "oclIsTypeOf", "oclUndefined", "openter",
    "opexit", "or", "pre", "selectByKind", "selectByType", "set", "then", "true", "while", "xor"};
// clang-format on

constexpr std::int64_t largestIntegerOfUse = std::numeric_limits<std::int32_t>::max();

std::string integerLiteral(const Number& number) {
  // USE reads the sign apart from the digits, and these digits alone overflow.
  if (number == -largestIntegerOfUse - 1) return fmt::format("{} - 1", -largestIntegerOfUse);
  return number.toString();
}

class LiteralWriter {
 public:
  explicit LiteralWriter(const Model& model) : model_(model) {}

  /// USE finds no common type for tuples whose parts differ in type (as null does from 1), so the tuples within a
  /// collection declare the types of their parts.
  std::string write(const Value& value, const Type& type, bool inCollection) const {
    return std::visit(
        Overloaded{
            [](Null) -> std::string { return "null"; }, [](Invalid) -> std::string { return "invalid"; },
            [](Unlimited) -> std::string { return "*"; },
            [](bool truth) -> std::string { return truth ? "true" : "false"; },
            [](const Numeric& numeric) { return (numeric.isReal ? realLiteral : integerLiteral)(numeric.number); },
            [](const Text& text) { return quote(*text); },
            [&](const EnumLiteral& literal) {
              return spelled(model_, literal.type->name + "::" + literal.type->literals[literal.index]);
            },
            [&](const ObjectRef& object) { return referenceTo(model_, *object); },
            [&](const std::shared_ptr<const Collection>& elements) { return collection(*elements, type); },
            [&](const std::shared_ptr<const Tuple>& parts) {
              return parts->dataType ? construction(*parts) : tuple(*parts, type, inCollection);
            }},
        value.data());
  }

 private:
  std::string collection(const Collection& collection, const Type& type) const {
    // In USE, the sum of an empty collection is a Real unless the value itself says that it holds Integers.
    if (collection.elements.empty() && type.is(TypeKind::Collection) && type.element().is(TypeKind::Integer)) {
      return fmt::format("oclEmpty({}(Integer))", nameOf(collection.kind));
    }
    const Type& single = type.is(TypeKind::Collection) ? type.element() : type;
    const auto items = mapped(collection.elements, [&](const Value& element) { return write(element, single, true); });
    return fmt::format("{}{{{}}}", nameOf(collection.kind), fmt::join(items, ", "));
  }

  std::string tuple(const Tuple& tuple, const Type& type, bool declareTypes) const {
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < tuple.parts.size(); ++index) {
      const std::size_t declared = std::ranges::find(type.names, tuple.names[index]) - type.names.begin();
      const bool isKnown = declared < type.names.size();
      const Type partType = isKnown ? type.parts[declared] : Type::of(TypeKind::Any);
      parts.push_back(fmt::format("{}{} = {}", tuple.names[index],
                                  isKnown && declareTypes ? " : " + toString(model_, partType) : "",
                                  write(tuple.parts[index], partType, false)));
    }
    return fmt::format("Tuple{{{}}}", fmt::join(parts, ", "));
  }

  std::string construction(const Tuple& value) const {
    const Class& dataType = model_.classes[*value.dataType];
    for (const OperationId id : dataType.operations) {
      if (model_.operations[id].name != dataType.name) continue;
      std::vector<std::string> arguments;
      for (const Parameter& parameter : model_.operations[id].parameters) {
        const Value* part = value.find(parameter.name);
        arguments.push_back(write(part != nullptr ? *part : Value(), parameter.type, false));
      }
      return fmt::format("{}({})", dataType.name, fmt::join(arguments, ", "));
    }
    throw InternalError(fmt::format("a value of the data type {}, which has no constructor", dataType.name));
  }

  const Model& model_;
};

}  // namespace

bool isPlainName(std::string_view name) {
  static_assert(std::ranges::is_sorted(reservedWords));
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  return !name.empty() && isLetter(name.front()) &&
         std::ranges::all_of(name, [&](char c) { return isLetter(c) || (c >= '0' && c <= '9'); }) &&
         (!isLetter(name.back()) || !std::ranges::binary_search(reservedWords, name));
}

std::string literalOf(const Model& model, const Value& value, const Type& type) {
  return LiteralWriter(model).write(value, type, false);
}

std::string referenceTo(const Model& model, const Identity& object) {
  const bool namesAType = model.findClass(object.name) || model.findAssociation(object.name);
  // USE never reads a marking, so a token's name need not be ASCII.
  const bool isBeyondAscii =
      model.net && std::ranges::any_of(object.name, [](char byte) { return (byte & 0x80) != 0; });
  if ((isBeyondAscii || isPlainName(object.name)) && !namesAType && spelled(model, object.name) == object.name)
    return object.name;
  return fmt::format("{}.byUseId({})", spelled(model, model.classes[object.cls].name), quote(object.name));
}

std::string realLiteral(const Number& number) {
  // The decimals end if the denominator has no factors but those of ten, and each takes away a 2 and a 5.
  Number rest = number.denominator();
  Number scale = 1;
  std::size_t decimals = 0;
  for (Number common = greatestCommonDivisor(rest, 10); decimals == 0 || common != 1; ++decimals) {
    rest = rest.quotient(common);
    common = greatestCommonDivisor(rest, 10);
    scale = scale * 10;
  }
  if (rest != 1) {
    const auto operand = [](const Number& whole) {
      return whole.toString() + (whole.abs() > largestIntegerOfUse ? ".0" : "");
    };
    return operand(number.numerator()) + " / " + operand(number.denominator());
  }
  std::string digits = (number.abs() * scale).toString();
  if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
  digits.insert(digits.size() - decimals, ".");
  return (number.sign() < 0 ? "-" : "") + digits;
}

std::string quote(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '\'' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  // The escapes that `printable` uses are OCL's.
  return "'" + printable(escaped) + "'";
}

}  // namespace specimen
