#include "formats/xmi/read_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "base/diagnostic.hpp"
#include "model/values/floating_point.hpp"

namespace specimen {
namespace {

std::optional<Number> numberInXmi(std::string_view text, bool isReal) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (isReal && (text == "Infinity" || text == "INF")) return infinity();
  if (isReal && (text == "-Infinity" || text == "-INF")) return -infinity();
  if (isReal && !text.empty() && std::string_view("fFdD").find(text.back()) != std::string_view::npos)
    text.remove_suffix(1);
  if (!isReal && text.find_first_not_of("-0123456789") != std::string_view::npos) return std::nullopt;
  return Number::parse(text);
}

}  // namespace

Value valueOfXmiText(const Model& model, AttributeId attribute, std::string_view text, Span place) {
  const Attribute& declared = model.attributes[attribute];
  const EcoreAttribute& traits = model.metamodel->attributes[attribute];
  const Type& type = declared.type.is(TypeKind::Collection) ? declared.type.element() : declared.type;
  const auto refusal = [&](std::string_view needed, std::string hint = {}) {
    return InputError(place, fmt::format("'{}' takes {}, not '{}'", declared.name, needed, text), std::move(hint));
  };
  if (type.is(TypeKind::String) && !isDate(traits.form)) return Value::string(std::string(text));
  // XML Schema allows blanks around any value but a string.
  if (!type.is(TypeKind::Enum) && text.size() > 1) text = boost::trim_copy(text);
  if (isDate(traits.form)) {
    // Any other text breaks a rule.
    const Value written = Value::string(std::string(text));
    return heldValue(model, attribute, written).value_or(written);
  }
  if (type.is(TypeKind::Boolean)) {
    if (boost::iequals(text, "true") || text == "1") return Value::boolean(true);
    if (boost::iequals(text, "false") || text == "0") return Value::boolean(false);
    throw refusal("true or false");
  }
  if (type.is(TypeKind::Enum)) {
    const Enumeration& enumeration = model.enums[type.enumId()];
    const std::vector<std::string>& texts = model.metamodel->enums[type.enumId()].texts;
    const auto found = std::ranges::find(texts, text);
    if (found != texts.end())
      return Value(EnumLiteral{&enumeration, static_cast<std::uint32_t>(found - texts.begin())});
    throw refusal("a literal of " + enumeration.name, fmt::format("these are {}", fmt::join(texts, ", ")));
  }
  const bool isReal = type.is(TypeKind::Real);
  std::optional<Number> number = numberInXmi(text, isReal);
  if (!number && traits.form == TextForm::Character && text.size() == 1) number = text.front();
  if (!number) throw refusal(isReal ? "a number" : "a whole number");
  if (traits.range && (*number < traits.range->first || *number > traits.range->second)) {
    throw refusal(
        fmt::format("a number from {} to {}", traits.range->first.toString(), traits.range->second.toString()));
  }
  return Value(Numeric{isReal ? asLoaded(*number, traits.form) : *number, isReal});
}

}  // namespace specimen
