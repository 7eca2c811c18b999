#include "base/utf8.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace specimen {
namespace {

bool startsCodePoint(char byte) {
  return !U8_IS_TRAIL(byte);
}

/// Calls `visit` with each code point and its bytes.
template <class Visit>
void forEachCodePoint(std::string_view text, const Visit& visit) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 point = 0;
    U8_NEXT_OR_FFFD(bytes, next, text.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions): within ICU's macro
    visit(point, text.substr(start, next - start));
  }
}

}  // namespace

bool isUtf8(std::string_view bytes) {
  const auto* units = reinterpret_cast<const std::uint8_t*>(bytes.data());
  UChar32 point = 0;
  for (std::size_t next = 0; next < bytes.size() && point >= 0;)
    U8_NEXT(units, next, bytes.size(), point);  // NOLINT(bugprone-inc-dec-in-conditions): within ICU's macro
  return point >= 0;
}

std::string wellFormed(std::string_view bytes) {
  std::string text;
  forEachCodePoint(bytes, [&](UChar32 point, std::string_view own) { text += point == 0xFFFD ? "\uFFFD" : own; });
  return text;
}

std::size_t countCodePoints(std::string_view text) {
  return std::ranges::count_if(text, startsCodePoint);
}

std::u32string codePointsOf(std::string_view text) {
  std::u32string points;
  forEachCodePoint(text, [&](UChar32 point, std::string_view) { points += static_cast<char32_t>(point); });
  return points;
}

std::string utf8Of(std::u32string_view codePoints) {
  std::string text;
  icu::UnicodeString::fromUTF32(reinterpret_cast<const UChar32*>(codePoints.data()),
                                static_cast<std::int32_t>(codePoints.size()))
      .toUTF8String(text);
  return text;
}

std::string_view firstCodePoints(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  while (end < text.size() && !(startsCodePoint(text[end]) && count-- == 0)) ++end;
  return text.substr(0, end);
}

std::string_view lastCodePoints(std::string_view text, std::size_t count) {
  std::size_t begin = text.size();
  while (begin > 0 && count > 0) {
    if (startsCodePoint(text[--begin])) --count;
  }
  return text.substr(begin);
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  forEachCodePoint(text, [&](UChar32 point, std::string_view) {
    if ((U_GET_GC_MASK(point) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return;
    const int kind = u_getIntPropertyValue(point, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  });
  return width;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; })) return std::string(text);
  std::string shown;
  forEachCodePoint(text, [&](UChar32 point, std::string_view bytes) {
    if (point == '\n') {
      shown += "\\n";
    } else if (point == '\t') {
      shown += "\\t";
    } else if ((U_GET_GC_MASK(point) & (U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 || point == 0xFFFE ||
               point == 0xFFFF) {
      shown += fmt::format("\\u{:04x}", point);
    } else if (point == 0xFFFD) {
      shown += "\uFFFD";
    } else {
      shown += bytes;
    }
  });
  return shown;
}

}  // namespace specimen
