#pragma once

#include "base/control.hpp"
#include "ground/space/space.hpp"

namespace specimen {

/// A narrow space around a guess at the completion: the witnesses that invariants ask for, with the values and links
/// that they ask of them. What the guess leaves open is laid out in blocks of `width`. `least` is a lower bound on the
/// new objects.
Space seededSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& least, std::size_t width,
                  const Control& control);

}  // namespace specimen
