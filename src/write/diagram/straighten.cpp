#include <algorithm>
#include <cmath>
#include <map>

#include "write/diagram/lettering.hpp"
#include "write/diagram/picture.hpp"

namespace specimen::drawing {
namespace {

enum class Border { Top, Bottom, Left, Right };

bool isLevel(Border border) {
  return border == Border::Top || border == Border::Bottom;
}

Point outwards(Border border) {
  const double sign = border == Border::Top || border == Border::Left ? -1 : 1;
  return isLevel(border) ? Point{0, sign} : Point{sign, 0};
}

/// Where an edge meets a node.
struct Port {
  std::size_t node = 0;
  Border border = Border::Top;
  std::pair<double, double> order;  ///< Among those on the same border.
  double low = 0;                   ///< It may lie anywhere from here along the border,
  double high = 0;                  ///< to here.
  double at = 0;
};

class Straightener {
 public:
  explicit Straightener(Part& part) : part_(part), edges_(part.diagram.edges) {}

  void run() {
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) addPorts(edge);
    spreadPorts();
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) align(edge);
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) part_.tracks[edge] = trackOf(edge);
  }

  /// The arcs of a flow keep their course.
  void smooth() {
    for (std::size_t edge = 0; edge < edges_.size(); ++edge)
      part_.tracks[edge] = {simplified(edge, part_.tracks[edge].path, 4), 60};
  }

 private:
  static constexpr double clearance = 5;
  static constexpr double stem = tipLength + 9;

  bool isLoop(std::size_t edge) const { return edges_[edge].from.node == edges_[edge].to.node; }
  bool isBox(std::size_t node) const { return part_.diagram.nodes[node].shape == Diagram::Shape::Box; }

  /// The generalisations that go down from a class share one port, and form a tree.
  bool isBranch(std::size_t edge) const {
    return edges_[edge].from.tip == Diagram::Tip::Triangle && ports_[portsOf_[edge].first].border == Border::Bottom;
  }

  bool isClear(std::size_t edge, Point from, Point to) const {
    for (std::size_t node = 0; node < part_.boxes.size(); ++node) {
      const bool isOwn = node == edges_[edge].from.node || node == edges_[edge].to.node;
      if ((!isOwn || isBox(node)) && part_.boxes[node].grown(isOwn ? -1 : clearance).isCrossed(from, to)) return false;
    }
    return true;
  }

  /// `curve` starts at `node`.
  Port portFor(std::size_t edge, std::size_t node, std::size_t other, const Path& curve) const {
    const Rect& own = part_.boxes[node];
    const Rect& far = part_.boxes[other];
    const bool isDirect = isClear(edge, curve.front(), curve.back());
    const Point middle = along(curve, lengthOf(curve) / 2).place;
    const Point aim = (isDirect ? far.centre() : along(curve, std::min(40.0, lengthOf(curve))).place) - own.centre();
    const double sideGap = std::max(far.left - own.right, own.left - far.right);
    const double levelGap = std::max(far.top - own.bottom, own.top - far.bottom);
    Border border = far.centre().y > own.centre().y ? Border::Bottom : Border::Top;
    if (levelGap < stem && !isDirect) border = middle.y > own.centre().y ? Border::Bottom : Border::Top;
    const bool isShallow = edges_[edge].from.tip != Diagram::Tip::Triangle && sideGap > 3 * levelGap;
    if ((levelGap < stem || isShallow) && isDirect && sideGap > 0)
      border = far.centre().x > own.centre().x ? Border::Right : Border::Left;
    const Point direction = aim.unit();
    return {node, border, isLevel(border) ? std::pair(direction.x, middle.x) : std::pair(direction.y, middle.y)};
  }

  std::size_t add(const Port& port) {
    ports_.push_back(port);
    return ports_.size() - 1;
  }

  void addPorts(std::size_t edge) {
    const std::size_t from = edges_[edge].from.node;
    const std::size_t to = edges_[edge].to.node;
    if (isLoop(edge)) {
      const auto order = static_cast<double>(edge);
      portsOf_.push_back({add({from, Border::Right, {0, order}}), add({to, Border::Right, {0, order + 0.5}})});
      return;
    }
    const Path& curve = part_.tracks[edge].path;
    const Port start = portFor(edge, from, to, curve);
    std::size_t first = add(start);
    if (edges_[edge].from.tip == Diagram::Tip::Triangle && start.border == Border::Bottom) {
      const auto [trunk, isNew] = trunks_.emplace(from, first);
      if (!isNew) {
        ports_.pop_back();
        first = trunk->second;
        ports_[first].order.first = (ports_[first].order.first + start.order.first) / 2;
      }
    }
    portsOf_.emplace_back(first, add(portFor(edge, to, from, Path(curve.rbegin(), curve.rend()))));
  }

  void spreadPorts() {
    std::map<std::pair<std::size_t, Border>, std::vector<Port*>> borders;
    for (Port& port : ports_) borders[{port.node, port.border}].push_back(&port);
    for (auto& [place, ports] : borders) {
      std::ranges::stable_sort(ports, {}, &Port::order);
      const Rect& box = part_.boxes[place.first];
      const bool level = isLevel(place.second);
      const double share = (level ? box.width() : box.height()) / static_cast<double>(ports.size());
      const double play = isBox(place.first) ? share * (ports.size() == 1 ? 0.36 : 0.2) : 0;
      for (double at = (level ? box.left : box.top) + share / 2; Port * port : ports) {
        port->at = isBox(place.first) ? at : level ? box.centre().x : box.centre().y;
        port->low = port->at - play;
        port->high = port->at + play;
        at += share;
      }
    }
  }

  /// Makes the edge upright or level if its ports allow.
  void align(std::size_t edge) {
    Port& one = ports_[portsOf_[edge].first];
    Port& other = ports_[portsOf_[edge].second];
    const double low = std::max(one.low, other.low);
    const double high = std::min(one.high, other.high);
    if (isLoop(edge) || isLevel(one.border) != isLevel(other.border) || low > high) return;
    const double at = std::clamp(isBranch(edge) ? one.at : (one.at + other.at) / 2, low, high);
    for (Port* port : {&one, &other}) port->at = port->low = port->high = at;
  }

  /// Where the line starts: at the port, or beyond the qualifier there.
  Point startAt(const Port& port, const Diagram::End& end, Diagram::Mark mark) {
    const Rect& box = part_.boxes[port.node];
    if (!isBox(port.node)) return box.centre();
    const Point out = outwards(port.border);
    const Point place = isLevel(port.border) ? Point{port.at, out.y < 0 ? box.top : box.bottom}
                                             : Point{out.x < 0 ? box.left : box.right, port.at};
    if (end.qualifier.empty()) return place;
    const Point size = qualifierSize(end);
    const Point across{out.x * size.x, out.y * size.y};
    part_.labels.push_back(
        {Part::Label::Kind::Qualifier, end.qualifier, mark, Rect::around(place + across * 0.5, size)});
    return place + across;
  }

  /// Douglas and Peucker's method, which here also keeps a point if a box would be in the way without it.
  Path simplified(std::size_t edge, std::span<const Point> path, double tolerance) const {
    const Point normal = (path.back() - path.front()).unit().turned();
    const auto distance = [&](Point point) {
      return std::abs((point.x - path.front().x) * normal.x + (point.y - path.front().y) * normal.y);
    };
    if (path.size() == 2) return {path.front(), path.back()};
    const auto farthest = std::ranges::max_element(path.begin() + 1, path.end() - 1, {}, distance);
    if (distance(*farthest) < 1 || (distance(*farthest) < tolerance && isClear(edge, path.front(), path.back())))
      return {path.front(), path.back()};
    Path result = simplified(edge, {path.begin(), farthest + 1}, tolerance);
    const Path rest = simplified(edge, {farthest, path.end()}, tolerance);
    result.insert(result.end(), rest.begin() + 1, rest.end());
    return result;
  }

  /// Down, across and down again, on a level that no other tree uses there.
  std::optional<Path> branch(std::size_t edge, Point from, Point to) {
    const std::size_t parent = edges_[edge].from.node;
    if (!bars_.contains(parent)) {
      Rect reach = Rect::around(from, {});
      double level = to.y;
      for (std::size_t other = 0; other < edges_.size(); ++other) {
        if (edges_[other].from.node != parent || !isBranch(other)) continue;
        reach = reach.joined(Rect::around({ports_[portsOf_[other].second].at, from.y}, {}));
        level = std::min(level, part_.boxes[edges_[other].to.node].top);
      }
      Rect bar{reach.left - 4, level - 20, reach.right + 4, level - 14};
      while (std::ranges::any_of(bars_, [&](const auto& other) { return other.second.overlap(bar) > 0; }))
        bar = {bar.left, bar.top - 7, bar.right, bar.bottom - 7};
      bars_[parent] = bar;
    }
    const double level = bars_[parent].centre().y;
    const Path path{from, {from.x, level}, {to.x, level}, to};
    const bool fits = level > from.y + tipLength && isClear(edge, path[0], path[1]) &&
                      isClear(edge, path[1], path[2]) && isClear(edge, path[2], path[3]);
    return fits ? std::optional(path) : std::nullopt;
  }

  Path detour(std::size_t edge, Point from, Point to) const {
    if (isClear(edge, from, to)) return {from, to};
    const auto isNear = [&](std::size_t node, Point point) {
      return part_.boxes[node].grown(stem).isCrossed(point, point);
    };
    Path path{from};
    for (const Point point : part_.tracks[edge].path) {
      if (!isNear(edges_[edge].from.node, point) && !isNear(edges_[edge].to.node, point)) path.push_back(point);
    }
    path.push_back(to);
    return simplified(edge, path, 16);
  }

  Part::Track trackOf(std::size_t edge) {
    const Point from = startAt(ports_[portsOf_[edge].first], edges_[edge].from, edges_[edge].mark);
    const Point to = startAt(ports_[portsOf_[edge].second], edges_[edge].to, edges_[edge].mark);
    if (isLoop(edge)) {
      const double turn = std::max(from.x, to.x) + loopWidth;
      return {{from, {turn, from.y}, {turn, to.y}, to}, 5};
    }
    if (!isBranch(edge)) return {detour(edge, from, to), 40};
    if (const std::optional<Path> path = branch(edge, from, to)) return {*path};
    Path path = detour(edge, from + Point{0, stem}, to);
    path.insert(path.begin(), from);
    return {path, 8};
  }

  Part& part_;
  const std::vector<Diagram::Edge>& edges_;
  std::vector<Port> ports_;
  std::vector<std::pair<std::size_t, std::size_t>> portsOf_;  ///< By edge.
  std::map<std::size_t, std::size_t> trunks_;                 ///< The port of a node's tree.
  std::map<std::size_t, Rect> bars_;                          ///< Where its branches go across.
};

}  // namespace

void straighten(Part& part) {
  Straightener straightener(part);
  if (part.diagram.isFlow) {
    straightener.smooth();
  } else {
    straightener.run();
  }
}

}  // namespace specimen::drawing
