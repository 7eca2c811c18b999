#include <fmt/format.h>

#include <array>

#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

/// Every text goes into an HTML-like label. Graphviz expands `\N` and its like even there.
std::string labelText(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '\\') {
      escaped += "\\\\";
    } else if (std::string_view("&<>\"]").find(byte) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(byte));
    } else {
      escaped += byte;
    }
  }
  return escaped.empty() ? " " : escaped;
}

std::string markupOf(const Diagram::Line& line) {
  std::string text = labelText(line.text);
  if (line.isItalic) text = fmt::format("<i>{}</i>", text);
  if (line.isUnderlined) text = fmt::format("<u>{}</u>", text);
  return line.mark == Diagram::Mark::Plain
             ? text
             : fmt::format("<font color=\"{}\">{}</font>", coloursOf(line.mark).ink, text);
}

std::string linesOf(const std::vector<Diagram::Line>& lines, std::string_view lineEnd) {
  std::string text;
  for (const Diagram::Line& line : lines) text += fmt::format("{}{}", markupOf(line), lineEnd);
  return text;
}

std::string lookOf(Diagram::Mark mark) {
  if (mark == Diagram::Mark::Plain) return "";
  return fmt::format(" class={} color=\"{}\" penwidth={}", coloursOf(mark).name, coloursOf(mark).ink,
                     thicknessOf(mark));
}

std::string dotNode(const Diagram::Node& node) {
  const std::string look = lookOf(node.mark) + (isDashed(node.mark) ? " style=dashed" : "");
  const std::string head = fmt::format(
      "{}<b>{}</b>", node.stereotype.empty() ? "" : labelText(node.stereotype) + "<br/>", markupOf(node.name));
  std::string body;
  switch (node.shape) {
    case Diagram::Shape::Junction:
      return "shape=point width=0.01" + look;
    case Diagram::Shape::Diamond:
      return fmt::format("shape=diamond label=\"\" width=0.45 height=0.35 xlabel=<<i>{}</i>>{}", markupOf(node.name),
                         look);
    case Diagram::Shape::Place:
      for (const std::vector<Diagram::Line>& lines : node.compartments) body += linesOf(lines, "<br/>");
      return fmt::format("shape=ellipse margin=0.05 height=0.8 label=<{}<br/>{}>{}", head, body, look);
    default:
      for (const std::vector<Diagram::Line>& lines : node.compartments)
        body += fmt::format("\n    <hr/><tr><td align=\"left\">{}</td></tr>", linesOf(lines, "<br align=\"left\"/>"));
      return fmt::format(
          "label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"4\">\n    <tr><td bgcolor=\"{}\">{}</td></tr>{}"
          "</table>>{}",
          coloursOf(node.mark).tint, head, body, look);
  }
}

/// Graphviz has no box for a qualifier, which so goes in brackets.
std::string dotEnd(const Diagram::End& end, std::string_view side) {
  static constexpr std::array arrows{"none", "vee", "normal", "empty", "odiamond", "diamond"};
  std::string text;
  if (end.tip != Diagram::Tip::None) text = fmt::format(" arrow{}={}", side, arrows[static_cast<std::size_t>(end.tip)]);
  std::vector<std::string> lines;
  for (const std::string& line : {end.qualifier.empty() ? "" : "[" + end.qualifier + "]", end.role, end.multiplicity}) {
    if (!line.empty()) lines.push_back(labelText(line));
  }
  return lines.empty() ? text : fmt::format("{} {}label=<{}>", text, side, fmt::join(lines, "<br/>"));
}

std::string dotEdge(const Diagram::Edge& edge) {
  std::string text = dotEnd(edge.from, "tail") + dotEnd(edge.to, "head") + lookOf(edge.mark);
  if (!edge.name.empty()) text += fmt::format(" label=<<i> {} </i>>", labelText(edge.name));
  if (edge.isAnchor) text += " minlen=0";
  if (edge.isAnchor || isDashed(edge.mark)) text += " style=dashed";
  return fmt::format("  n{} -> n{}{}\n", edge.from.node, edge.to.node, text.empty() ? "" : " [" + text.substr(1) + "]");
}

}  // namespace

std::string dotOf(const Diagram& diagram) {
  const Diagram shown = lettered(diagram);
  std::string text = fmt::format(
      "digraph {{\n  graph [fontname=Helvetica fontsize={1} rankdir={0} nodesep=0.7 ranksep=0.8]\n"
      "  node [fontname=Helvetica fontsize={2} shape=box margin=0.01 width=0 height=0]\n"
      "  edge [fontname=Helvetica fontsize={1} dir=both arrowhead=none arrowtail=none labeldistance=2.4 "
      "labelangle=40]\n",
      shown.isFlow ? "LR" : "TB", labelSize, lineSize);
  for (std::size_t node = 0; node < shown.nodes.size(); ++node)
    text += fmt::format("  n{} [{}]\n", node, dotNode(shown.nodes[node]));
  for (std::size_t frame = 0; frame < shown.frames.size(); ++frame) {
    text +=
        fmt::format("  subgraph cluster{} {{\n    graph [label=<<b>{}</b>> labeljust=l style=rounded color=gray]\n   ",
                    frame, labelText(shown.frames[frame]));
    for (std::size_t node = 0; node < shown.nodes.size(); ++node) {
      if (shown.nodes[node].frame == frame) text += fmt::format(" n{}", node);
    }
    text += "\n  }\n";
  }
  for (const Diagram::Edge& edge : shown.edges) text += dotEdge(edge);
  if (!shown.notes.empty())
    text += fmt::format("  graph [labeljust=l label=<{}>]\n", linesOf(shown.notes, "<br align=\"left\"/>"));
  return text + "}\n";
}

}  // namespace specimen::drawing
