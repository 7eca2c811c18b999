#pragma once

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
  double dot(Point other) const { return x * other.x + y * other.y; }
  double length() const;
  /// Of length 1, or 0 if this is.
  Point unit() const;
  Point turned() const { return {-y, x}; }
};

struct Rect {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Rect around(Point centre, Point size);

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  Rect grown(double margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
  Rect joined(const Rect& other) const;
  /// The area that the two share.
  double overlap(const Rect& other) const;
  bool isCrossed(Point from, Point to) const;
  /// Where the line from the centre to `aim` leaves it.
  Point borderTowards(Point aim) const;
};

/// Straight pieces from point to point.
using Path = std::vector<Point>;

/// Cubic Bézier curves, given by 3n + 1 points, as short pieces.
Path flattened(std::span<const Point> controls);
double lengthOf(const Path& path);
Rect boundsOf(const Path& path);
bool crosses(const Path& line, Point from, Point to);

/// The shortest way round the boxes, at a distance of `margin` where that can be kept. Straight if there is none.
/// Crossing one of the lines counts as some way.
Path shortestWay(Point from, Point to, std::span<const Rect> boxes, double margin, std::span<const Path> lines = {});

struct Heading {
  Point place;
  Point direction;
};

/// Where one is after going so far along the path.
Heading along(const Path& path, double distance);

}  // namespace specimen::drawing
