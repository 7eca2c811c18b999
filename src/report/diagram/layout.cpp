#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "report/diagram/graphviz.hpp"
#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

constexpr double partGap = 24;
constexpr double framePadding = 12;
constexpr double frameHead = 18;

/// The connected parts, which Graphviz would put in one long row. If an edge leaves a frame, all frames are one part.
std::vector<Part> partsOf(const Diagram& diagram) {
  const std::size_t framed = diagram.nodes.size();
  boost::disjoint_sets_with_storage<> sets(framed + 1);
  for (const Diagram::Edge& edge : diagram.edges) sets.union_set(edge.from.node, edge.to.node);
  const bool areTied = std::ranges::any_of(diagram.edges, [&](const auto& edge) { return joinsFrames(diagram, edge); });
  for (std::size_t node = 0; areTied && node < framed; ++node) {
    if (diagram.nodes[node].frame) sets.union_set(node, framed);
  }
  std::vector<Part> parts;
  std::map<std::size_t, std::size_t> partOfSet;
  std::vector<std::size_t> renumbered;
  renumbered.reserve(framed);
  for (std::size_t node = 0; node < framed; ++node) {
    const auto [entry, isNew] = partOfSet.emplace(sets.find_set(node), parts.size());
    if (isNew) parts.push_back({{.isFlow = diagram.isFlow}});
    Diagram& own = parts[entry->second].diagram;
    if (areTied && diagram.nodes[node].frame) own.frames = diagram.frames;
    renumbered.push_back(own.nodes.size());
    own.nodes.push_back(diagram.nodes[node]);
  }
  for (Diagram::Edge edge : diagram.edges) {
    Diagram& own = parts[partOfSet.at(sets.find_set(edge.from.node))].diagram;
    edge.from.node = renumbered[edge.from.node];
    edge.to.node = renumbered[edge.to.node];
    own.edges.push_back(std::move(edge));
  }
  return parts;
}

double widthAt(const Diagram::End& end) {
  return std::max(qualifierSize(end).x, labelSizeOf(end.role).x + labelSizeOf(end.multiplicity).x);
}

Point roomFor(const Diagram::Edge& edge) {
  Point room = labelSizeOf(edge.name);
  for (const Diagram::End* end : {&edge.from, &edge.to}) {
    room.x = std::max(room.x, widthAt(*end));
    room.y += qualifierSize(*end).y + (end->role.empty() && end->multiplicity.empty() ? 0 : labelHeight + 6);
  }
  return room;
}

/// A box grows until the lines that meet it, with their texts, are clear of each other.
struct Needs {
  Point size;
  double above = 0;
  double below = 0;
  double loops = 0;
  double loopRoom = 0;
  double crossings = 0;  ///< Edges to other frames, which leave at the side.
};

std::vector<Needs> needsOf(const Diagram& diagram) {
  constexpr double widest = 420;
  constexpr double fannedRoom = 52;
  constexpr double loopHeight = 54;
  std::vector<Needs> needs(diagram.nodes.size());
  std::map<std::pair<std::size_t, std::size_t>, int> between;
  for (const Diagram::Edge& edge : diagram.edges) ++between[std::minmax(edge.from.node, edge.to.node)];
  for (const Diagram::Edge& edge : diagram.edges) {
    Needs& upper = needs[edge.from.node];
    if (edge.from.node == edge.to.node) {
      const double qualifier = std::max(qualifierSize(edge.from).x, qualifierSize(edge.to).x);
      const double texts = std::max({loopWidth + labelSizeOf(edge.name).x, widthAt(edge.from), widthAt(edge.to)});
      upper.loopRoom = std::max(upper.loopRoom, qualifier + texts + tipLength);
      ++upper.loops;
    } else if (joinsFrames(diagram, edge) && edge.from.tip != Diagram::Tip::Triangle) {
      ++upper.crossings;
      ++needs[edge.to.node].crossings;
    } else if (!edge.isAnchor && !diagram.isFlow) {
      const bool runsAlongside = between[std::minmax(edge.from.node, edge.to.node)] > 1;
      const auto room = [&](const Diagram::End& end) {
        return std::max(qualifierSize(end).x, runsAlongside ? roomFor(edge).x : std::min(widthAt(end), fannedRoom)) +
               14;
      };
      if (edge.from.tip != Diagram::Tip::Triangle) upper.below += room(edge.from);
      needs[edge.to.node].above += room(edge.to);
    }
  }
  for (std::size_t node = 0; node < needs.size(); ++node) {
    Needs& own = needs[node];
    own.size = sizeOf(diagram.nodes[node]);
    if (diagram.nodes[node].shape != Diagram::Shape::Box) continue;
    own.size.x = std::max(own.size.x, std::min(widest, std::max(own.above, own.below)));
    own.size.y = std::max(own.size.y, own.loops > 0 ? (own.loops + own.crossings / 2) * loopHeight : 0);
  }
  return needs;
}

/// Many leaves of one node take turns in several rows, so that the picture does not become a ribbon.
void staggerLeaves(Graph& graph) {
  constexpr int leavesInARow = 6;
  std::vector<int> degrees(graph.boxes.size());
  for (const Graph::Arc& arc : graph.arcs) {
    ++degrees[arc.from];
    ++degrees[arc.to];
  }
  std::map<std::pair<std::size_t, bool>, std::vector<Graph::Arc*>> fans;
  for (Graph::Arc& arc : graph.arcs) {
    const bool isDownward = degrees[arc.to] == 1;
    if (arc.ranks == 1 && (isDownward || degrees[arc.from] == 1))
      fans[{isDownward ? arc.from : arc.to, isDownward}].push_back(&arc);
  }
  for (const auto& [hub, arcs] : fans) {
    const auto rows = static_cast<int>(std::ssize(arcs) + leavesInARow - 1) / leavesInARow;
    for (int leaf = 0; Graph::Arc * arc : arcs) arc->ranks += leaf++ % rows;
  }
}

/// Gives the part its boxes, as yet without places.
Graph graphOf(Part& part) {
  orient(part.diagram);
  const Diagram& diagram = part.diagram;
  Graph graph{.isSideways = diagram.isFlow};
  for (const Needs& needs : needsOf(diagram)) {
    const Diagram::Node& node = diagram.nodes[part.boxes.size()];
    graph.boxes.push_back({needs.size + Point{needs.loopRoom, 0}, node.shape == Diagram::Shape::Place,
                           diagram.frames.empty() ? std::nullopt : node.frame});
    part.boxes.push_back({0, 0, needs.size.x, needs.size.y});
  }
  const auto isJunction = [&](const Diagram::End& end) {
    return diagram.nodes[end.node].shape == Diagram::Shape::Junction;
  };
  for (const Diagram::Edge& edge : diagram.edges) {
    if (edge.from.node == edge.to.node) continue;
    Graph::Arc arc{edge.from.node, edge.to.node, roomFor(edge)};
    if (edge.from.tip == Diagram::Tip::Triangle) {
      arc.weight = 3;
    } else if (joinsFrames(diagram, edge)) {
      arc.ranks = 0;
    } else if (edge.isAnchor) {
      const auto legsAbove = std::ranges::count(diagram.edges, arc.from, [](const auto& leg) { return leg.to.node; });
      const bool hangsBelow = isJunction(edge.from) && legsAbove == 2;
      arc = {arc.from, arc.to, {}, hangsBelow ? 1 : 0};
    } else if (isJunction(edge.from) || isJunction(edge.to)) {
      arc.weight = 4;
    }
    graph.arcs.push_back(arc);
  }
  staggerLeaves(graph);
  return graph;
}

/// Graphviz is free to put the first frame on the right.
void putFirstFrameLeft(const Graph& graph, Placement& placement) {
  std::map<std::size_t, double> places;
  for (std::size_t box = 0; box < graph.boxes.size(); ++box) {
    if (graph.boxes[box].cluster) places[*graph.boxes[box].cluster] = placement.centres[box].x;
  }
  if (places.empty() || places.begin()->second <= places.rbegin()->second) return;
  for (Point& centre : placement.centres) centre.x = -centre.x;
  for (Path& arc : placement.arcs) {
    for (Point& point : arc) point.x = -point.x;
  }
}

Path wayOf(const Part& part, const Diagram::Edge& edge, std::span<const Path> lines) {
  const Rect& from = part.boxes[edge.from.node];
  const Rect& to = part.boxes[edge.to.node];
  std::vector<Rect> others;
  for (const Rect& box : part.boxes) {
    if (&box != &from && &box != &to) others.push_back(box);
  }
  const Path middle =
      shortestWay(from.centre(), to.centre(), others, static_cast<double>(10 + lines.size() % 3 * 4), lines);
  Path way = middle;
  way.front() = from.borderTowards(middle[1]);
  way.back() = to.borderTowards(middle[middle.size() - 2]);
  return way;
}

void adopt(Part& part, const Graph& graph, Placement placement) {
  putFirstFrameLeft(graph, placement);
  for (std::size_t node = 0; node < part.boxes.size(); ++node) {
    const Rect whole = Rect::around(placement.centres[node], graph.boxes[node].size);
    const bool hasLoops = std::ranges::any_of(
        part.diagram.edges, [&](const Diagram::Edge& edge) { return edge.from.node == node && edge.to.node == node; });
    part.boxes[node] = {whole.left, whole.top, hasLoops ? whole.left + part.boxes[node].width() : whole.right,
                        whole.bottom};
  }
  auto arc = placement.arcs.begin();
  std::vector<Path> lines;
  for (const Diagram::Edge& edge : part.diagram.edges) {
    Path& path = part.tracks.emplace_back().path;
    if (edge.from.node != edge.to.node) path = std::move(*arc++);
    // Graphviz takes an edge between frames far round the outside.
    if (joinsFrames(part.diagram, edge)) path.clear();
    if (!path.empty()) lines.push_back({path.front(), path[path.size() / 2], path.back()});
  }
  for (std::size_t index = 0; index < part.tracks.size(); ++index) {
    const Diagram::Edge& edge = part.diagram.edges[index];
    Path& path = part.tracks[index].path;
    if (path.empty() && edge.from.node != edge.to.node) lines.push_back(path = wayOf(part, edge, lines));
  }
  straighten(part);
  addLabels(part);
}

Rect framed(const Rect& content, const std::string& title) {
  Rect frame = content.grown(framePadding);
  frame.top -= frameHead;
  frame.right = std::max(frame.right, frame.left + nameWidth(title) + 2 * framePadding);
  return frame;
}

/// Those of a part that ties the frames together, in its own coordinates.
std::vector<Picture::Frame> framesWithin(const Part& part) {
  std::vector<Picture::Frame> frames;
  for (std::size_t frame = 0; frame < part.diagram.frames.size(); ++frame) {
    std::optional<Rect> content;
    for (std::size_t node = 0; node < part.boxes.size(); ++node) {
      if (part.diagram.nodes[node].frame == frame)
        content = part.boxes[node].joined(content.value_or(part.boxes[node]));
    }
    for (std::size_t index = 0; index < part.tracks.size(); ++index) {
      const Diagram::Edge& edge = part.diagram.edges[index];
      if (!joinsFrames(part.diagram, edge) && part.diagram.nodes[edge.to.node].frame == frame)
        content = content->joined(boundsOf(part.tracks[index].path));
    }
    for (const Part::Label& label : part.labels) {
      if (label.frame == frame) content = content->joined(label.box.grown(-4));
    }
    const std::string& title = part.diagram.frames[frame];
    if (content) frames.push_back({title, framed(*content, title)});
  }
  if (frames.size() == 2 && frames[0].box.right < frames[1].box.left) {
    const Rect both = frames[0].box.joined(frames[1].box);
    for (Picture::Frame& frame : frames) frame.box = {frame.box.left, both.top, frame.box.right, both.bottom};
  }
  return frames;
}

Rect extentOf(const Part& part) {
  Rect extent = part.boxes.front();
  for (const Rect& box : part.boxes) extent = extent.joined(box);
  for (const Part::Track& track : part.tracks) extent = extent.joined(boundsOf(track.path));
  for (const Part::Label& label : part.labels) extent = extent.joined(label.box);
  for (const Picture::Frame& frame : framesWithin(part)) extent = extent.joined(frame.box);
  return extent;
}

/// Puts the parts in centred rows from the origin, the tallest first, and gives the size of all. The rows are at least
/// `width` wide, and otherwise make a shape of about that `aspect`.
Point shelve(const std::vector<Part*>& parts, double width, double aspect) {
  std::vector<std::pair<Part*, Rect>> items;
  items.reserve(parts.size());
  double area = 0;
  for (Part* part : parts) {
    const Rect& extent = items.emplace_back(part, extentOf(*part)).second;
    area += (extent.width() + partGap) * (extent.height() + partGap);
  }
  std::ranges::stable_sort(items, std::greater(), [](const auto& item) { return std::round(item.second.height()); });
  double most = std::max(width, std::sqrt(area * aspect));
  for (const auto& [part, extent] : items) most = std::max(most, extent.width());

  std::vector<Rect> rows;
  std::vector<std::size_t> rowOf;
  rowOf.reserve(items.size());
  for (const auto& [part, extent] : items) {
    if (rows.empty() || rows.back().right + partGap + extent.width() > most) {
      const double top = rows.empty() ? 0 : rows.back().bottom + partGap;
      rows.push_back({0, top, -partGap, top + extent.height()});
    }
    part->offset = {rows.back().right + partGap - extent.left, rows.back().top - extent.top};
    rows.back().right += partGap + extent.width();
    rowOf.push_back(rows.size() - 1);
    width = std::max(width, rows.back().right);
  }
  for (std::size_t item = 0; item < items.size(); ++item)
    items[item].first->offset.x += (width - rows[rowOf[item]].right) / 2;
  return {width, rows.empty() ? 0 : rows.back().bottom};
}

/// The frames side by side, and below them what has no frame.
void arrange(const Diagram& diagram, Picture& picture) {
  std::map<std::optional<std::size_t>, std::vector<Part*>> byFrame;
  for (Part& part : picture.parts)
    byFrame[part.diagram.frames.empty() ? part.diagram.nodes.front().frame : std::nullopt].push_back(&part);
  const bool areTied =
      std::ranges::any_of(picture.parts, [](const Part& part) { return !part.diagram.frames.empty(); });
  for (std::size_t frame = 0; !areTied && frame < diagram.frames.size(); ++frame) {
    const Point size = shelve(byFrame[frame], 0, 0.8);
    const Point start{picture.size.x + (frame > 0 ? partGap : 0) + framePadding, framePadding + frameHead};
    for (Part* part : byFrame[frame]) part->offset = part->offset + start;
    const std::string title = diagram.frames[frame] + (byFrame[frame].empty() ? " (empty)" : "");
    const Rect box = framed({start.x, start.y, start.x + size.x, start.y + size.y}, title);
    picture.frames.push_back({title, box});
    picture.size = {box.right, std::max(picture.size.y, box.bottom)};
  }
  for (std::size_t frame = 0; frame < picture.frames.size(); ++frame) {
    const double spare = picture.size.y - std::exchange(picture.frames[frame].box.bottom, picture.size.y);
    for (Part* part : byFrame[frame]) part->offset.y += diagram.isComparison ? 0 : spare / 2;
  }
  const std::vector<Part*>& rest = byFrame[std::nullopt];
  if (rest.empty()) return;
  const double top = picture.frames.empty() ? 0 : picture.size.y + partGap / 2;
  picture.size = shelve(rest, picture.size.x, areTied ? 0 : 2) + Point{0, top};
  for (Part* part : rest) {
    part->offset.y += top;
    for (Picture::Frame& frame : framesWithin(*part)) {
      frame.box = Rect::around(frame.box.centre() + part->offset, {frame.box.width(), frame.box.height()});
      picture.frames.push_back(std::move(frame));
    }
  }
}

/// Each box becomes as large as it is in any step. A step has `count` graphs.
void shareSizes(std::vector<Graph>& graphs, std::size_t count) {
  for (std::size_t index = count; index < graphs.size(); ++index) {
    for (std::size_t box = 0; box < graphs[index].boxes.size(); ++box) {
      Point& largest = graphs[index % count].boxes.at(box).size;
      const Point own = graphs[index].boxes[box].size;
      largest = {std::max(largest.x, own.x), std::max(largest.y, own.y)};
    }
  }
  for (std::size_t index = count; index < graphs.size(); ++index) graphs[index] = graphs[index % count];
}

}  // namespace

std::vector<Picture> layOut(std::span<const Diagram> diagrams, bool areSteps, const Control& control) {
  std::vector<Diagram> shown;
  std::vector<Picture> pictures;
  std::vector<Graph> graphs;
  for (const Diagram& diagram : diagrams) {
    const Diagram& own = shown.emplace_back(lettered(diagram));
    pictures.push_back({.title = own.title, .parts = partsOf(own), .notes = own.notes});
    for (Part& part : pictures.back().parts) graphs.push_back(graphOf(part));
  }
  if (areSteps && !graphs.empty()) shareSizes(graphs, pictures.front().parts.size());
  std::vector<Placement> placements = place(graphs, control);
  std::size_t next = 0;
  for (std::size_t index = 0; index < pictures.size(); ++index) {
    bool hasFailed = false;
    for (Part& part : pictures[index].parts) {
      control.throwIfStopped();
      hasFailed = hasFailed || placements[next].hasFailed;
      adopt(part, graphs[next], std::move(placements[next]));
      ++next;
    }
    if (hasFailed)
      pictures[index].notes.push_back(
          {"Graphviz failed to lay this out, so it is a plain grid.", Diagram::Mark::Faint});
    arrange(shown[index], pictures[index]);
  }
  return pictures;
}

}  // namespace specimen::drawing
