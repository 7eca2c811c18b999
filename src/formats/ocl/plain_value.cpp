#include "formats/ocl/plain_value.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "formats/ocl/check_expr.hpp"
#include "formats/ocl/literal.hpp"

namespace specimen {
namespace {

bool isPlainDigit(char byte) {
  return byte >= '0' && byte <= '9';
}

bool isInPlainWord(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || isPlainDigit(byte) || byte == '_';
}

template <class Predicate>
std::size_t endOfRun(std::string_view text, std::size_t start, const Predicate& belongs) {
  while (start < text.size() && belongs(text[start])) ++start;
  return start;
}

std::optional<Value> takeSignedFraction(PlainTokens& tokens) {
  const bool isNegative = tokens.takeSymbol("-");
  std::optional<Numeric> numeric = tokens.takeNumber();
  if (!numeric) return std::nullopt;
  if (isNegative) numeric->number = -numeric->number;
  if (!tokens.takeSymbol("/")) return Value(std::move(*numeric));
  const std::optional<Numeric> divisor = tokens.takeNumber();
  if (!divisor || divisor->number.sign() == 0) return std::nullopt;
  return Value::real(numeric->number / divisor->number);
}

Type typeOfPlain(const Value& value) {
  if (const Numeric* numeric = value.asNumeric()) return Type::of(numeric->isReal ? TypeKind::Real : TypeKind::Integer);
  if (const EnumLiteral* literal = value.asEnum()) return Type::of(literal->type->id);
  if (const Identity* object = value.asObject()) return Type::of(object->cls);
  if (value.isNull()) return {};
  return Type::of(value.asString() != nullptr ? TypeKind::String : TypeKind::Boolean);
}

}  // namespace

std::string_view PlainTokens::skip(std::size_t length) {
  const std::string_view token = line_.substr(next_, length);
  if (length > 0) end_ = next_ + length;
  next_ = endOfRun(line_, next_ + length, [](char byte) { return byte == ' ' || byte == '\t'; });
  return token;
}

bool PlainTokens::takeSymbol(std::string_view symbol) {
  return peek() == symbol.front() && rest().starts_with(symbol) && !skip(symbol.size()).empty();
}

bool PlainTokens::takeKeyword(std::string_view keyword) {
  return peek() == keyword.front() && endOfRun(rest(), 0, isInPlainWord) == keyword.size() && takeSymbol(keyword);
}

std::string_view PlainTokens::takeWord() {
  return skip(endOfRun(rest(), 0, isInPlainWord));
}

std::string_view PlainTokens::takeName() {
  const std::string_view word = takeWord();
  return isPlainName(word) && !isReservedInOmg(word) ? word : std::string_view();
}

std::string_view PlainTokens::takeEnumLiteral() {
  const std::size_t length =
      endOfRun(rest(), 0, [](char byte) { return isInPlainWord(byte) || byte == ':' || byte == '#'; });
  return skip(peek() == '#' || rest().substr(0, length).find(':') != std::string_view::npos ? length : 0);
}

std::optional<Numeric> PlainTokens::takeNumber() {
  constexpr std::size_t mostDigits = 100;  // Far below the limit on numbers.
  const std::string_view text = rest();
  const std::size_t whole = endOfRun(text, 0, isPlainDigit);
  const bool isReal = whole + 1 < text.size() && text[whole] == '.' && isPlainDigit(text[whole + 1]);
  const std::size_t length = isReal ? endOfRun(text, whole + 1, isPlainDigit) : whole;
  if (whole == 0 || length > mostDigits) return std::nullopt;
  return Numeric{Number::parse(skip(length)).value(), isReal};
}

std::optional<std::string> PlainTokens::takeString() {
  if (peek() != '\'') return std::nullopt;
  const std::string_view text = rest();
  std::string meaning;
  for (std::size_t start = 1;;) {
    // The first byte of U+FFFD, which may stand for bytes that are not UTF-8.
    const std::size_t end =
        endOfRun(text, start, [](char byte) { return byte != '\'' && byte != '\\' && byte != '\xEF'; });
    meaning += text.substr(start, end - start);
    if (text.substr(end).starts_with('\'')) {
      skip(end + 1);
      return meaning;
    }
    if (const std::string_view escape = text.substr(end, 2); escape != "\\'" && escape != "\\\\") return std::nullopt;
    meaning += text[end + 1];
    start = end + 2;
  }
}

std::optional<Value> PlainValues::take(PlainTokens& tokens, const Scope& scope, const Type& type) {
  std::optional<Value> value = takeAny(tokens, scope);
  if (value && !conforms(scope.model, typeOfPlain(*value), type)) value.reset();
  return value;
}

ObjectRef PlainValues::takeObject(PlainTokens& tokens, const Scope& scope) {
  const std::string_view name = tokens.takeName();
  if (name.empty() || (!scope.variables.all().empty() && scope.variables.find(name) != nullptr)) return nullptr;
  const ObjectModel& objects = *scope.objects;
  const bool isLast = lastObject_ && lastObject_->name == name && objects.contains(lastObject_->id) &&
                      objects[lastObject_->id].identity == lastObject_;
  if (!isLast) lastObject_ = objects.find(name);
  return lastObject_;
}

std::optional<Value> PlainValues::takeAny(PlainTokens& tokens, const Scope& scope) {
  if (tokens.peek() == '-' || isPlainDigit(tokens.peek())) return takeSignedFraction(tokens);
  if (tokens.peek() == '\'') {
    std::optional<std::string> text = tokens.takeString();
    if (!text || text->size() > limits::stringBytes) return std::nullopt;
    return Value::string(std::move(*text));
  }
  if (const std::string_view text = tokens.takeEnumLiteral(); !text.empty()) return enumLiteral(text, scope);
  if (tokens.takeKeyword("null")) return Value();
  if (tokens.takeKeyword("true")) return Value::boolean(true);
  if (tokens.takeKeyword("false")) return Value::boolean(false);
  ObjectRef object = takeObject(tokens, scope);
  return object ? std::optional(Value(std::move(object))) : std::nullopt;
}

std::optional<Value> PlainValues::enumLiteral(std::string_view text, const Scope& scope) {
  if (const auto known = enumLiterals_.find(text); known != enumLiterals_.end()) return known->second;
  // In a net, `#literal` takes its type from where it stands.
  if (scope.model.net && text.starts_with('#')) return std::nullopt;
  try {
    Sources sources;
    Errors faults;
    Scope bare{.model = scope.model, .names = scope.names, .errors = faults};
    const Syntax syntax = parse(Language::Expression, wholeOf(sources.add("a value", text)), scope.model.dialect);
    const std::optional<Expr> expr = attempt([&] { return checkExpr(bare, syntax[0]); });
    const auto* literal = expr && faults.found().empty() ? expr->as<node::Literal>() : nullptr;
    if (literal == nullptr || literal->value.asEnum() == nullptr) return std::nullopt;
    return enumLiterals_.emplace(text, literal->value).first->second;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace specimen
