#include <algorithm>
#include <cmath>
#include <map>

#include "report/diagram/lettering.hpp"
#include "report/diagram/picture.hpp"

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
  double breadth = 0;               ///< How much of the border it needs.
  double low = 0;                   ///< It may lie anywhere from here along the border,
  double high = 0;                  ///< to here.
  double at = 0;
  bool isShared = false;
};

class Straightener {
 public:
  explicit Straightener(Part& part) : part_(part), edges_(part.diagram.edges), curves_(part.tracks) {}

  void run() {
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) addPorts(edge);
    spreadPorts();
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) align(edge);
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) part_.tracks[edge] = trackOf(edge);
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      for (std::size_t other = 0; other < edge; ++other) uncross(edge, other);
    }
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      bendIntoU(edge);
      if (edges_[edge].isAnchor) part_.tracks[edge] = trackOf(edge);
      addQualifier(edge, edges_[edge].from, ports_[portsOf_[edge].first], part_.tracks[edge].path.front());
      addQualifier(edge, edges_[edge].to, ports_[portsOf_[edge].second], part_.tracks[edge].path.back());
    }
  }

  /// The arcs of a flow keep their course.
  void smooth() {
    for (std::size_t edge = 0; edge < edges_.size(); ++edge)
      part_.tracks[edge] = {simplified(edge, curves_[edge].path, 4), 60};
  }

 private:
  static constexpr double clearance = 5;
  static constexpr double leastBreadth = 40;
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

  bool hasLoops(std::size_t node) const {
    return std::ranges::any_of(edges_,
                               [&](const auto& edge) { return edge.from.node == node && edge.to.node == node; });
  }

  /// `curve` starts at the node.
  Border borderFor(std::size_t edge, std::size_t node, const Rect& far, const Path& curve) const {
    const Rect& own = part_.boxes[node];
    const Point start = curve.front();
    const bool isDirect = isClear(edge, start, curve.back());
    const Point aim = isDirect ? far.centre() : start;
    const Border level = aim.y > own.centre().y ? Border::Bottom : Border::Top;
    const Border side = aim.x > own.centre().x ? Border::Right : Border::Left;
    const double sideGap = std::max(far.left - own.right, own.left - far.right);
    const double levelGap = std::max(far.top - own.bottom, own.top - far.bottom);
    const bool leavesAtSide =
        isDirect ? sideGap > std::max(0.0, 3 * levelGap) : start.y > own.top + 2 && start.y < own.bottom - 2;
    if (!leavesAtSide) return level;
    const Point course = along(curve, std::min(45.0, lengthOf(curve))).place - start;
    const bool isUnwelcome = edges_[edge].from.tip == Diagram::Tip::Triangle ||
                             (!isDirect && std::abs(course.y) > std::abs(course.x)) ||
                             (isDirect && own.height() < leastBreadth) || (side == Border::Right && hasLoops(node));
    if (levelGap < stem || !isUnwelcome) return side;
    return far.centre().y > own.centre().y ? Border::Bottom : Border::Top;
  }

  Port portFor(std::size_t edge, const Diagram::End& end, std::size_t other, const Path& curve) const {
    const Border border = borderFor(edge, end.node, part_.boxes[other], curve);
    const Point middle = along(curve, lengthOf(curve) / 2).place;
    const Point aim = along(curve, std::min(45.0, lengthOf(curve))).place;
    const Point direction = (aim - part_.boxes[end.node].centre()).unit();
    if (!isLevel(border)) return {end.node, border, {direction.y, middle.y}, leastBreadth};
    return {end.node, border, {direction.x, middle.x}, std::max(leastBreadth, qualifierSize(end).x + 14)};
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
      portsOf_.push_back({add({from, Border::Right, {0, order}, leastBreadth}),
                          add({to, Border::Right, {0, order + 0.5}, leastBreadth})});
      return;
    }
    const Path& curve = curves_[edge].path;
    const Port start = portFor(edge, edges_[edge].from, to, curve);
    std::size_t first = add(start);
    if (edges_[edge].from.tip == Diagram::Tip::Triangle && start.border == Border::Bottom) {
      const auto [trunk, isNew] = trunks_.emplace(from, first);
      if (!isNew) {
        ports_.pop_back();
        first = trunk->second;
        ports_[first].isShared = true;
        ports_[first].order.first = (ports_[first].order.first + start.order.first) / 2;
      }
    }
    portsOf_.emplace_back(first, add(portFor(edge, edges_[edge].to, from, Path(curve.rbegin(), curve.rend()))));
  }

  void spreadPorts() {
    std::map<std::pair<std::size_t, Border>, std::vector<Port*>> borders;
    for (Port& port : ports_) borders[{port.node, port.border}].push_back(&port);
    for (auto& [place, ports] : borders) {
      std::ranges::stable_sort(ports, {}, &Port::order);
      const Rect& box = part_.boxes[place.first];
      const bool level = isLevel(place.second);
      double breadth = 0;
      for (const Port* port : ports) breadth += port->breadth;
      for (double at = level ? box.left : box.top; Port * port : ports) {
        const double share = (level ? box.width() : box.height()) * port->breadth / breadth;
        const bool isFixed = !isBox(place.first) || port->isShared || port->breadth > leastBreadth;
        const double play = isFixed ? 0 : share * (ports.size() == 1 ? 0.36 : 0.2);
        port->at = isBox(place.first) ? at + share / 2 : level ? box.centre().x : box.centre().y;
        port->low = port->at - play;
        port->high = port->at + play;
        at += share;
      }
    }
  }

  /// The two legs of an association class that relates a class to itself form a U, with the junction at its foot.
  void bendIntoU(std::size_t edge) {
    const std::size_t junction = edges_[edge].to.node;
    if (edge == 0 || part_.diagram.nodes[junction].shape != Diagram::Shape::Junction ||
        edges_[edge - 1].to.node != junction)
      return;
    Path& one = part_.tracks[edge - 1].path;
    Path& other = part_.tracks[edge].path;
    if (one.size() > 2 || other.size() > 2 || one.front().y != other.front().y) return;
    const Point foot{(one.front().x + other.front().x) / 2, one.back().y};
    const auto leg = [&](const Path& path) { return Path{path.front(), {path.front().x, foot.y}, foot}; };
    if (!isClear(edge, leg(one)) || !isClear(edge, leg(other))) return;
    part_.boxes[junction] = Rect::around(foot, {2, 2});
    part_.tracks[edge - 1] = {leg(one), 5};
    part_.tracks[edge] = {leg(other), 5};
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
  Point startAt(const Port& port, const Diagram::End& end) const {
    const Rect& box = part_.boxes[port.node];
    if (!isBox(port.node)) return box.centre();
    const Point out = outwards(port.border);
    const Point place = isLevel(port.border) ? Point{port.at, out.y < 0 ? box.top : box.bottom}
                                             : Point{out.x < 0 ? box.left : box.right, port.at};
    return place + out * std::abs(out.dot(qualifierSize(end)));
  }

  void addQualifier(std::size_t edge, const Diagram::End& end, const Port& port, Point start) {
    if (end.qualifier.empty()) return;
    const Point out = outwards(port.border);
    const Point size = qualifierSize(end);
    const Rect box = Rect::around(start - out * (std::abs(out.dot(size)) / 2), size);
    part_.labels.push_back({Part::Label::Kind::Qualifier, end.qualifier, edges_[edge].mark, box});
  }

  /// Douglas and Peucker's method, which here also keeps a point if a box would be in the way without it.
  Path simplified(std::size_t edge, std::span<const Point> path, double tolerance) const {
    const Point normal = (path.back() - path.front()).unit().turned();
    const auto distance = [&](Point point) { return std::abs(normal.dot(point - path.front())); };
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
    return level > from.y + tipLength && isClear(edge, path) ? std::optional(path) : std::nullopt;
  }

  bool isClear(std::size_t edge, const Path& path) const {
    return std::ranges::adjacent_find(path, [&](Point from, Point to) { return !isClear(edge, from, to); }) ==
           path.end();
  }

  /// It leaves the curve within `freedom` of the boxes at its ends.
  Path alongCurve(std::size_t edge, Point from, Point to, double freedom) const {
    const auto isNear = [&](std::size_t node, Point point) {
      return part_.boxes[node].grown(freedom).isCrossed(point, point);
    };
    Path path{from};
    for (const Point point : curves_[edge].path) {
      if (!isNear(edges_[edge].from.node, point) && !isNear(edges_[edge].to.node, point)) path.push_back(point);
    }
    path.push_back(to);
    return simplified(edge, path, 16);
  }

  /// Straight, or else as Graphviz had it, or else the shortest way.
  Path detour(std::size_t edge, Point from, Point to) const {
    if (isClear(edge, from, to)) return {from, to};
    for (const double freedom : {4 * stem, stem}) {
      if (Path path = alongCurve(edge, from, to, freedom); isClear(edge, path)) return path;
    }
    std::vector<Rect> walls;
    for (std::size_t node = 0; node < part_.boxes.size(); ++node) {
      if (isBox(node) || (node != edges_[edge].from.node && node != edges_[edge].to.node))
        walls.push_back(part_.boxes[node]);
    }
    // The margins differ, so that several ways stay apart at a corner.
    return shortestWay(from, to, walls, static_cast<double>(9 + edge % 4 * 3));
  }

  /// A line that would graze its box, or push its tip into it, first goes straight out.
  Point stubAt(const Port& port, const Diagram::End& end, Point start, Point next) const {
    const Point out = outwards(port.border);
    const double steepness = (next - start).unit().dot(out);
    const bool hasTip = end.tip != Diagram::Tip::None;
    if (!isBox(port.node) || steepness > (hasTip ? 0.5 : 0.2)) return start;
    const Point stub = start + out * (hasTip ? stem : 10);
    const auto isInTheWay = [&](const Rect& box) { return box.grown(clearance).isCrossed(stub, stub); };
    return std::ranges::any_of(part_.boxes, isInTheWay) ? start : stub;
  }

  Part::Track trackOf(std::size_t edge) {
    const Point from = startAt(ports_[portsOf_[edge].first], edges_[edge].from);
    const Point to = startAt(ports_[portsOf_[edge].second], edges_[edge].to);
    if (isLoop(edge)) {
      const double turn = std::max(from.x, to.x) + loopWidth;
      return {{from, {turn, from.y}, {turn, to.y}, to}, 5};
    }
    if (const std::optional<Path> path = isBranch(edge) ? branch(edge, from, to) : std::nullopt) return {*path};
    Path path = detour(edge, from, to);
    const Point first =
        isBranch(edge) ? from + Point{0, stem} : stubAt(ports_[portsOf_[edge].first], edges_[edge].from, from, path[1]);
    const Point last = stubAt(ports_[portsOf_[edge].second], edges_[edge].to, to, path[path.size() - 2]);
    const bool startsOut = (first - from).length() > 0;
    const bool endsOut = (last - to).length() > 0;
    if (startsOut || endsOut) path = detour(edge, first, last);
    if (startsOut) path.insert(path.begin(), from);
    if (endsOut) path.push_back(to);
    return {path, startsOut || endsOut || joinsFrames(part_.diagram, edges_[edge]) ? 12.0 : 40.0};
  }

  bool areCrossing(std::size_t one, std::size_t other) const {
    const Path& path = part_.tracks[one].path;
    const auto meets = [&](Point from, Point to) { return crosses(part_.tracks[other].path, from, to); };
    return std::ranges::adjacent_find(path, meets) != path.end();
  }

  /// Two lines that cross on their way to one border trade their ports, if that parts them.
  void uncross(std::size_t one, std::size_t other) {
    for (const std::size_t first : {portsOf_[one].first, portsOf_[one].second}) {
      for (const std::size_t second : {portsOf_[other].first, portsOf_[other].second}) {
        Port& own = ports_[first];
        Port& theirs = ports_[second];
        const bool mayTrade = own.node == theirs.node && own.border == theirs.border && own.breadth == theirs.breadth &&
                              !isBranch(one) && !isBranch(other) && !isLoop(one) && !isLoop(other);
        // A second trade undoes one that did not help.
        for (int trade = 0; trade < 2 && mayTrade && areCrossing(one, other); ++trade) {
          std::swap(own.at, theirs.at);
          for (const std::size_t edge : {one, other}) part_.tracks[edge] = trackOf(edge);
        }
      }
    }
  }

  Part& part_;
  const std::vector<Diagram::Edge>& edges_;
  std::vector<Part::Track> curves_;  ///< As Graphviz has them.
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
