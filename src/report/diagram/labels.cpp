#include <limits>

#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

using Kind = Part::Label::Kind;

/// A place for the centre of a label, and how much worse than the ideal it is, in points of distance.
struct Spot {
  Point centre;
  double cost = 0;
};

/// How far a box of that size reaches from its centre in the direction.
double reachOf(Point size, Point direction) {
  return (std::abs(direction.x) * size.x + std::abs(direction.y) * size.y) / 2;
}

/// On both sides of the path, ever farther from the ideal distance along it.
std::vector<Spot> spotsAlong(const Path& path, Point size, double ideal, double first, double last) {
  constexpr double gap = 3.5;
  constexpr double step = 3;
  constexpr double strayingCost = 200;
  std::vector<Spot> spots;
  for (int count = 0; first + count * step <= last; ++count) {
    const Heading heading = along(path, first + count * step);
    const double cost = std::abs(first + count * step - ideal);
    for (const Point normal : {heading.direction.turned(), heading.direction.turned() * -1}) {
      const Point centre = heading.place + normal * (reachOf(size, normal) + gap);
      // Beside a level line, a long text may start at the point rather than straddle it.
      const Point shift{heading.direction.x * size.x / 2, 0};
      spots.insert(spots.end(), {{centre, cost}, {centre + shift, cost + std::abs(shift.x) / 2}});
      for (const double away : {1, 2, 3, 4, 6, 8})
        spots.push_back({centre + normal * (away * labelHeight), cost + away * strayingCost});
    }
  }
  return spots;
}

class Labeller {
 public:
  explicit Labeller(Part& part) : part_(part), obstacles_(part.boxes) {
    for (const Path& curve : part.curves) paths_.push_back(flattened(curve));
    for (const auto& [title, box] : part.frames)
      obstacles_.push_back(between(box.topLeft(), box.topLeft() + Point{nameWidth(title) + 12, 20}));
  }

  // What must be nearest to its end chooses first.
  void run() {
    forEachEnd([&](std::size_t edge, const Diagram::End& end, const Path& path) { addTip(edge, end, path); });
    for (const auto text : {&Diagram::End::multiplicity, &Diagram::End::role}) {
      forEachEnd([&](std::size_t edge, const Diagram::End& end, const Path& path) {
        // No farther than where it would seem to belong to the other end.
        const double reach = std::clamp(lengthOf(path) * 0.45, 12.0, 130.0);
        addText(Kind::End, end.*text, edgeAt(edge).mark, spotsAlong(path, labelSizeOf(end.*text), 0, 6, reach));
      });
    }
    for (std::size_t index = 0; const Diagram::Node& node : part_.diagram.nodes) {
      const Rect& box = part_.boxes[index++];
      if (node.shape != Diagram::Shape::Diamond) continue;
      const Point away{(box.size.x + labelSizeOf(node.name.text).x) / 2 + 3, box.size.y / 2 + 2};
      std::vector<Spot> spots;
      for (const double down : {0.0, -away.y, away.y})
        spots.insert(spots.end(), {{box.centre + Point{away.x, down}}, {box.centre + Point{-away.x, down}}});
      addText(Kind::Name, node.name.text, node.mark, spots);
    }
    for (std::size_t edge = 0; edge < paths_.size(); ++edge) {
      const double length = lengthOf(paths_[edge]);
      const double reach = std::min(length * 0.35, 150.0);
      addText(
          Kind::Name, edgeAt(edge).name, edgeAt(edge).mark,
          spotsAlong(paths_[edge], labelSizeOf(edgeAt(edge).name), length / 2, length / 2 - reach, length / 2 + reach));
    }
  }

 private:
  const Diagram::Edge& edgeAt(std::size_t index) const { return part_.diagram.edges[index]; }

  /// With the path that leads away from the end.
  template <class Visit>
  void forEachEnd(const Visit& visit) {
    for (std::size_t edge = 0; edge < paths_.size(); ++edge) {
      visit(edge, edgeAt(edge).from, paths_[edge]);
      visit(edge, edgeAt(edge).to, Path(paths_[edge].rbegin(), paths_[edge].rend()));
    }
  }

  /// A qualifier is a box on the line, as near to the node as there is room. The tip comes after it.
  void addTip(std::size_t edge, const Diagram::End& end, const Path& path) {
    double distance = 0;
    if (!end.qualifier.empty()) {
      Rect box{path.front(), qualifierSize(end)};
      while (distance < lengthOf(path) / 2 && coveredBy(box) > 0) box.centre = along(path, ++distance).place;
      while (box.isCrossed(along(path, distance).place, along(path, distance).place) && distance < lengthOf(path))
        ++distance;
      obstacles_.push_back(box);
      part_.labels.push_back({Kind::Qualifier, end.qualifier, edgeAt(edge).mark, box});
    }
    if (end.tip == Diagram::Tip::None) return;
    const Point point = along(path, distance).place;
    part_.tips.push_back({end.tip, {point, (along(path, distance + tipLength).place - point).unit()}, edge});
    obstacles_.push_back({along(path, distance + tipLength / 2).place, {9, 9}});
  }

  void addText(Kind kind, const std::string& text, Diagram::Mark mark, std::vector<Spot> spots) {
    constexpr double coveringCost = 2000;
    constexpr double crossingCost = 70;
    if (text.empty()) return;
    std::ranges::stable_sort(spots, {}, &Spot::cost);
    Part::Label best{kind, text, mark};
    double least = std::numeric_limits<double>::infinity();
    for (const Spot& spot : spots) {
      if (spot.cost >= least) break;
      const Rect box{spot.centre, labelSizeOf(text)};
      const double covered = coveredBy(box.grown({2, 0}));
      const double cost = spot.cost + (covered > 0 ? coveringCost + 2 * covered : 0);
      if (cost >= least) continue;
      const double crossings = crossingsOf(box.grown({2, 0}));
      if (cost + crossingCost * crossings >= least) continue;
      least = cost + crossingCost * crossings;
      best.box = box;
      best.hidesLines = crossings > 0;
    }
    obstacles_.push_back(best.box);
    part_.labels.push_back(std::move(best));
  }

  double coveredBy(const Rect& box) const {
    double area = 0;
    for (const Rect& obstacle : obstacles_) area += obstacle.overlap(box);
    return area;
  }

  double crossingsOf(const Rect& box) const {
    const auto crosses = [&](Point from, Point to) { return box.isCrossed(from, to); };
    return static_cast<double>(std::ranges::count_if(
        paths_, [&](const Path& path) { return std::ranges::adjacent_find(path, crosses) != path.end(); }));
  }

  Part& part_;
  std::vector<Rect> obstacles_;
  std::vector<Path> paths_;
};

}  // namespace

void addLabels(Part& part) {
  Labeller(part).run();
}

}  // namespace specimen::drawing
