#include "report/diagram/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace specimen::drawing {

bool crosses(const Path& line, Point from, Point to) {
  const auto parts = [](Point start, Point end, Point one, Point other) {
    return (end - start).turned().dot(one - start) * (end - start).turned().dot(other - start) < 0;
  };
  const auto meets = [&](Point one, Point other) { return parts(from, to, one, other) && parts(one, other, from, to); };
  return std::ranges::adjacent_find(line, meets) != line.end();
}

double Point::length() const {
  return std::sqrt(dot(*this));
}

Point Point::unit() const {
  return length() > 0 ? *this * (1 / length()) : *this;
}

Rect Rect::around(Point centre, Point size) {
  return {centre.x - size.x / 2, centre.y - size.y / 2, centre.x + size.x / 2, centre.y + size.y / 2};
}

Rect Rect::joined(const Rect& other) const {
  return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
          std::max(bottom, other.bottom)};
}

double Rect::overlap(const Rect& other) const {
  return std::max(0.0, std::min(right, other.right) - std::max(left, other.left)) *
         std::max(0.0, std::min(bottom, other.bottom) - std::max(top, other.top));
}

// A segment misses a rectangle just if one of the two axes, or its own line, parts them.
bool Rect::isCrossed(Point from, Point to) const {
  if (std::max(from.x, to.x) <= left || std::min(from.x, to.x) >= right) return false;
  if (std::max(from.y, to.y) <= top || std::min(from.y, to.y) >= bottom) return false;
  const Point normal = (to - from).turned();

  return 2 * std::abs(normal.dot(centre() - from)) <= std::abs(normal.x) * width() + std::abs(normal.y) * height();
}

Point Rect::borderTowards(Point aim) const {
  const Point away = aim - centre();
  return centre() + away * (1 / std::max({2 * std::abs(away.x) / width(), 2 * std::abs(away.y) / height(), 1.0}));
}

Path flattened(std::span<const Point> controls) {
  constexpr int pieces = 8;
  Path path{controls.front()};
  for (; controls.size() >= 4; controls = controls.subspan(3)) {
    for (int piece = 1; piece <= pieces; ++piece) {
      const double t = static_cast<double>(piece) / pieces;
      const double s = 1 - t;
      path.push_back(controls[0] * (s * s * s) + controls[1] * (3 * s * s * t) + controls[2] * (3 * s * t * t) +
                     controls[3] * (t * t * t));
    }
  }
  return path;
}

double lengthOf(const Path& path) {
  double length = 0;
  for (std::size_t index = 1; index < path.size(); ++index) length += (path[index] - path[index - 1]).length();
  return length;
}

Rect boundsOf(const Path& path) {
  Rect bounds = Rect::around(path.front(), {});
  for (const Point point : path) bounds = bounds.joined(Rect::around(point, {}));
  return bounds;
}

// A* over the corners of the boxes.
Path shortestWay(Point from, Point to, std::span<const Rect> boxes, double margin, std::span<const Path> lines) {
  constexpr double bendCost = 15;
  constexpr double crossingCost = 60;
  struct Corner {
    Point place;
    double distance = std::numeric_limits<double>::infinity();
    std::size_t before = 0;
    bool isDone = false;
  };
  std::vector<Corner> corners{{from, 0}, {to}};
  std::vector<Rect> walls;
  walls.reserve(boxes.size());
  for (const Rect& box : boxes) {
    const Rect wide = box.grown(margin);
    walls.push_back(wide.isCrossed(from, from) || wide.isCrossed(to, to) ? box : box.grown(margin * 0.6));
    for (const double x : {wide.left, wide.right}) corners.insert(corners.end(), {{{x, wide.top}}, {{x, wide.bottom}}});
  }
  const auto promise = [&](const Corner& corner) {
    return std::pair(corner.isDone, corner.distance + (corners[1].place - corner.place).length());
  };
  while (!corners[1].isDone) {
    Corner& here = *std::ranges::min_element(corners, {}, promise);
    here.isDone = true;
    for (Corner& next : corners) {
      double distance = here.distance + (next.place - here.place).length() + bendCost;
      if (next.isDone || distance >= next.distance) continue;
      if (std::ranges::any_of(walls, [&](const Rect& wall) { return wall.isCrossed(here.place, next.place); }))
        continue;
      for (const Path& line : lines) distance += crosses(line, here.place, next.place) ? crossingCost : 0;
      if (distance < next.distance) next = {next.place, distance, static_cast<std::size_t>(&here - corners.data())};
    }
  }
  Path path{corners[1].place};
  for (std::size_t index = 1; index != 0;) path.push_back(corners[index = corners[index].before].place);
  return {path.rbegin(), path.rend()};
}

Heading along(const Path& path, double distance) {
  for (std::size_t index = 1;; ++index) {
    const Point step = path[index] - path[index - 1];
    if (distance <= step.length() || index + 1 == path.size())
      return {path[index - 1] + step.unit() * distance, step.unit()};
    distance -= step.length();
  }
}

}  // namespace specimen::drawing
