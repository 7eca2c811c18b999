#include <unicode/locid.h>
#include <unicode/regex.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <functional>

#include "base/diagnostic.hpp"
#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "eval/primitives.hpp"

namespace specimen::primitive {
namespace {

icu::UnicodeString unicodeOf(const Value& value) {
  return icu::UnicodeString::fromUTF8(*value.asString());
}

Value valueOf(const icu::UnicodeString& unicode) {
  std::string bytes;
  unicode.toUTF8String(bytes);
  return Value::string(std::move(bytes));
}

/// Null unless both are positions in the text, in order.
Value between(const std::string& text, const Value& first, const Value& last) {
  const auto to = positionUpTo(countCodePoints(text), last);
  const auto from = positionUpTo(to.value_or(0), first);
  return from ? Value::string(std::string(lastCodePoints(firstCodePoints(text, *to), *to - *from + 1))) : Value();
}

/// Folds each character by itself, as Java does, so that 'ß' is not 'ss'.
icu::UnicodeString folded(const Value& value) {
  const icu::UnicodeString text = unicodeOf(value);
  icu::UnicodeString result;
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    result.append(u_tolower(u_toupper(text.char32At(i))));
  }
  return result;
}

}  // namespace

Value length(const Arguments& arguments) {
  return integerOf(countCodePoints(*arguments[0].asString()));
}

Value concat(const Arguments& arguments) {
  return Value::string(*arguments[0].asString() + *arguments[1].asString());
}

Value substring(const Arguments& arguments) {
  const Value part = between(*arguments[0].asString(), arguments[1], arguments[2]);
  return part.isNull() ? Value::string("") : part;
}

Value characterAt(const Arguments& arguments) {
  return between(*arguments[0].asString(), arguments[1], arguments[1]);
}

Value find(const Arguments& arguments) {
  const std::string_view whole = *arguments[0].asString();
  const std::string& part = *arguments[1].asString();
  // Unlike `find`, this searcher does not take quadratic time on repetitive text.
  const auto found = std::search(whole.begin(), whole.end(), std::boyer_moore_searcher(part.begin(), part.end()));
  return integerOf(found == whole.end() ? 0 : countCodePoints({whole.begin(), found}) + 1);
}

Value characters(const Arguments& arguments) {
  std::string_view rest = *arguments[0].asString();
  requireCollectionSize(countCodePoints(rest));
  std::vector<Value> elements;
  while (!rest.empty()) {
    const std::string_view character = firstCodePoints(rest, 1);
    elements.push_back(Value::string(std::string(character)));
    rest.remove_prefix(character.size());
  }
  return Value::collection(CollectionKind::Sequence, std::move(elements));
}

Value split(const Arguments& arguments) {
  constexpr std::size_t stepsPerTick = 10'000;  // The unit of ICU's time limit, which counts work and reads no clock.
  const icu::UnicodeString whole = unicodeOf(arguments[0]);
  UErrorCode status = U_ZERO_ERROR;
  icu::RegexMatcher matcher(unicodeOf(arguments[1]), whole, 0, status);
  if (U_FAILURE(status)) return {};
  matcher.setTimeLimit(limits::loopSteps / stepsPerTick, status);

  std::vector<Value> parts;
  std::int32_t start = 0;
  while (matcher.find(status)) {
    if (matcher.end(status) == 0) continue;
    parts.push_back(valueOf(whole.tempSubStringBetween(start, matcher.start(status))));
    requireCollectionSize(parts.size());
    start = matcher.end(status);
  }
  if (U_FAILURE(status)) throw LimitReached("the regular expression of split takes too many steps");
  parts.push_back(valueOf(whole.tempSubStringBetween(start)));
  while (start > 0 && !parts.empty() && parts.back().asString()->empty()) parts.pop_back();
  return Value::collection(CollectionKind::Sequence, std::move(parts));
}

Value toUpper(const Arguments& arguments) {
  return valueOf(unicodeOf(arguments[0]).toUpper(icu::Locale::getRoot()));
}

Value toLower(const Arguments& arguments) {
  return valueOf(unicodeOf(arguments[0]).toLower(icu::Locale::getRoot()));
}

Value equalsIgnoreCase(const Arguments& arguments) {
  return Value::boolean(folded(arguments[0]) == folded(arguments[1]));
}

Value toInteger(const Arguments& arguments) {
  const std::string& digits = *arguments[0].asString();
  auto number = digits.find_first_of(".eE") == std::string::npos ? Number::parse(digits) : std::nullopt;
  return number ? Value::integer(std::move(*number)) : Value();
}

Value toReal(const Arguments& arguments) {
  // Java allows white space around the number, and the suffix of a float or double literal.
  const auto isBlank = [](unsigned char character) { return character <= ' '; };
  std::string_view digits = *arguments[0].asString();
  while (!digits.empty() && isBlank(digits.front())) digits.remove_prefix(1);
  while (!digits.empty() && isBlank(digits.back())) digits.remove_suffix(1);
  if (!digits.empty() && digits.find_last_of("dDfF") == digits.size() - 1) digits.remove_suffix(1);
  auto number = Number::parse(digits);
  return number ? Value::real(std::move(*number)) : Value();
}

Value toBoolean(const Arguments& arguments) {
  return Value::boolean(folded(arguments[0]) == u"true");
}

}  // namespace specimen::primitive
