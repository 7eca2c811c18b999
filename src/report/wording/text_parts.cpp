#include "report/wording/text_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/diagnostic.hpp"
#include "base/utf8.hpp"
#include "base/vectors.hpp"
#include "model/net.hpp"
#include "report/wording/words.hpp"

namespace specimen {

std::string table(std::vector<Row> rows) {
  std::vector<std::size_t> widths(std::ranges::max(rows, {}, &Row::size).size());
  for (Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], displayWidth(row[column]));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::size_t gap = 2;
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += std::string(gap, ' ') + row[column];
      gap = widths[column] - displayWidth(row[column]) + 2;
    }
    text += '\n';
  }
  return text;
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t shownNames = 10;
  const std::size_t shown = std::min(names.size(), shownNames);
  const std::string rest = shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "";
  return printable(fmt::format("{}{}", fmt::join(names.first(shown), ", "), rest));
}

std::string census(const ObjectModel& objects, const std::vector<ObjectId>& ids) {
  std::map<ClassId, std::size_t> counts;
  for (const ObjectId id : ids) ++counts[objects[id].identity->cls];
  const Net* net = objects.model().net.get();
  const std::size_t total = ids.size() - (net != nullptr ? counts.erase(net->cls) : 0);
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [cls, count] : counts)
    parts.push_back(fmt::format("{} {}", count, objects.model().classes[cls].name));
  return counted(total, net != nullptr ? "token" : "object") +
         (parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", ")));
}

std::string describe(std::span<const Span> places) {
  std::string text;
  for (const Span place : places) text += fmt::format("    {}\n{}\n", printable(locationOf(place)), excerptOf(place));
  return text;
}

std::string demandOf(const Cause& cause) {
  std::string text;
  if (!cause.detail.empty()) text += ": " + printable(cause.detail);
  if (cause.isDefault) text += " (a default)";
  if (!cause.lineToAdd.empty()) return text + "; to lift it, add the line: " + printable(cause.lineToAdd);
  if (!cause.widenedTo.empty()) text += "; left out, it is widened to " + cause.widenedTo;
  return text;
}

std::string summaryOf(const Cause& cause) {
  return fmt::format("{} {}{}", nameOf(cause.kind), printable(cause.name), demandOf(cause));
}

std::string describe(const Cause& cause) {
  const std::span<const Span> own(&cause.span, cause.span ? 1 : 0);
  return fmt::format("  {}\n{}", summaryOf(cause), describe(cause.parts.empty() ? own : cause.parts));
}

std::string_view extentInWords(bool forAnyNumber) {
  return forAnyNumber ? "of any size" : "within the bounds";
}

std::string_view scopeOf(const Reason& reason) {
  return reason.holdsForAnyNumber ? "for any number of objects" : "within the bounds";
}

std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t length = lines.emplace_back(text.substr(0, text.find('\n'))).size();
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return lines;
}

std::vector<std::string> printableLines(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  return mapped(linesOf(text), [](const std::string& line) { return printable(line); });
}

}  // namespace specimen
