#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

/// Places on the page, in points, with y growing downwards.
namespace specimen::drawing {

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double length() const { return std::sqrt(x * x + y * y); }
  /// Of length 1, or 0 if this is.
  Point unit() const { return length() > 0 ? *this * (1 / length()) : *this; }
  Point turned() const { return {-y, x}; }
};

inline Point larger(Point one, Point other) {
  return {std::max(one.x, other.x), std::max(one.y, other.y)};
}

struct Rect {
  Point centre;
  Point size;

  Point topLeft() const { return centre - size * 0.5; }
  Point bottomRight() const { return centre + size * 0.5; }
  Rect grown(Point margin) const { return {centre, size + margin * 2}; }
  Rect joined(const Rect& other) const;
  /// The area that the two share.
  double overlap(const Rect& other) const;
  bool isCrossed(Point from, Point to) const;
  /// Where the line from the centre to `aim` leaves it.
  Point borderTowards(Point aim) const;
};

inline Rect between(Point corner, Point opposite) {
  return {(corner + opposite) * 0.5, {std::abs(corner.x - opposite.x), std::abs(corner.y - opposite.y)}};
}

/// Straight pieces from point to point.
using Path = std::vector<Point>;

/// Cubic Bézier curves, given by 3n + 1 points, as short pieces.
Path flattened(std::span<const Point> controls);
double lengthOf(const Path& path);

struct Heading {
  Point place;
  Point direction;
};

/// Where one is after going so far along the path.
Heading along(const Path& path, double distance);

}  // namespace specimen::drawing
