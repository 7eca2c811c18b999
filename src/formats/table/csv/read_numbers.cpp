#include "formats/table/csv/read_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "formats/table/csv/csv_records.hpp"

namespace specimen::relational {
namespace {

/// As in "1.234" and "-12,500".
bool mayGroupThousands(std::string_view text, std::size_t mark) {
  const std::size_t first = text.find_first_not_of("+-");
  return text.size() - mark == 4 && mark > first && mark - first <= 3 && text[first] != '0' &&
         text.find_first_of("eE") == std::string_view::npos;
}

[[noreturn]] void refuseDoubtful(Span span) {
  throw InputError(span, "this number is ambiguous: its mark may set off thousands or decimals",
                   "leave out separators of thousands, or add a 0 to the decimals");
}

}  // namespace

Value numberWrittenAs(std::string_view text, Number number) {
  const bool isInteger = text.find_first_not_of("+-0123456789") == std::string_view::npos;
  return isInteger ? Value::integer(std::move(number)) : Value::real(std::move(number));
}

Value NumberReader::read(std::string_view text, const Type& type, Span span) {
  const bool isReal = type.is(TypeKind::Real);
  if (text == "*" && type.is(TypeKind::UnlimitedNatural)) return Value(Unlimited{});
  Number number;
  std::int64_t small = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), small);
      error == std::errc() && end == text.end()) {
    number = small;
  } else if (const std::size_t bar = text.find('/'); isReal && bar != std::string_view::npos) {
    const std::optional<Number> top = Number::parse(withoutPadding(text.substr(0, bar)));
    const std::optional<Number> bottom = Number::parse(withoutPadding(text.substr(bar + 1)));
    if (!top || !bottom || bottom->sign() == 0)
      throw InputError(span, fmt::format("'{}' is not a Real", printable(text)));
    number = *top / *bottom;
  } else {
    number = readDecimal(text, isReal, span);
  }
  if (type.is(TypeKind::UnlimitedNatural) && number.sign() < 0)
    throw InputError(span, "an UnlimitedNatural cannot be negative");
  return isReal ? numberWrittenAs(text, std::move(number)) : Value::integer(std::move(number));
}

Number NumberReader::readDecimal(std::string_view text, bool isReal, Span span) {
  std::string digits(text);
  std::ranges::replace(digits, ',', '.');
  const std::optional<Number> number = Number::parse(digits);
  if (!number) {
    throw InputError(span, fmt::format("'{}' is not {}", printable(text), isReal ? "a Real" : "an Integer"),
                     "write the number without a unit or separators of thousands, and leave the field empty for null");
  }
  const std::size_t place = digits.find('.');
  if (place != std::string::npos) {
    Mark& mark = text[place] == '.' ? point_ : comma_;
    const bool isDoubtful = mayGroupThousands(text, place);
    if (isDoubtful && !isReal) refuseDoubtful(span);
    if (isDoubtful && !mark.firstDoubt) mark.firstDoubt = span;
    mark.isDecimal = mark.isDecimal || !isDoubtful;
  }
  if (isReal) return *number;
  if (!number->isWhole()) throw InputError(span, fmt::format("'{}' is not an Integer", text));
  if (digits.find_first_of("eE") != std::string::npos) {
    throw InputError(span, fmt::format("'{}' may be an Integer that a spreadsheet has rounded", text),
                     "write all its digits");
  }
  return *number;
}

void NumberReader::requireClearMarks() const {
  // Excel separates by semicolons just where the comma is the decimal mark.
  const auto require = [](const Mark& mark, const Mark& other, bool isUsual) {
    if (mark.firstDoubt && (other.isDecimal || !(mark.isDecimal || isUsual))) refuseDoubtful(mark.firstDoubt);
  };
  require(point_, comma_, separator_ != ';');
  require(comma_, point_, separator_ == ';');
}

}  // namespace specimen::relational
