#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/outcome.hpp"
#include "ground/space/space.hpp"

namespace specimen {

/// A part of the whole space. An object model found there is a right answer; finding none proves nothing.
struct Stage {
  std::string strategy;
  /// Throws LimitReached if the part is too large or turns out not to apply.
  std::function<Space()> build;
  std::int64_t spare = 0;            ///< How many objects a class has beyond the guess.
  std::optional<ClassCounts> dense;  ///< Its new objects, if it leaves out nothing but further ones.
};

/// The parts worth trying before the whole, cheapest first. `guess` is the likely number of new objects.
std::vector<Stage> narrowStages(const Demands& demands, const Relaxation& relaxation, const ClassCounts& guess,
                                const SearchOptions& options);

/// With every link among the given objects and so many new ones.
Space denseSpace(const Demands& demands, const Relaxation& relaxation, const ClassCounts& newObjects,
                 std::size_t qualifierChoices = std::numeric_limits<std::size_t>::max());

/// Whether the bounds allow only finitely many object models.
bool isFinite(const Demands& demands);

/// About how many objects, values and links `denseSpace` leaves open.
double denseSize(const Demands& demands, const ClassCounts& newObjects);

/// The same for all the objects that the bounds allow.
double wholeSize(const Demands& demands, const Relaxation& relaxation = {});

}  // namespace specimen
