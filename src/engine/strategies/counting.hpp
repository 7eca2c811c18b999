#pragma once

#include <optional>
#include <vector>

#include "engine/outcome.hpp"
#include "ground/space/space.hpp"
#include "logic/linear.hpp"

namespace specimen {

/// What linear reasoning on the numbers of objects and links shows. It never grounds, so its cost does not depend on
/// those numbers.
struct CountingResult {
  /// Requirements that no numbers satisfy together, ascending, if there are any.
  std::optional<std::vector<Requirement>> conflict;
  /// Otherwise the new objects of a smallest solution. It is a guess: an object model may need others.
  ClassCounts newObjects;
};

/// With `populate`, the solution gives objects to as many classes as it can. The `goals` are true, and never blamed.
CountingResult solveByCounting(const Demands& demands, const Relaxation& relaxation, const Control& control,
                               bool populate = false, std::span<const Expr* const> goals = {});

/// For each class, a number of new objects that no object model exceeds: its bound, or less if counting shows it.
ClassCounts mostNewObjects(const Demands& demands, const Relaxation& relaxation, const Control& control);

/// The numbers that counting reasons on, given objects and links included.
struct CountingTerms {
  Table<ClassId, LinearSum> objects;  ///< Of exactly that class.
  Table<AssociationId, LinearSum> links;
  std::vector<Requirements> blamed;  ///< For each group of inequalities, what it rests on.
};

/// States all that counting knows in an empty system, for a caller with questions of its own.
CountingTerms stateCounts(const Demands& demands, const Relaxation& relaxation, LinearSystem& system);

}  // namespace specimen
