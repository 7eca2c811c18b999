#pragma once

#include <optional>
#include <string>

#include "engine/outcome.hpp"
#include "ground/space/space.hpp"
#include "jobs/transformation/sides.hpp"

/// A question about all completions is asked in two steps: of those that fit the guessed sizes, which make one formula,
/// and then whether there are any others.
namespace specimen {

bool hasGuesses(const Problem& problem);

/// With each guess as a limit. Finding nothing in it is no "no" until `lookBeyondGuesses` has ruled out the rest.
Problem withinGuesses(Problem problem);

/// False if the space has only some of the values that a qualifier or an attribute may have.
bool hasAllValues(const Space& space);

enum class Thoroughness { Counting, Proof, Search };

struct Beyond {
  /// The bounds key of a guess that an object model may exceed. Empty if it is proved that none does.
  std::string exceeded;
  std::optional<ObjectModel> example;  ///< Only a search finds one.
};

/// Whether any object model of the problem has more objects or elements than its guesses. Throws Stopped.
Beyond lookBeyondGuesses(Problem problem, Thoroughness thoroughness, const SearchOptions& options);
/// The same for a `pairProblem`. Without a bounds file, a source that has no objects does not count.
Beyond lookBeyondGuessedPairs(const Problem& problem, const Sides& sides, const SearchOptions& options);

}  // namespace specimen
