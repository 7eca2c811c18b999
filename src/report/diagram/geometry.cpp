#include "report/diagram/geometry.hpp"

namespace specimen::drawing {

Rect Rect::joined(const Rect& other) const {
  return between({std::min(topLeft().x, other.topLeft().x), std::min(topLeft().y, other.topLeft().y)},
                 larger(bottomRight(), other.bottomRight()));
}

double Rect::overlap(const Rect& other) const {
  const auto shared = [](double apart, double one, double two) {
    return std::clamp((one + two) / 2 - std::abs(apart), 0.0, std::min(one, two));
  };
  return shared(centre.x - other.centre.x, size.x, other.size.x) *
         shared(centre.y - other.centre.y, size.y, other.size.y);
}

// A segment misses a rectangle just if one of the two axes, or its own line, parts them.
bool Rect::isCrossed(Point from, Point to) const {
  const Point apart = centre * 2 - from - to;
  const Point way = to - from;
  return std::abs(apart.x) < size.x + std::abs(way.x) && std::abs(apart.y) < size.y + std::abs(way.y) &&
         std::abs(way.x * apart.y - way.y * apart.x) <= std::abs(way.y) * size.x + std::abs(way.x) * size.y;
}

Point Rect::borderTowards(Point aim) const {
  const Point away = aim - centre;
  return centre + away * (1 / std::max({2 * std::abs(away.x) / size.x, 2 * std::abs(away.y) / size.y, 1.0}));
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

Heading along(const Path& path, double distance) {
  for (std::size_t index = 1;; ++index) {
    const Point step = path[index] - path[index - 1];
    if (distance <= step.length() || index + 1 == path.size())
      return {path[index - 1] + step.unit() * distance, step.unit()};
    distance -= step.length();
  }
}

}  // namespace specimen::drawing
