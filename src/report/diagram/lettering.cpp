#include "report/diagram/lettering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "base/utf8.hpp"

namespace specimen::drawing {
namespace {

using Mark = Diagram::Mark;

constexpr std::size_t longestText = 56;
constexpr std::size_t longestNote = 140;
constexpr std::size_t longestCompartment = 20;

/// Of the characters from ' ' to '~' in Helvetica and Arial, in thousandths of the font's size.
constexpr std::array<int, 95> asciiWidths{
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333,  278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667,  611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278,  556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500,  500, 334, 260, 334, 584};

void makeShowable(std::string& text, std::size_t longest = longestText) {
  const std::string_view start = firstCodePoints(text, longest);
  text = start.size() < text.size() ? printable(firstCodePoints(start, longest - 1)) + "…" : printable(text);
  // XML has no way at all to write these two.
  for (const auto& [bytes, escape] : {std::pair{"\xEF\xBF\xBE", "\\ufffe"}, {"\xEF\xBF\xBF", "\\uffff"}}) {
    for (std::size_t at = 0; (at = text.find(bytes, at)) != std::string::npos;) text.replace(at, 3, escape);
  }
}

void addSign(std::string& text, Mark mark) {
  static constexpr std::array signs{"", "+ ", "≠ ", "✗ ", "▶ ", ""};
  text.insert(0, signs[static_cast<std::size_t>(mark)]);
}

/// Marked lines are the last to go.
void shorten(std::vector<Diagram::Line>& lines) {
  if (lines.size() <= longestCompartment) return;
  const std::size_t before = lines.size();
  const auto isPlain = [](const Diagram::Line& line) { return line.mark == Mark::Plain || line.mark == Mark::Faint; };
  const auto marked = before - static_cast<std::size_t>(std::ranges::count_if(lines, isPlain));
  std::size_t plainRoom = longestCompartment - 1 - std::min(marked, longestCompartment - 1);
  std::vector<Diagram::Line> kept;
  for (Diagram::Line& line : lines) {
    if (kept.size() + 1 == longestCompartment || (isPlain(line) && plainRoom == 0)) continue;
    if (isPlain(line)) --plainRoom;
    kept.push_back(std::move(line));
  }
  kept.push_back({fmt::format("… {} more", before - kept.size()), Mark::Faint});
  lines = std::move(kept);
}

void letterNode(Diagram::Node& node) {
  makeShowable(node.stereotype);
  makeShowable(node.name.text);
  addSign(node.name.text, node.name.mark);
  std::erase_if(node.compartments, [](const auto& lines) { return lines.empty(); });
  for (std::vector<Diagram::Line>& lines : node.compartments) {
    shorten(lines);
    for (Diagram::Line& line : lines) {
      makeShowable(line.text);
      addSign(line.text, line.mark);
    }
  }
}

}  // namespace

const Colours& coloursOf(Mark mark) {
  static constexpr std::array<Colours, 6> colours{{{"plain", "#24303f", "#e9eef6", "#dbe2ec", "#283346"},
                                                   {"added", "#146c36", "#dff3e4", "#6fd98f", "#173825"},
                                                   {"differs", "#945600", "#fdefcb", "#f0bb55", "#433312"},
                                                   {"faulty", "#c01c28", "#fde4e2", "#ff8d85", "#4b1e20"},
                                                   {"fireable", "#0a5cc2", "#dcecfe", "#7db8ff", "#173358"},
                                                   {"faint", "#626c7a", "#f7f8fa", "#9aa5b3", "#161b23"}}};
  return colours[static_cast<std::size_t>(mark)];
}

bool isDashed(Mark mark) {
  return mark == Mark::Added;
}

double thicknessOf(Mark mark) {
  return mark == Mark::Differs || mark == Mark::Faulty || mark == Mark::Fireable ? 2.2 : 1;
}

Diagram lettered(Diagram diagram) {
  makeShowable(diagram.title, longestNote);
  for (std::string& frame : diagram.frames) makeShowable(frame);
  for (Diagram::Node& node : diagram.nodes) letterNode(node);
  for (Diagram::Edge& edge : diagram.edges) {
    makeShowable(edge.name);
    for (Diagram::End* end : {&edge.from, &edge.to}) {
      for (std::string* text : {&end->role, &end->multiplicity, &end->qualifier}) makeShowable(*text);
    }
  }
  for (Diagram::Line& note : diagram.notes) makeShowable(note.text, longestNote);
  return diagram;
}

double textWidth(std::string_view text, double size) {
  constexpr double otherColumn = 700;
  double width = 0;
  std::string others;
  for (const char byte : text) {
    if (byte >= ' ' && byte <= '~') {
      width += asciiWidths[byte - ' '];
    } else {
      others += byte;
    }
  }
  return (width + otherColumn * static_cast<double>(displayWidth(others))) * size / 1000;
}

double nameWidth(std::string_view text) {
  constexpr double bolder = 1.1;
  return textWidth(text, nameSize * bolder);
}

double headHeight(const Diagram::Node& node) {
  return lineHeight + 2 * boxPadding.y + 1 + (node.stereotype.empty() ? 0 : labelHeight);
}

double heightOf(const std::vector<Diagram::Line>& compartment) {
  return lineHeight * static_cast<double>(compartment.size()) + 2 * boxPadding.y;
}

Point textSize(const Diagram::Node& node) {
  Point size{std::max(nameWidth(node.name.text), textWidth(node.stereotype, labelSize)), headHeight(node)};
  for (const std::vector<Diagram::Line>& lines : node.compartments) {
    size.y += heightOf(lines);
    for (const Diagram::Line& line : lines) size.x = std::max(size.x, textWidth(line.text, lineSize));
  }
  return size;
}

Point sizeOf(const Diagram::Node& node) {
  constexpr double leastWidth = 72;
  const Point text = textSize(node);
  switch (node.shape) {
    case Diagram::Shape::Diamond:
      return {34, 26};
    case Diagram::Shape::Junction:
      return {2, 2};
    case Diagram::Shape::Place:
      return {std::max(leastWidth, text.x * std::numbers::sqrt2), std::max(leastWidth, text.y * std::numbers::sqrt2)};
    default:
      return {std::max(leastWidth, text.x + 2 * boxPadding.x), text.y};
  }
}

Point labelSizeOf(std::string_view text) {
  return {textWidth(text, labelSize), labelHeight};
}

Point qualifierSize(const Diagram::End& end) {
  return end.qualifier.empty() ? Point() : labelSizeOf(end.qualifier) + Point{10, 5};
}

double breadthOf(const Diagram::End& end) {
  constexpr double widestText = 52;
  return std::max(qualifierSize(end).x, std::min(labelSizeOf(end.role + end.multiplicity).x, widestText)) + 14;
}

Point roomFor(const Diagram::Edge& edge) {
  Point room = labelSizeOf(edge.name);
  for (const Diagram::End* end : {&edge.from, &edge.to}) {
    const std::string texts = end->role + end->multiplicity;
    room.x = std::max({room.x, qualifierSize(*end).x, labelSizeOf(texts).x});
    room.y += qualifierSize(*end).y + (texts.empty() ? 0 : labelHeight + 6);
  }
  return room;
}

}  // namespace specimen::drawing
