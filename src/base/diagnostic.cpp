#include "base/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/limits.hpp"
#include "base/utf8.hpp"

namespace specimen {
namespace {

// In code points: a longer line is shown as a window around the span.
constexpr std::size_t excerptWidth = 140;
constexpr std::size_t excerptLeadIn = 60;
constexpr std::size_t messageWidth = 1'000;

/// Tabs become blanks, so that the caret lines up whatever the terminal's tab stops are.
std::string showSource(std::string_view text) {
  std::string expanded;
  for (const char byte : text) expanded += byte == '\t' ? std::string(4, ' ') : std::string(1, byte);
  return printable(expanded);
}

/// Messages quote the input, in which one name may be megabytes long.
std::string abridge(std::string_view message) {
  if (countCodePoints(message) <= messageWidth) return printable(message);
  return printable(firstCodePoints(message, messageWidth / 2)) + "..." +
         printable(lastCodePoints(message, messageWidth / 2));
}

bool sameLetter(char left, char right) {
  return std::tolower(static_cast<unsigned char>(left)) == std::tolower(static_cast<unsigned char>(right));
}

/// Insertions, deletions, replacements and swaps of neighbours; a change of case is free.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = previous[j - 1] + (sameLetter(from[i - 1], to[j - 1]) ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && sameLetter(from[i - 1], to[j - 2]) && sameLetter(from[i - 2], to[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string excerptOf(Span span) {
  if (!span) return {};
  span = inHost(span);
  const std::string_view line = lineOf(span);
  const std::size_t start = span.file->text.data() + span.begin - line.data();
  const std::string_view before = line.substr(0, start);
  const std::string_view rest = line.substr(before.size());
  const bool fits = firstCodePoints(line, excerptWidth).size() == line.size();
  const std::string_view shownBefore = fits ? before : lastCodePoints(before, excerptLeadIn);
  const std::string_view shownRest = firstCodePoints(rest, excerptWidth - countCodePoints(shownBefore));

  const std::string lead = (shownBefore.size() < before.size() ? "..." : "") + showSource(shownBefore);
  const std::size_t marked = displayWidth(showSource(shownRest.substr(0, span.end - span.begin)));
  const std::string number = fmt::format("{:>5}", positionOf(span).line);
  return fmt::format("{} | {}{}{}\n{} | {}^{}", number, lead, showSource(shownRest),
                     shownRest.size() < rest.size() ? "..." : "", std::string(number.size(), ' '),
                     std::string(displayWidth(lead), ' '), std::string(std::max<std::size_t>(marked, 1) - 1, '~'));
}

std::string render(const Diagnostic& diagnostic) {
  std::string text = diagnostic.span ? printable(locationOf(diagnostic.span)) + ": " : "";
  text += diagnostic.severity == Severity::Error ? "error: " : "warning: ";
  text += abridge(diagnostic.message);
  if (diagnostic.span) text += "\n" + excerptOf(diagnostic.span);
  if (!diagnostic.hint.empty()) text += "\n  hint: " + abridge(diagnostic.hint);
  return text;
}

std::string render(std::span<const Diagnostic> diagnostics) {
  const std::size_t shown = std::min(diagnostics.size(), limits::shownDiagnostics);
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.first(shown)) text += (text.empty() ? "" : "\n") + render(diagnostic);
  if (shown < diagnostics.size()) text += fmt::format("\n... and {} more", diagnostics.size() - shown);
  return text;
}

std::string suggestName(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t longestTypedName = 200;
  if (name.size() > longestTypedName) return {};
  std::string qualified;
  for (const std::string& candidate : candidates) {
    if (candidate.ends_with("::" + std::string(name)))
      qualified += (qualified.empty() ? "'" : " or '") + candidate + "'";
  }
  if (!qualified.empty()) return fmt::format("did you mean {}?", qualified);
  const std::string* nearest = nullptr;
  // One slip in three letters is still the same word; a name of one letter resembles no other.
  std::size_t tooFar = (name.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t gap = std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size());
    if (gap >= tooFar || candidate == name) continue;
    if (const std::size_t distance = editDistance(name, candidate); distance < tooFar) {
      tooFar = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? fmt::format("did you mean '{}'?", *nearest) : "";
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(render(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(Span span, std::string message, std::string hint)
    : InputError(std::vector<Diagnostic>{{Severity::Error, span, std::move(message), std::move(hint)}}) {}

}  // namespace specimen
