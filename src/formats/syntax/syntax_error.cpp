#include "formats/syntax/syntax_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/limits.hpp"
#include "base/utf8.hpp"

namespace specimen {
namespace {

struct Cause {
  std::string_view text;
  std::string_view message;
  std::string_view hint;
};

constexpr Cause undecoded{"\uFFFD", "this character is not valid UTF-8", "save the file as UTF-8"};
constexpr std::string_view plainQuotes = "write strings in plain single quotes: 'text'";
constexpr std::string_view plainSpace = "replace it with a plain space";

constexpr std::array strayCharacters{
    undecoded,
    Cause{"\u2018", "typographic quote \u2018", plainQuotes},
    Cause{"\u2019", "typographic quote \u2019", plainQuotes},
    Cause{"\u201A", "typographic quote \u201A", plainQuotes},
    Cause{"\u201C", "typographic quote \u201C", plainQuotes},
    Cause{"\u201D", "typographic quote \u201D", plainQuotes},
    Cause{"\u201E", "typographic quote \u201E", plainQuotes},
    Cause{"\u00A0", "no-break space (U+00A0)", plainSpace},
    Cause{"\u202F", "narrow no-break space (U+202F)", plainSpace},
    Cause{"\u200B", "zero-width space (U+200B)", "delete it"},
    Cause{"\uFEFF", "byte-order mark (U+FEFF) within the file", "delete it"},
};

constexpr std::array habits{
    Cause{"\u2013", "typographic dash \u2013", "write '-' for minus and '--' for a comment"},
    Cause{"\u2014", "typographic dash \u2014", "write '-' for minus and '--' for a comment"},
    Cause{"\u2212", "typographic minus \u2212", "write '-'"},
    Cause{"\u2192", "typographic arrow \u2192", "write '->'"},
    Cause{"!=", "OCL has no '!='", "write '<>'"},
    Cause{"==", "OCL has no '=='", "write '='"},
    Cause{"&&", "OCL has no '&&'", "write 'and'"},
    Cause{"||", "OCL has no '||'", "write 'or'"},
    Cause{"# ", "'#' does not begin a comment here", "write '--'"},
    Cause{"\"", "a string cannot stand in double quotes", plainQuotes},
    Cause{"/*", "this comment is never closed", "end it with '*/'"},
};

Diagnostic errorAt(Span span, std::string message, std::string hint = {}) {
  return {Severity::Error, span, std::move(message), std::move(hint)};
}

Diagnostic errorFor(const Cause& cause, Span span, std::size_t offset = 0) {
  return errorAt(subspan(span, offset, cause.text.size()), std::string(cause.message), std::string(cause.hint));
}

void refuse(const Cause& cause, Span span) {
  const std::size_t at = textOf(span).find(cause.text);
  if (at != std::string_view::npos) throw InputError({errorFor(cause, span, at)});
}

const Cause* causeAt(Span rest) {
  for (const std::span<const Cause> causes :
       {std::span<const Cause>(strayCharacters), std::span<const Cause>(habits)}) {
    for (const Cause& cause : causes) {
      if (textOf(rest).starts_with(cause.text)) return &cause;
    }
  }
  return nullptr;
}

/// The word, or else the character, with which the text begins.
std::string_view firstToken(std::string_view text) {
  constexpr std::size_t longest = 40;
  const auto past = std::ranges::find_if_not(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  const auto length = static_cast<std::size_t>(past - text.begin());
  return length > 0 ? text.substr(0, std::min(length, longest)) : firstCodePoints(text, 1);
}

}  // namespace

Diagnostic syntaxError(Span rest, Span previous, std::string_view expected) {
  const std::string_view text = textOf(rest);
  const std::string_view before = textOf(previous);
  const bool followsEquals = before == "=" && previous.end == rest.begin && text.starts_with('=');
  const Span suspect{rest.file, followsEquals ? previous.begin : rest.begin, rest.end};
  if (const Cause* cause = causeAt(suspect)) return errorFor(*cause, suspect);
  // A bounds file takes such a character for part of a word, and stumbles only over what follows.
  if (!before.starts_with('\'')) {
    for (const Cause& cause : strayCharacters) {
      if (before.ends_with(cause.text)) return errorFor(cause, previous, before.size() - cause.text.size());
    }
  }
  if (before.starts_with('\'') && before.find('\n') != std::string_view::npos) {
    return errorAt(subspan(previous, 0, 1), "this string is not closed on its line", "end it with a single quote");
  }
  if (text.starts_with('\'') && text.find('\'', 1) == std::string_view::npos) {
    return errorAt(subspan(rest, 0, 1), "this string is never closed", "end it with a single quote");
  }
  if (before == "::" && text.starts_with('\'')) {
    return errorAt(subspan(rest, 0, 1), "expected a name, found a string", "write a name that is a keyword as _'name'");
  }
  if (text.empty()) {
    return errorAt(Span{rest.file, previous.end, previous.end},
                   fmt::format("expected {}, but nothing follows", expected));
  }
  const std::string_view found = firstToken(text);
  return errorAt(subspan(rest, 0, found.size()), fmt::format("expected {}, found '{}'", expected, printable(found)));
}

InputError nestingError(Span span) {
  return {span, fmt::format("this is nested more than {} levels deep, which is the limit", limits::nesting),
          "each operator or navigation of a chain counts as a level"};
}

void refuseUndecodedBytes(Span span) {
  refuse(undecoded, span);
}

void refuseStrayCharacters(Span span) {
  for (const Cause& cause : strayCharacters) refuse(cause, span);
}

}  // namespace specimen
