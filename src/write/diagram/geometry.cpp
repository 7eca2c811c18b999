#include "write/diagram/geometry.hpp"

#include <algorithm>
#include <cmath>

namespace specimen::drawing {

double Point::length() const {
  return std::sqrt(x * x + y * y);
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
  const Point offset = centre() - from;
  return 2 * std::abs(normal.x * offset.x + normal.y * offset.y) <=
         std::abs(normal.x) * width() + std::abs(normal.y) * height();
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

Heading along(const Path& path, double distance) {
  for (std::size_t index = 1;; ++index) {
    const Point step = path[index] - path[index - 1];
    if (distance <= step.length() || index + 1 == path.size())
      return {path[index - 1] + step.unit() * distance, step.unit()};
    distance -= step.length();
  }
}

}  // namespace specimen::drawing
