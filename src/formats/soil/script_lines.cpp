#include "formats/soil/script_lines.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"

namespace specimen {
namespace {

constexpr std::string_view lineBlanks = " \t\f\v";

Span takeBlock(Span& script, Span opener) {
  const std::uint32_t begin = script.begin;
  while (script.begin < script.end) {
    const Span line = takeLine(script);
    if (textOf(line) == ".") return {script.file, begin, line.begin};
  }
  throw InputError(opener, "this command of several lines is never closed", "end it with a line that holds only '.'");
}

}  // namespace

Span takeLine(Span& script) {
  const std::string_view rest = textOf(script);
  const std::string_view text = rest.substr(0, rest.find('\n'));
  const auto first = static_cast<std::uint32_t>(std::min(text.find_first_not_of(lineBlanks), text.size()));
  const auto past = static_cast<std::uint32_t>(text.find_last_not_of(lineBlanks) + 1);
  const Span line{script.file, script.begin + first, script.begin + std::max(first, past)};
  script.begin += static_cast<std::uint32_t>(std::min(text.size() + 1, rest.size()));
  return line;
}

Span takeCommand(Span& script) {
  const Span line = takeLine(script);
  const std::string_view text = textOf(line);
  if (text == "\\") return takeBlock(script, line);
  if (!text.starts_with("/*")) return line;
  const std::size_t length = textOf({script.file, line.begin, script.end}).find("*/", 2);
  if (length == std::string_view::npos) throw InputError(line, "this comment is never closed", "end it with '*/'");
  script.begin = line.begin + static_cast<std::uint32_t>(length) + 2;
  return {script.file, script.begin, script.begin};
}

}  // namespace specimen
