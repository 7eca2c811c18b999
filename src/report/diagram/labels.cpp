#include <algorithm>
#include <cmath>
#include <limits>

#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

using Kind = Part::Label::Kind;

/// A place for a label, and how much worse than the ideal it is, in points of distance.
struct Spot {
  Rect box;
  double cost = 0;
};

Rect beside(Heading heading, Point size, double side) {
  constexpr double gap = 3.5;
  const Point normal = heading.direction.turned() * side;
  return Rect::around(
      heading.place + normal * (std::abs(normal.x) * size.x / 2 + std::abs(normal.y) * size.y / 2 + gap), size);
}

/// From the start of the path, and no farther than where it would seem to belong to the other end.
std::vector<Spot> spotsAtStart(const Path& path, Point size, double betterSide) {
  std::vector<Spot> spots;
  const auto reach = static_cast<int>(std::clamp(lengthOf(path) * 0.42, 12.0, 130.0));
  for (int distance = 6; distance <= reach; distance += 3) {
    const Heading heading = along(path, distance);
    for (const double side : {betterSide, -betterSide}) {
      const Rect box = beside(heading, size, side);
      const double cost = distance + (side == betterSide ? 0 : 8);
      // Beside a level line, a long text starts at the point rather than straddles it.
      const Point shift{heading.direction.x * size.x / 2, 0};
      spots.push_back({box, cost});
      spots.push_back({Rect::around(box.centre() + shift, size), cost + std::abs(shift.x) / 2});
    }
  }
  return spots;
}

std::vector<Spot> spotsInMiddle(const Path& path, Point size) {
  std::vector<Spot> spots;
  const double length = lengthOf(path);
  for (int step = -8; step <= 8; ++step) {
    const Heading heading = along(path, length * (0.5 + step * 0.04));
    const double cost = std::abs(step) * 3.0;
    spots.push_back({beside(heading, size, -1), cost});
    spots.push_back({beside(heading, size, 1), cost + 1});
    spots.push_back({Rect::around(heading.place, size), cost - 20});
  }
  return spots;
}

std::vector<Spot> spotsAround(const Rect& box, Point size) {
  std::vector<Spot> spots;
  for (const double down : {0, -1, 1}) {
    for (const double across : {1, -1}) {
      const Point away{across * ((box.width() + size.x) / 2 + 3), down * (box.height() / 2 + 2)};
      spots.push_back({Rect::around(box.centre() + away, size), std::abs(down)});
    }
  }
  return spots;
}

/// A role goes on the side of its line that faces away from the middle of the box, where other lines are.
double roleSide(const Path& path, const Rect& box) {
  const Point normal = along(path, 0).direction.turned();
  const Point offset = path.front() - box.centre() + Point{1, -1};
  const bool leavesAtSide = path.front().y > box.top + 1 && path.front().y < box.bottom - 1;
  return (leavesAtSide ? normal.y * offset.y : normal.x * offset.x) > 0 ? 1 : -1;
}

class Labeller {
 public:
  explicit Labeller(Part& part) : part_(part), obstacles_(part.boxes) {
    for (const Part::Label& label : part.labels) obstacles_.push_back(label.box);
    for (std::size_t index = 0; index < part.tracks.size(); ++index) {
      const Path& path = part.tracks[index].path;
      const Diagram::Edge& edge = part.diagram.edges[index];
      for (const auto& [tip, distance] :
           {std::pair{edge.from.tip, tipLength / 2}, {edge.to.tip, lengthOf(path) - tipLength / 2}}) {
        if (tip != Diagram::Tip::None) obstacles_.push_back(Rect::around(along(path, distance).place, {9, 9}));
      }
    }
  }

  void add(Kind kind, const std::string& text, Diagram::Mark mark, std::optional<std::size_t> frame,
           std::vector<Spot> spots) {
    constexpr double crossingCost = 70;
    if (text.empty()) return;
    std::ranges::stable_sort(spots, {}, &Spot::cost);
    Part::Label best{.kind = kind, .text = text, .mark = mark, .frame = frame};
    double least = std::numeric_limits<double>::infinity();
    for (const Spot& spot : spots) {
      if (spot.cost >= least) break;
      double cost = spot.cost;
      for (const Rect& obstacle : obstacles_) {
        if (const double covered = obstacle.overlap(spot.box.grown(1)); covered > 0) cost += 100 + 2 * covered;
      }
      if (cost >= least) continue;
      const int crossings = crossingsOf(spot.box);
      cost += crossingCost * crossings;
      if (cost >= least) continue;
      least = cost;
      best.box = spot.box;
      best.hidesLines = crossings > 0;
    }
    obstacles_.push_back({best.box.left - 2, best.box.top + 1, best.box.right + 2, best.box.bottom - 1});
    part_.labels.push_back(std::move(best));
  }

 private:
  int crossingsOf(const Rect& box) const {
    const Rect reach{box.left - 2, box.top, box.right + 2, box.bottom};
    int crossings = 0;
    for (const Part::Track& track : part_.tracks) {
      const auto crosses = [&](Point from, Point to) { return reach.isCrossed(from, to); };
      if (std::ranges::adjacent_find(track.path, crosses) != track.path.end()) ++crossings;
    }
    return crossings;
  }

  Part& part_;
  std::vector<Rect> obstacles_;
};

}  // namespace

// What must be nearest to its end chooses first.
void addLabels(Part& part) {
  Labeller labeller(part);
  const std::vector<Diagram::Edge>& edges = part.diagram.edges;
  const auto frameOf = [&](const Diagram::Edge& edge) {
    return joinsFrames(part.diagram, edge) ? std::nullopt : part.diagram.nodes[edge.from.node].frame;
  };
  for (const Kind kind : {Kind::Multiplicity, Kind::Role}) {
    for (std::size_t index = 0; index < edges.size(); ++index) {
      Path path = part.tracks[index].path;
      for (const Diagram::End* end : {&edges[index].from, &edges[index].to}) {
        const std::string& text = kind == Kind::Role ? end->role : end->multiplicity;
        const double side = roleSide(path, part.boxes[end->node]) * (kind == Kind::Role ? 1 : -1);
        if (!text.empty())
          labeller.add(kind, text, edges[index].mark, frameOf(edges[index]),
                       spotsAtStart(path, labelSizeOf(text), side));
        std::ranges::reverse(path);
      }
    }
  }
  for (std::size_t index = 0; index < part.boxes.size(); ++index) {
    const Diagram::Node& node = part.diagram.nodes[index];
    if (node.shape == Diagram::Shape::Diamond)
      labeller.add(Kind::Name, node.name.text, node.mark, node.frame,
                   spotsAround(part.boxes[index], labelSizeOf(node.name.text)));
  }
  for (std::size_t index = 0; index < edges.size(); ++index) {
    const Diagram::Edge& edge = edges[index];
    labeller.add(Kind::Name, edge.name, edge.mark, frameOf(edge),
                 spotsInMiddle(part.tracks[index].path, labelSizeOf(edge.name)));
  }
}

}  // namespace specimen::drawing
