#include "formats/syntax/syntax.hpp"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>

#include "base/diagnostic.hpp"
#include "formats/syntax/syntax_error.hpp"

namespace specimen {
namespace {

struct Escape {
  char16_t unit = 0;
  std::size_t length = 0;  ///< After the backslash; 0 if this is no escape.
};

Escape numericEscape(std::string_view digits, int base) {
  std::uint16_t unit = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), unit, base);
  return {unit, static_cast<std::size_t>(parsed.ptr - digits.data())};
}

Escape escapeAt(std::string_view text) {
  constexpr std::string_view letters = "nrtbf\"'\\";
  constexpr std::u16string_view meanings = u"\n\r\t\b\f\"'\\";
  if (const std::size_t at = letters.find(text.front()); at != std::string_view::npos) return {meanings[at], 1};
  if (text.front() != 'u') return numericEscape(text.substr(0, text.front() <= '3' ? 3 : 2), 8);
  const Escape hex = numericEscape(text.substr(1, 4), 16);
  return {hex.unit, hex.length == 4 ? hex.length + 1 : 0};
}

}  // namespace

const Syntax* Syntax::find(SyntaxKind wanted) const {
  const auto found = std::ranges::find(children, wanted, &Syntax::kind);
  return found != children.end() ? &*found : nullptr;
}

std::vector<const Syntax*> Syntax::all(SyntaxKind wanted) const {
  std::vector<const Syntax*> found;
  for (const Syntax& child : children) {
    if (child.is(wanted)) found.push_back(&child);
  }
  return found;
}

Span wholeOf(const SourceFile& file) {
  return {&file, 0, static_cast<std::uint32_t>(file.text.size())};
}

std::string qualifiedName(const Syntax& path) {
  if (path.children.empty()) return path.string();
  std::string name;
  for (const Syntax* part : path.all(SyntaxKind::Name)) name.append(name.empty() ? "" : "::").append(part->text());
  return name;
}

std::string unquote(const Syntax& literal) {
  if (!literal.children.empty()) return unquote(literal[0]) + unquote(literal[1]);
  refuseUndecodedBytes(literal.span);
  std::string_view rest = literal.text().substr(1, literal.text().size() - 2);
  // Escapes are UTF-16 units, so that two of them may make one character.
  icu::UnicodeString units;
  for (std::size_t at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
    const Escape escape = escapeAt(rest.substr(at + 1));
    if (escape.length == 0) {
      const auto begin = static_cast<std::uint32_t>(literal.span.end - 1 - rest.size() + at);
      throw InputError({literal.span.file, begin, begin + 1}, "unknown escape in a string",
                       R"(write \\ for a backslash; the escapes are \n \r \t \b \f \' \" \uXXXX and octal)");
    }
    units.append(icu::UnicodeString::fromUTF8(rest.substr(0, at))).append(escape.unit);
    rest.remove_prefix(at + 1 + escape.length);
  }
  std::string text;
  return units.toUTF8String(text).append(rest);
}

}  // namespace specimen
