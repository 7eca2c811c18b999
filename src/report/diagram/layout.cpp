#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "report/diagram/graphviz.hpp"
#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

constexpr double partGap = 24;
constexpr double framePadding = 12;
constexpr double frameHead = 18;

/// The connected parts. Graphviz would put them in one long row, and its option `pack` crashes and loses frames.
/// If an edge leaves a frame, all frames are one part.
std::vector<Part> partsOf(const Diagram& diagram) {
  const std::size_t framed = diagram.nodes.size();
  boost::disjoint_sets_with_storage<> sets(framed + 1);
  bool areTied = false;
  for (const Diagram::Edge& edge : diagram.edges) {
    sets.union_set(edge.from.node, edge.to.node);
    areTied = areTied || diagram.nodes[edge.from.node].frame != diagram.nodes[edge.to.node].frame;
  }
  for (std::size_t node = 0; areTied && node < framed; ++node) {
    if (diagram.nodes[node].frame) sets.union_set(node, framed);
  }
  std::vector<Part> parts;
  std::map<std::size_t, std::size_t> partOfSet;
  std::vector<std::size_t> renumbered;
  renumbered.reserve(framed);
  for (const Diagram::Node& node : diagram.nodes) {
    const auto [entry, isNew] = partOfSet.emplace(sets.find_set(renumbered.size()), parts.size());
    if (isNew) parts.push_back({Diagram{.isFlow = diagram.isFlow}});
    Diagram& own = parts[entry->second].diagram;
    if (areTied && node.frame) own.frames = diagram.frames;
    renumbered.push_back(own.nodes.size());
    own.nodes.push_back(node);
  }
  for (const Diagram::Edge& edge : diagram.edges) {
    Diagram::Edge& own = parts[partOfSet.at(sets.find_set(edge.from.node))].diagram.edges.emplace_back(edge);
    for (Diagram::End* end : {&own.from, &own.to}) end->node = renumbered[end->node];
  }
  return parts;
}

/// A box grows until the lines that meet it have room for their texts.
void addBoxes(Part& part) {
  constexpr double widest = 420;
  constexpr double loopHeight = 40;
  std::map<std::size_t, double> above;
  std::map<std::size_t, double> below;
  std::map<std::size_t, double> beside;
  for (const Diagram::Edge& edge : part.diagram.edges) {
    if (edge.from.node == edge.to.node) {
      beside[edge.from.node] += loopHeight;
    } else {
      below[edge.from.node] += breadthOf(edge.from);
      above[edge.to.node] += breadthOf(edge.to);
    }
  }
  for (std::size_t index = 0; const Diagram::Node& node : part.diagram.nodes) {
    Point size = sizeOf(node);
    if (node.shape == Diagram::Shape::Box)
      size = larger(size, {std::min(widest, std::max(above[index], below[index])), beside[index]});
    part.boxes.push_back({{}, size});
    ++index;
  }
  part.curves.resize(part.diagram.edges.size());
}

/// Each box becomes as large as it is in any step.
void shareSizes(std::vector<Picture>& steps) {
  for (Picture& step : steps) {
    for (std::size_t part = 0; part < step.parts.size(); ++part) {
      for (std::size_t box = 0; const Rect& own : step.parts[part].boxes) {
        Point& largest = steps.front().parts.at(part).boxes.at(box++).size;
        largest = larger(largest, own.size);
      }
    }
  }
  for (Picture& step : steps) {
    for (std::size_t part = 0; part < step.parts.size(); ++part)
      step.parts[part].boxes = steps.front().parts[part].boxes;
  }
}

/// Graphviz may give an edge no curve or give it backwards, and is free to put the first frame on the right.
void correct(Part& part) {
  for (std::size_t index = 0; Path & curve : part.curves) {
    const Diagram::Edge& edge = part.diagram.edges[index++];
    const Point start = part.boxes[edge.from.node].borderTowards(part.boxes[edge.to.node].centre);
    const Point end = part.boxes[edge.to.node].borderTowards(part.boxes[edge.from.node].centre);
    const Point corner = part.boxes[edge.from.node].bottomRight();
    if (curve.size() < 4 && edge.from.node == edge.to.node)
      curve = {corner - Point{0, 20}, corner + Point{60, 0}, corner + Point{0, 60}, corner - Point{20, 0}};
    if (curve.size() < 4) curve = {start, start, end, end};
    const auto gaps = [&](Point first, Point last) { return (first - start).length() + (last - end).length(); };
    if (gaps(curve.back(), curve.front()) < gaps(curve.front(), curve.back())) std::ranges::reverse(curve);
  }
  if (part.frames.empty() || part.frames.front().box.centre.x <= part.frames.back().box.centre.x) return;
  for (Rect& box : part.boxes) box.centre.x *= -1;
  for (Frame& frame : part.frames) frame.box.centre.x *= -1;
  for (Path& curve : part.curves) {
    for (Point& point : curve) point.x *= -1;
  }
}

Rect extentOf(const Part& part) {
  Rect extent = part.boxes.front();
  for (const Rect& box : part.boxes) extent = extent.joined(box);
  for (const Path& curve : part.curves) {
    for (const Point point : flattened(curve)) extent = extent.joined({point});
  }
  for (const Part::Label& label : part.labels) extent = extent.joined(label.box);
  for (const Frame& frame : part.frames) extent = extent.joined(frame.box);
  return extent;
}

/// Puts the parts in rows from the corner, the tallest first, and gives the size of all. The rows may be `width` wide,
/// or as wide as makes a shape of about that `aspect`.
Point shelve(std::vector<Part*> parts, Point corner, double width, double aspect) {
  double area = 0;
  for (const Part* part : parts) {
    area += (part->extent.size.x + partGap) * (part->extent.size.y + partGap);
    width = std::max(width, part->extent.size.x);
  }
  width = std::max(width, std::sqrt(area * aspect));
  std::ranges::stable_sort(parts, std::greater(), [](const Part* part) { return std::round(part->extent.size.y); });
  Point size;
  for (Point next; Part * part : parts) {
    if (next.x + part->extent.size.x > width) next = {0, size.y + partGap};
    part->offset = corner + next - part->extent.topLeft();
    size = larger(size, next + part->extent.size);
    next.x += part->extent.size.x + partGap;
  }
  return size;
}

/// The frames side by side, and below them what has no frame.
void arrange(Picture& picture) {
  std::map<std::optional<std::size_t>, std::vector<Part*>> byFrame;
  for (Part& part : picture.parts) {
    byFrame[part.diagram.frames.empty() ? part.diagram.nodes.front().frame : std::nullopt].push_back(&part);
  }
  const bool areTied =
      std::ranges::any_of(picture.parts, [](const Part& part) { return !part.diagram.frames.empty(); });
  if (areTied) picture.frames.clear();
  for (std::size_t index = 0; Frame & frame : picture.frames) {
    const Point corner{index > 0 ? picture.size.x + partGap : 0, 0};
    const Point inset{framePadding, framePadding + frameHead};
    if (byFrame[index].empty()) frame.title += " (empty)";
    const Point content = larger(shelve(byFrame[index++], corner + inset, 0, 0.8), {nameWidth(frame.title), 0});
    frame.box = between(corner, corner + inset + content + Point{framePadding, framePadding});
    picture.size = larger(picture.size, frame.box.bottomRight());
  }
  for (Frame& frame : picture.frames) frame.box = frame.box.joined({{frame.box.centre.x, picture.size.y}});
  const Point below{0, picture.frames.empty() || byFrame[std::nullopt].empty() ? 0 : picture.size.y + partGap / 2};
  picture.size = larger(picture.size, below + shelve(byFrame[std::nullopt], below, picture.size.x, areTied ? 0 : 2));
}

}  // namespace

std::vector<Picture> layOut(std::span<const Diagram> diagrams, bool areSteps, const Control& control) {
  std::vector<Picture> pictures;
  pictures.reserve(diagrams.size());
  std::vector<Part*> parts;
  for (const Diagram& diagram : diagrams) {
    const Diagram shown = lettered(diagram);
    pictures.push_back({.title = shown.title, .parts = partsOf(shown), .notes = shown.notes});
    for (const std::string& title : shown.frames) pictures.back().frames.push_back({title});
    for (Part& part : pictures.back().parts) addBoxes(*parts.emplace_back(&part));
  }
  if (areSteps) shareSizes(pictures);
  place(parts, control);
  for (Part* part : parts) {
    control.throwIfStopped();
    correct(*part);
    addLabels(*part);
    part->extent = extentOf(*part);
  }
  for (Picture& picture : pictures) {
    arrange(picture);
    if (std::ranges::any_of(picture.parts, &Part::isGrid))
      picture.notes.push_back({"Graphviz failed to lay this out, so it is a plain grid.", Diagram::Mark::Faint});
  }
  return pictures;
}

}  // namespace specimen::drawing
