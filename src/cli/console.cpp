#include "cli/console.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace specimen {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view boldGreen = "1;32";

/// What starts a line of diagnostics or follows its place, and the terminal's code for its colour.
constexpr std::pair<std::string_view, std::string_view> labelColours[] = {
    {"internal error:", "1;31"}, {"error:", "1;31"}, {"warning:", "1;35"},
    {"undecided:", "1;33"},      {"note:", "1;36"},  {"  hint:", "1;36"}};

std::string inColour(std::string_view text, std::string_view colour) {
  return text.empty() ? "" : fmt::format("\x1b[{}m{}\x1b[0m", colour, text);
}

/// Colours the caret under an excerpt.
std::string colouredResultLine(std::string_view line) {
  const std::size_t bar = line.find_first_not_of(' ');
  if (bar == std::string_view::npos || line[bar] != '|') return std::string(line);
  const std::size_t caret = line.find_first_not_of(' ', bar + 1);
  if (caret == std::string_view::npos || line[caret] != '^') return std::string(line);
  return std::string(line.substr(0, caret)) + inColour(line.substr(caret), boldGreen);
}

std::string colouredDiagnosticLine(std::string_view line) {
  const bool mayHavePlace = !line.starts_with(' ');
  const std::size_t afterPlace = mayHavePlace && line.find(": ") != std::string_view::npos ? line.find(": ") + 2 : 0;
  for (const std::size_t start : {std::size_t{0}, afterPlace}) {
    for (const auto& [label, colour] : labelColours) {
      if (!line.substr(start).starts_with(label)) continue;
      return inColour(line.substr(0, start), bold) + inColour(label, colour) +
             std::string(line.substr(start + label.size()));
    }
  }
  return colouredResultLine(line);
}

std::string colouredLines(std::string_view text, std::string (*coloured)(std::string_view)) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::string_view end = text.substr(line.size(), 1);
    lines.append(coloured(line)).append(end);
    text.remove_prefix(line.size() + end.size());
  }
  return lines;
}

}  // namespace

void Console::print(std::string_view text) const {
  if (hasPrinted != nullptr) *hasPrinted = true;
  out << (outHasColour ? colouredLines(text, colouredResultLine) : text) << std::flush;
}

void Console::complain(std::string_view text) const {
  err << (errHasColour ? colouredLines(text, colouredDiagnosticLine) : text) << '\n';
}

}  // namespace specimen
