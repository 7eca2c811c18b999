#include "eval/brevity.hpp"

#include <fmt/core.h>

#include "base/utf8.hpp"
#include "model/values/value_text.hpp"

namespace specimen {
namespace {

constexpr std::size_t briefTextWidth = 90;
constexpr std::size_t briefValueWidth = 60;

std::string cutInTheMiddle(std::string text, std::size_t width) {
  if (countCodePoints(text) <= width) return text;
  std::string_view head = firstCodePoints(text, width - width / 3);
  std::string_view tail = lastCodePoints(text, width / 3);
  // A blank that is near makes a better place to cut.
  if (const std::size_t blank = head.rfind(' '); blank != head.npos && blank > head.size() / 2)
    head = head.substr(0, blank + 1);
  if (const std::size_t blank = tail.find(' '); blank < tail.size() / 2) tail.remove_prefix(blank);
  return fmt::format("{}…{}", head, tail);
}

/// The length of the string literal, comment or character with which the text begins.
std::size_t firstPieceOf(std::string_view text) {
  const auto past = [&](std::string_view end) { return std::min(text.find(end, 2), text.size()) + end.size(); };
  if (text.starts_with("--") || text.starts_with("//")) return past("\n");
  if (text.starts_with("/*")) return past("*/");
  std::size_t length = 1;
  if (text.front() != '\'') return length;
  while (length < text.size() && text[length] != '\'') length += text[length] == '\\' ? 2 : 1;
  return length + 1;
}

}  // namespace

std::string briefText(Span expression) {
  std::string line;
  bool isApart = false;
  for (std::string_view rest = textOf(expression); !rest.empty();) {
    const std::string_view piece = rest.substr(0, firstPieceOf(rest));
    rest.remove_prefix(piece.size());
    if (piece == " " || piece == "\t" || piece == "\n" || (piece.size() > 1 && piece.front() != '\'')) {
      isApart = true;
      continue;
    }
    const bool continuesPath = piece == "." || piece == ")" || (piece == "-" && rest.starts_with('>'));
    if (isApart && !continuesPath && !line.ends_with('(')) line += ' ';
    line += piece;
    isApart = false;
  }
  return cutInTheMiddle(std::move(line), briefTextWidth);
}

std::string briefValue(const Value& value) {
  const Collection* collection = value.asCollection();
  if (collection == nullptr) return cutInTheMiddle(toExactString(value), briefValueWidth);
  return fmt::format("{}{{{}}}", nameOf(collection->kind), briefList(collection->elements));
}

std::string briefList(std::span<const Value> values) {
  std::string text;
  for (std::size_t shown = 0; shown < values.size(); ++shown) {
    const std::string next = briefValue(values[shown]);
    if (shown > 0 && countCodePoints(text + next) > briefValueWidth)
      return fmt::format("{},… {} more", text, values.size() - shown);
    text += (shown > 0 ? "," : "") + next;
  }
  return text;
}

}  // namespace specimen
