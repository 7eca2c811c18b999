#pragma once

#include <span>

#include "engine/sampling/numbers/shape.hpp"
#include "engine/sampling/subject.hpp"

namespace specimen {

/// The values that such a number commonly has.
struct UsualNumbers {
  Shape shape;             ///< Its window is finite.
  int decimals = 2;        ///< Negative for tens, hundreds and so on.
  bool isRunning = false;  ///< As a key, it counts up.
};

/// Judged by its name, by the ends of its legal range, which may be endless, and by the numbers that it is compared
/// with. A good part of the shape lies within that range.
UsualNumbers usualNumbers(const Subject& subject, double least, double most, std::span<const double> landmarks);

}  // namespace specimen
