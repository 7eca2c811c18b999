#include "model/values/value_text.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/overloaded.hpp"

namespace specimen {
namespace {

/// A positive number as d.ddd times a power of ten.
struct Scientific {
  std::string digits;
  std::int64_t exponent = 0;
};

/// The fewest digits that identify the nearest double. A number past the range of doubles is first scaled into it.
Scientific scientificOf(Number number) {
  constexpr std::int64_t stride = 300;
  Scientific result;
  while (!std::isnormal(number.toDouble())) {
    const std::int64_t shift = number > 1 ? stride : -stride;
    number = number / *Number(10).power(shift);
    result.exponent += shift;
  }
  std::array<char, 32> buffer{};
  const std::string text(
      buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number.toDouble(), std::chars_format::scientific).ptr);
  const std::size_t mark = text.find('e');
  result.digits = text.substr(0, mark);
  std::erase(result.digits, '.');
  result.exponent += std::stoi(text.substr(mark + 1));
  return result;
}

std::string withPoint(std::string digits, std::size_t wholeDigits) {
  if (digits.size() <= wholeDigits) digits.resize(wholeDigits + 1, '0');
  return digits.insert(wholeDigits, ".");
}

/// As Java prints a double.
std::string realText(const Number& number) {
  if (number.sign() == 0) return "0.0";
  if (number.sign() < 0) return "-" + realText(-number);
  const auto [digits, exponent] = scientificOf(number);
  if (exponent >= 7 || exponent < -3) return fmt::format("{}E{}", withPoint(digits, 1), exponent);
  if (exponent < 0) return withPoint(std::string(-exponent, '0') + digits, 1);
  return withPoint(digits, exponent + 1);
}

std::string exactRealText(const Number& number) {
  const std::string rounded = realText(number);
  return Number::parse(rounded) == number ? rounded : number.toString();
}

using RealText = std::string (*)(const Number&);

void print(const Value& value, RealText ofReal, std::string& text);

void print(const Collection& collection, RealText ofReal, std::string& text) {
  text.append(nameOf(collection.kind)).append("{");
  for (const Value& element : collection.elements) {
    if (&element != &collection.elements.front()) text += ",";
    print(element, ofReal, text);
  }
  text += "}";
}

void print(const Tuple& tuple, RealText ofReal, std::string& text) {
  if (tuple.isLink()) {
    for (const Value& end : tuple.parts) text.append(toString(end)).append("_");
    text += tuple.dataTypeName;
    return;
  }
  text.append(tuple.dataType ? tuple.dataTypeName : "Tuple").append("{");
  for (std::size_t i = 0; i < tuple.parts.size(); ++i) {
    if (i > 0) text += tuple.dataType ? ", " : ",";
    text.append(tuple.names[i]).append("=");
    print(tuple.parts[i], ofReal, text);
  }
  text += "}";
}

void print(const Value& value, RealText ofReal, std::string& text) {
  std::visit(Overloaded{
                 [&](Null) { text += "null"; },
                 [&](Invalid) { text += "invalid"; },
                 [&](Unlimited) { text += "*"; },
                 [&](bool truth) { text += truth ? "true" : "false"; },
                 [&](const Numeric& it) { text += it.isReal ? ofReal(it.number) : it.number.toString(); },
                 [&](const Text& it) { text.append("'").append(*it).append("'"); },
                 [&](const EnumLiteral& it) { text += it.type->name + "::" + it.type->literals[it.index]; },
                 [&](const ObjectRef& object) { text += object->name; },
                 [&](const auto& composite) { print(*composite, ofReal, text); },
             },
             value.data());
}

}  // namespace

std::string toExactString(const Value& value) {
  std::string text;
  print(value, exactRealText, text);
  return text;
}

std::string toString(const Value& value) {
  std::string text;
  print(value, realText, text);
  return text;
}

}  // namespace specimen
