#pragma once

#include <optional>
#include <set>
#include <span>

#include "base/control.hpp"
#include "jobs/sides.hpp"

namespace specimen {

/// Without a bounds file, a target class has room for this many more objects than are needed, so that a surplus shows.
inline constexpr std::int64_t spareObjects = 2;

/// A transformation model, read in one direction, with the space in which to study it.
struct Transformation {
  const Model* model = nullptr;
  Sides sides;
  std::optional<Bounds> bounds;       ///< Those of the bounds file, if there is one.
  std::optional<std::int64_t> scope;  ///< Without one, it bounds the sources. Targets get the room that they need.
};

/// Without a bounds file: what the completions of the sources are known to need.
struct Room {
  explicit Room(const Model& model) : objects(model.classes.size()) {}

  /// Whether it had to grow to hold the completion.
  bool growFor(const ObjectModel& pair);

  Table<ClassId, std::int64_t> objects;
  std::set<AttributeId> undefined;
};

Transformation reversed(Transformation transformation);

/// Its object models are the well-formed sources. They may hold carriers, which `projection` removes.
Problem sourceProblem(const Transformation& transformation, std::span<const Term> terms, const Control& control);

/// Its object models are the completions of the frozen source, which need not lie within the bounds.
Problem completionProblem(const Transformation& transformation, ObjectModel source, const Control& control);

/// The same for a source that comes with a target. Nothing bounds that target, and its classes have no room for more.
Problem outputProblem(const Transformation& transformation, ObjectModel pair, const Control& control);

/// Its object models are the sources together with their completions, as far as those fit the bounds file or the room.
Problem pairProblem(const Transformation& transformation, const Room& room, std::span<const Term> terms,
                    const Control& control);

}  // namespace specimen
