#include "model/bounds.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>

#include "base/utf8.hpp"

namespace specimen {

std::string escapedKey(std::string_view key) {
  const std::u32string characters = codePointsOf(key);
  std::string spelling;
  for (std::size_t at = 0; at < characters.size(); ++at) {
    const char32_t each = characters[at];
    // Controls, and the blocks of the spaces and punctuation that the reader takes for slips of an editor.
    const bool isUnclear = each < ' ' || (each >= 0x7F && each <= 0xBF) || (each >= 0x2000 && each <= 0x3000) ||
                           (each >= 0xFE00 && each <= 0xFFFF);
    if (isUnclear) {
      spelling += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(each));
    } else if (characters.compare(at, 2, U"::") == 0) {
      spelling += "::";
      ++at;
    } else {
      if (each < 0x7F && std::isalnum(static_cast<int>(each)) == 0 && each != '_' && each != '$') spelling += '\\';
      spelling += utf8Of({&each, 1});
    }
  }
  return spelling;
}

std::string unescapedKey(std::string_view spelling) {
  constexpr std::size_t digits = 4;
  std::string key;
  for (std::size_t at = 0; at < spelling.size(); ++at) {
    const bool isEscaped = spelling[at] == '\\' && at + 1 < spelling.size();
    if (isEscaped) ++at;
    if (isEscaped && spelling[at] == 'u') {
      const std::string_view number = spelling.substr(at + 1, digits);
      std::uint32_t code = 0;
      const bool isNumber = std::from_chars(number.begin(), number.end(), code, 16).ptr - number.begin() == digits;
      if (isNumber && (code < 0xD800 || code > 0xDFFF)) {
        key += utf8Of(std::u32string(1, code));
        at += digits;
        continue;
      }
    }
    key += spelling[at];
  }
  return key;
}

}  // namespace specimen
