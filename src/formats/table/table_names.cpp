#include "formats/table/table_names.hpp"

#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"

namespace specimen::relational {
namespace {

/// PostgreSQL cuts off the rest.
constexpr std::size_t longestName = 63;

bool isAsciiLetter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_';
}

bool isAsciiIdentifier(std::string_view text) {
  const auto continues = [](char byte) { return isAsciiLetter(byte) || (byte >= '0' && byte <= '9'); };
  return !text.empty() && isAsciiLetter(text.front()) && std::ranges::all_of(text, continues);
}

bool hasProperty(char32_t character, UProperty property) {
  return character == '_' || character == '$' || u_hasBinaryProperty(static_cast<UChar32>(character), property) != 0;
}

/// Equal for names that differ only in case or in how their accents are encoded.
std::string folded(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normaliser = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status) != 0) throw InternalError("ICU has no data for case folding");
  std::string result;
  normaliser->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
  return result;
}

std::string_view firstBytes(std::string_view text, std::size_t count) {
  if (text.size() <= count) return text;
  while ((static_cast<unsigned char>(text[count]) & 0xC0U) == 0x80U) --count;
  return text.substr(0, count);
}

}  // namespace

std::string identifierFrom(std::string_view text) {
  if (isAsciiIdentifier(text)) return std::string(text);
  std::u32string name = codePointsOf(text);
  std::ranges::replace_if(name, [](char32_t each) { return !hasProperty(each, UCHAR_XID_CONTINUE); }, U'_');
  if (name.empty() || !hasProperty(name.front(), UCHAR_XID_START)) name.insert(0, 1, U'_');
  return utf8Of(name);
}

std::string looseName(std::string_view text) {
  std::string name = folded(text);
  // At the end, as in the grade "A-", it separates nothing.
  const bool endsInMinus = name.ends_with('-');
  std::erase_if(name, [](char byte) { return std::string_view(" \t_-.:#").find(byte) != std::string_view::npos; });
  return endsInMinus ? name + "-" : name;
}

NamePool::NamePool(Use use) : use_(use) {
  if (use == Use::Columns) {
    // PostgreSQL's system columns.
    taken_ = {"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"};
    return;
  }
  // Windows' devices, which no file may be named after.
  taken_ = {"con", "prn", "aux", "nul"};
  for (char digit = '0'; digit <= '9'; ++digit) taken_.insert({std::string("com") + digit, std::string("lpt") + digit});
}

std::string NamePool::take(std::string_view wanted) {
  std::string stem = identifierFrom(wanted);
  // The databases keep these for their catalogues.
  if (use_ == Use::Tables && (folded(stem).starts_with("sqlite_") || stem.starts_with("pg_"))) stem.insert(0, "_");
  for (int number = 1;; ++number) {
    const std::string suffix = number == 1 ? "" : fmt::format("_{}", number);
    std::string name = std::string(firstBytes(stem, longestName - suffix.size())) + suffix;
    if (taken_.insert(folded(name)).second) return name;
  }
}

bool NamePool::isFree(std::string_view name) const {
  return !taken_.contains(folded(name));
}

}  // namespace specimen::relational
