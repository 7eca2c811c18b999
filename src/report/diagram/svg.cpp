#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

using Element = pugi::xml_node;
using Attributes = std::initializer_list<std::pair<const char*, std::string_view>>;

constexpr Colours sheet{"sheet", "#c3cad5", "#ffffff", "#3d4756", "#0d1117"};
constexpr double pageMargin = 10;
constexpr double swatchWidth = 26;

std::string figure(double value) {
  return fmt::format("{}", static_cast<double>(std::lround(value * 10)) / 10);
}

std::string figures(Point point) {
  return figure(point.x) + "," + figure(point.y);
}

void setAll(Element element, Attributes attributes) {
  for (const auto& [name, value] : attributes) element.append_attribute(name) = std::string(value).c_str();
}

Element addElement(Element parent, const char* name, Attributes attributes = {}) {
  const Element element = parent.append_child(name);
  setAll(element, attributes);
  return element;
}

Element addRect(Element parent, const Rect& box, std::string_view fill) {
  return addElement(parent, "rect",
                    {{"x", figure(box.topLeft().x)},
                     {"y", figure(box.topLeft().y)},
                     {"width", figure(box.size.x)},
                     {"height", figure(box.size.y)},
                     {"fill", fill}});
}

Element stroked(Element element, Diagram::Mark mark, bool mayBeDashed = true) {
  setAll(element, {{"stroke", coloursOf(mark).ink}});
  if (thicknessOf(mark) != 1) setAll(element, {{"stroke-width", figure(thicknessOf(mark))}});
  if (mayBeDashed && isDashed(mark)) setAll(element, {{"stroke-dasharray", "5 2.5"}});
  return element;
}

Element addGroup(Element parent, std::string_view kind, Diagram::Mark mark) {
  return addElement(parent, "g", {{"class", fmt::format("{} {}", kind, coloursOf(mark).name)}});
}

/// `at` is halfway up the line.
Element addText(Element parent, const Diagram::Line& line, Point at, double size, bool isCentred) {
  Element text = addElement(parent, "text", {{"x", figure(at.x)}, {"y", figure(at.y + size * 0.35)}});
  if (size != lineSize) setAll(text, {{"font-size", figure(size)}});
  if (isCentred) setAll(text, {{"text-anchor", "middle"}});
  if (line.mark != Diagram::Mark::Plain)
    setAll(text, {{"class", coloursOf(line.mark).name}, {"fill", coloursOf(line.mark).ink}});
  if (line.isItalic) setAll(text, {{"font-style", "italic"}});
  if (line.isUnderlined) setAll(text, {{"text-decoration", "underline"}});
  if (line.text.find("  ") != std::string::npos) setAll(text, {{"xml:space", "preserve"}});
  text.text() = line.text.c_str();
  return text;
}

/// The command is what joins the points: L for lines, and C for curves.
Element addPath(Element parent, const Path& points, char command, std::string_view fill = "none") {
  std::string data = "M" + figures(points.front()) + command;
  for (const Point point : std::span(points).subspan(1)) data += figures(point) + " ";
  data.pop_back();
  return addElement(parent, "path", {{"d", fill == "none" ? data : data + "Z"}, {"fill", fill}});
}

void addTip(Element parent, const Part::Tip& tip, Diagram::Mark mark) {
  using enum Diagram::Tip;
  const Point back = tip.shape == Triangle ? Point{tipLength - 1, 7} : Point{8, 4};
  const auto at = [&](double ahead, double aside) {
    return tip.heading.place + tip.heading.direction * ahead + tip.heading.direction.turned() * aside;
  };
  Path corners{at(back.x, back.y), at(0, 0), at(back.x, -back.y)};
  if (tip.shape == Diamond || tip.shape == SolidDiamond) corners.push_back(at(2 * back.x, 0));
  const std::string_view fill = tip.shape == SolidArrow || tip.shape == SolidDiamond ? coloursOf(mark).ink : sheet.tint;
  stroked(addPath(parent, corners, 'L', tip.shape == Arrow ? "none" : fill), mark, false);
}

void addHead(Element group, const Diagram::Node& node, const Rect& head) {
  Point centre = head.centre;
  if (!node.stereotype.empty()) {
    addText(group, {node.stereotype}, centre - Point{0, lineHeight / 2}, labelSize, true);
    centre.y += labelHeight / 2;
  }
  setAll(addText(group, node.name, centre, nameSize, true), {{"font-weight", "bold"}});
}

void addCompartments(Element group, const Diagram::Node& node, const Rect& box, double top) {
  const bool isPlace = node.shape == Diagram::Shape::Place;
  for (const std::vector<Diagram::Line>& lines : node.compartments) {
    if (!isPlace)
      setAll(addPath(group, {{box.topLeft().x, top}, {box.bottomRight().x, top}}, 'L'),
             {{"stroke", coloursOf(node.mark).ink}, {"stroke-width", "0.6"}});
    Point at{isPlace ? box.centre.x : box.topLeft().x + boxPadding.x, top + boxPadding.y + lineHeight / 2};
    for (const Diagram::Line& line : lines) {
      addText(group, line, at, lineSize, isPlace);
      at.y += lineHeight;
    }
    top += heightOf(lines);
  }
}

void addNode(Element parent, const Diagram::Node& node, const Rect& box) {
  if (node.shape == Diagram::Shape::Junction) return;
  const Element group = addGroup(parent, "node", node.mark);
  const Point centre = box.centre;
  const Point corner = box.topLeft();
  if (node.shape == Diagram::Shape::Diamond) {
    const Path corners{
        {corner.x, centre.y}, {centre.x, corner.y}, {box.bottomRight().x, centre.y}, {centre.x, box.bottomRight().y}};
    stroked(addPath(group, corners, 'L', sheet.tint), node.mark);
    return;
  }
  Rect head = node.compartments.empty() ? box : between(corner, corner + Point{box.size.x, headHeight(node)});
  if (node.shape == Diagram::Shape::Place) {
    head.centre.y += node.compartments.empty() ? 0 : (box.size.y - textSize(node).y) / 2;
    stroked(addElement(group, "ellipse",
                       {{"cx", figure(centre.x)},
                        {"cy", figure(centre.y)},
                        {"rx", figure(box.size.x / 2)},
                        {"ry", figure(box.size.y / 2)},
                        {"fill", sheet.tint}}),
            node.mark);
  } else {
    if (!node.compartments.empty()) addRect(group, box, sheet.tint);
    addRect(group, head, coloursOf(node.mark).tint);
    stroked(addRect(group, box, "none"), node.mark);
  }
  addHead(group, node, head);
  addCompartments(group, node, box, head.bottomRight().y);
}

void addLabel(Element parent, const Part::Label& label) {
  const bool isName = label.kind == Part::Label::Kind::Name;
  if (label.kind == Part::Label::Kind::Qualifier) stroked(addRect(parent, label.box, sheet.tint), label.mark);
  if (label.hidesLines) setAll(addRect(parent, label.box, sheet.tint), {{"opacity", "0.85"}});
  const Diagram::Mark mark = isName && label.mark == Diagram::Mark::Plain ? Diagram::Mark::Faint : label.mark;
  addText(parent, {label.text, mark, isName}, label.box.centre, labelSize, true);
}

void addFrame(Element parent, const Frame& frame) {
  const Element group = addElement(parent, "g", {{"class", "frame"}});
  setAll(addRect(group, frame.box, coloursOf(Diagram::Mark::Faint).tint), {{"rx", "6"}, {"stroke", sheet.ink}});
  setAll(addText(group, {frame.title, Diagram::Mark::Faint}, frame.box.topLeft() + Point{12, 14}, lineSize, false),
         {{"font-weight", "bold"}});
}

void addPart(Element svg, const Part& part) {
  const Element group = addElement(svg, "g", {{"transform", fmt::format("translate({})", figures(part.offset))}});
  for (const Frame& frame : part.frames) addFrame(group, frame);
  std::vector<Element> edges;
  for (const Diagram::Edge& edge : part.diagram.edges) {
    const Path& curve = part.curves[edges.size()];
    edges.push_back(addGroup(group, "edge", edge.mark));
    const Element line = stroked(addPath(edges.back(), curve, 'C'), edge.mark, !edge.isAnchor);
    if (edge.isAnchor) setAll(line, {{"stroke-dasharray", "2 3"}});
  }
  for (const Part::Tip& tip : part.tips) addTip(edges[tip.edge], tip, part.diagram.edges[tip.edge].mark);
  for (std::size_t index = 0; index < part.boxes.size(); ++index)
    addNode(group, part.diagram.nodes[index], part.boxes[index]);
  if (part.labels.empty()) return;
  const Element labels = addElement(group, "g", {{"class", "labels"}});
  for (const Part::Label& label : part.labels) addLabel(labels, label);
}

/// A note with a mark is a key to it. Gives the size of the picture with its notes.
Point addNotes(Element svg, const Picture& picture) {
  Point size = picture.size + Point{0, picture.notes.empty() || picture.size.y == 0 ? 0 : 8.0};
  for (const Diagram::Line& note : picture.notes) {
    const Element group = addGroup(svg, "note", note.mark);
    const bool isKey = note.mark != Diagram::Mark::Faint;
    const Point at{isKey ? swatchWidth : 0, size.y + lineHeight / 2};
    if (isKey) stroked(addRect(group, {{10, at.y}, {18, 10}}, coloursOf(note.mark).tint), note.mark);
    addText(group, note, at, labelSize, false);
    size = {std::max(size.x, at.x + textWidth(note.text, labelSize)), size.y + lineHeight};
  }
  return size;
}

/// Programs that know no CSS still show the light colours, since those are attributes.
std::string darkStyle() {
  std::string rules;
  const auto addRules = [&](const Colours& colours) {
    rules += fmt::format("[fill='{0}']{{fill:{1}}}[stroke='{0}']{{stroke:{1}}}[fill='{2}']{{fill:{3}}}\n", colours.ink,
                         colours.darkInk, colours.tint, colours.darkTint);
  };
  addRules(sheet);
  for (int mark = 0; mark <= static_cast<int>(Diagram::Mark::Faint); ++mark)
    addRules(coloursOf(static_cast<Diagram::Mark>(mark)));
  return "@media (prefers-color-scheme:dark){\n" + rules + "}";
}

}  // namespace

std::string svgOf(const Picture& picture, bool standsAlone) {
  constexpr double pixelsPerPoint = 1.2;
  pugi::xml_document document;
  Element svg = addElement(document, "svg", {{"xmlns", "http://www.w3.org/2000/svg"}, {"class", "diagram"}});
  const Element title = addElement(svg, "title");
  title.text() = picture.title.c_str();
  for (const Frame& frame : picture.frames) addFrame(svg, frame);
  for (const Part& part : picture.parts) addPart(svg, part);
  const Point size = addNotes(svg, picture);
  const double margin = standsAlone ? pageMargin : 2;
  const Rect page = between({}, {std::ceil(size.x), std::ceil(size.y)}).grown({margin, margin});
  setAll(svg, {{"role", "img"},
               {"width", figure(std::ceil(page.size.x * pixelsPerPoint))},
               {"height", figure(std::ceil(page.size.y * pixelsPerPoint))},
               {"viewBox", fmt::format("{} {} {} {}", -margin, -margin, page.size.x, page.size.y)},
               {"font-family", fontFamily},
               {"font-size", figure(lineSize)},
               {"fill", coloursOf(Diagram::Mark::Plain).ink}});
  if (standsAlone) {
    svg.insert_move_after(addRect(svg, page, sheet.tint), title);
    svg.insert_child_after("style", title).text() = darkStyle().c_str();
  }
  std::ostringstream text;
  document.save(text, "", pugi::format_indent | (standsAlone ? 0 : pugi::format_no_declaration));
  return std::move(text).str();
}

}  // namespace specimen::drawing
