#pragma once

#include <optional>
#include <set>
#include <span>

#include "jobs/transformation/sides.hpp"

namespace specimen {

/// Without a bounds file, a target class has room for this many more objects than are needed, so that a surplus shows.
inline constexpr std::int64_t spareObjects = 2;

/// A transformation model, read in one direction, with the space in which to study it.
struct Transformation {
  const Model* model = nullptr;
  Sides sides;
  std::optional<Bounds> bounds;       ///< Those of the bounds file, if there is one.
  std::optional<std::int64_t> scope;  ///< Without one, it bounds the sources. Nothing bounds the targets.

  bool isUnbounded() const { return !bounds && !scope; }
};

/// What the completions of the sources are known to need, where no bounds file says what they may have.
struct Room {
  explicit Room(const Model& model) : objects(model.classes.size()), elements(model.attributes.size()) {}

  /// Whether it had to grow to hold the completion.
  bool growFor(const ObjectModel& pair);
  Room withSpare() const;
  /// With any attribute undefined.
  Room withUndefined() const;

  Table<ClassId, std::int64_t> objects;
  Table<AttributeId, std::int64_t> elements;
  std::set<AttributeId> undefined;
};

/// Lets those of the attributes be undefined that the source does not have.
void allowUndefinedInTarget(Problem& problem, const Sides& sides, const std::set<AttributeId>& attributes);

Transformation reversed(Transformation transformation);

/// Its object models are the well-formed sources. They may hold carriers, which `projection` removes.
Problem sourceProblem(const Transformation& transformation, std::span<const Term> terms);

/// Its object models are the completions of the frozen source, which need not lie within the bounds.
Problem completionProblem(const Transformation& transformation, ObjectModel source);

/// The same for a source that comes with a target. Nothing bounds that target, and its classes have no room for more.
Problem outputProblem(const Transformation& transformation, ObjectModel pair);

/// Its object models are the sources together with their completions. The room is the guess at the size of those.
Problem pairProblem(const Transformation& transformation, const Room& room, std::span<const Term> terms);

}  // namespace specimen
