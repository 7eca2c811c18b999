#include "write/why.hpp"

#include <fmt/format.h>

#include "base/utf8.hpp"

namespace specimen {

std::vector<std::string> whyLines(std::span<const Blame> steps) {
  std::vector<std::string> lines;
  for (const Blame& step : steps) {
    lines.push_back(printable(
        step.expression.empty()
            ? fmt::format("for {}{}", fmt::join(step.bindings, ", "), step.causes.empty() ? "" : ":")
            : fmt::format("{} is {}{}{}", step.expression, step.value, step.note.empty() ? "" : ": ", step.note)));
    for (const std::string& line : whyLines(step.causes)) lines.push_back("  " + line);
  }
  return lines;
}

}  // namespace specimen
