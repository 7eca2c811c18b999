#pragma once

#include <optional>
#include <span>

#include "base/control.hpp"
#include "jobs/sides.hpp"

namespace specimen {

/// A transformation model, read in one direction, with the space in which to study it.
struct Transformation {
  const Model* model = nullptr;
  Sides sides;
  std::optional<Bounds> bounds;       ///< Those of the bounds file, if there is one.
  std::optional<std::int64_t> scope;  ///< Without one, it bounds the sources. Targets get the room that they need.
};

Transformation reversed(Transformation transformation);

/// Its object models are the well-formed sources. They may hold carriers, which `projection` removes.
Problem sourceProblem(const Transformation& transformation, std::span<const Term> terms, const Control& control);

/// Its object models are the completions of the frozen source, which need not lie within the bounds.
Problem completionProblem(const Transformation& transformation, ObjectModel source, const Control& control);

/// Its object models are the sources together with their completions.
Problem pairProblem(const Transformation& transformation, std::span<const Term> terms, const Control& control);

}  // namespace specimen
