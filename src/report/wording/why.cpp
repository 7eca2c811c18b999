#include "report/wording/why.hpp"

#include <fmt/format.h>

#include "base/utf8.hpp"

namespace specimen {

std::vector<std::string> whyLines(std::span<const Blame> steps) {
  constexpr std::size_t widestLineWithNote = 110;
  std::vector<std::string> lines;
  for (const Blame& step : steps) {
    const std::string claim = step.expression.empty() ? fmt::format("for {}{}", fmt::join(step.bindings, ", "),
                                                                    step.causes.empty() ? "" : ":")
                                                      : fmt::format("{} is {}", step.expression, step.value);
    lines.push_back(printable(step.note.empty() ? claim : claim + ":"));
    if (countCodePoints(claim + step.note) > widestLineWithNote && !step.note.empty()) {
      lines.push_back("  " + printable(step.note));
    } else if (!step.note.empty()) {
      lines.back() += " " + printable(step.note);
    }
    for (const std::string& line : whyLines(step.causes)) lines.push_back("  " + line);
  }
  return lines;
}

}  // namespace specimen
