#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/utf8.hpp"
#include "eval/library/primitives.hpp"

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

/// The offset of the first occurrence at or after `start`. The C library's Two-Way search is linear, where
/// `find` and Boyer-Moore are quadratic on repetitive text.
std::size_t offsetOf(std::string_view part, std::string_view whole, std::size_t start = 0) {
  const std::string_view rest = whole.substr(start);
  const void* found = memmem(rest.data(), rest.size(), part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - whole.data();
}

/// Java's `trim` takes off every control character.
std::string_view trimmed(std::string_view text) {
  const auto isBlank = [](unsigned char character) { return character <= ' '; };
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

Value length(const Arguments& arguments) {
  return integerOf(countCodePoints(*arguments[0].asString()));
}

Value concat(const Arguments& arguments) {
  return Value::string(*arguments[0].asString() + *arguments[1].asString());
}

Value substring(const Arguments& arguments) {
  return between(*arguments[0].asString(), arguments[1], arguments[2]);
}

Value substringOrEmpty(const Arguments& arguments) {
  const Value part = substring(arguments);
  return part.isNull() ? Value::string("") : part;
}

Value characterAt(const Arguments& arguments) {
  return between(*arguments[0].asString(), arguments[1], arguments[1]);
}

Value find(const Arguments& arguments) {
  const std::string_view whole = *arguments[0].asString();
  const std::size_t offset = offsetOf(*arguments[1].asString(), whole);
  return integerOf(offset >= whole.size() ? 0 : countCodePoints(whole.substr(0, offset)) + 1);
}

Value findLast(const Arguments& arguments) {
  const std::string& whole = *arguments[0].asString();
  const std::string& part = *arguments[1].asString();
  const std::size_t after =
      offsetOf(std::string(part.rbegin(), part.rend()), std::string(whole.rbegin(), whole.rend()));
  return integerOf(after > whole.size() ? 0 : countCodePoints(whole.substr(0, whole.size() - after - part.size())) + 1);
}

Value startsWith(const Arguments& arguments) {
  return Value::boolean(arguments[0].asString()->starts_with(*arguments[1].asString()));
}

Value endsWith(const Arguments& arguments) {
  return Value::boolean(arguments[0].asString()->ends_with(*arguments[1].asString()));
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

Value substituteAll(const Arguments& arguments) {
  const std::string_view whole = *arguments[0].asString();
  const std::string& old = *arguments[1].asString();
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = offsetOf(old, whole); at != std::string_view::npos;) {
    result.append(whole.substr(copied, at - copied)).append(*arguments[2].asString());
    requireStringSize(result.size());
    copied = at + old.size();
    // The empty string occurs before each character, and at the end.
    const std::size_t next = old.empty() ? at + firstCodePoints(whole.substr(at), 1).size() : copied;
    at = next > at ? offsetOf(old, whole, next) : std::string_view::npos;
  }
  return Value::string(std::move(result.append(whole.substr(copied))));
}

Value substituteFirst(const Arguments& arguments) {
  std::string whole = *arguments[0].asString();
  const std::string& old = *arguments[1].asString();
  const std::size_t at = offsetOf(old, whole);
  if (at == std::string_view::npos) return {};
  return Value::string(std::move(whole.replace(at, old.size(), *arguments[2].asString())));
}

Value trim(const Arguments& arguments) {
  return Value::string(std::string(trimmed(*arguments[0].asString())));
}

Value tokenize(const Arguments& arguments) {
  const Value text = characters(arguments);
  const Value delimiters = characters({arguments.values.subspan(1), arguments.result});
  const Value sorted = Value::collection(CollectionKind::Set, delimiters.asCollection()->elements);
  std::vector<Value> tokens;
  std::string token;
  for (const Value& character : text.asCollection()->elements) {
    if (!std::ranges::binary_search(sorted.asCollection()->elements, character)) {
      token += *character.asString();
      continue;
    }
    if (!token.empty()) tokens.push_back(Value::string(std::exchange(token, {})));
    if (arguments[2].isTrue()) tokens.push_back(character);
  }
  if (!token.empty()) tokens.push_back(Value::string(std::move(token)));
  return Value::collection(CollectionKind::Sequence, std::move(tokens));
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
  std::string_view digits = trimmed(*arguments[0].asString());
  if (!digits.empty() && digits.find_last_of("dDfF") == digits.size() - 1) digits.remove_suffix(1);
  auto number = Number::parse(digits);
  return number ? Value::real(std::move(*number)) : Value();
}

Value toBoolean(const Arguments& arguments) {
  return Value::boolean(folded(arguments[0]) == u"true");
}

Value spellsTrue(const Arguments& arguments) {
  return Value::boolean(*arguments[0].asString() == "true");
}

}  // namespace specimen::primitive
