#pragma once

#include <functional>

#include "search/duel.hpp"

/// The search for tests that tell variants from the original, or for the proof that there are none.
namespace specimen {

struct Quarry {
  const Variant* variant = nullptr;
  bool isFound = false;
  bool isRuledOut = false;
  std::string obstacle;  ///< While it is neither: why not.

  bool isOpen() const { return !isFound && !isRuledOut; }
};

std::vector<Quarry*> pointersTo(std::vector<Quarry>& quarries);

struct Tactics {
  enum class Spaces {
    Narrowest,   ///< The first few, which may be the whole.
    WholeFirst,  ///< The whole, and then those that `Narrowest` left out.
    Widening,    ///< All, the whole last.
  };

  Spaces spaces = Spaces::Widening;
  bool keepsOtherConstraints = false;
  /// Makes each witness small, and lets it break few other constraints and serve many variants.
  bool polishes = false;
  unsigned effort = 1;  ///< Multiplies the solver's budget for each variant.
};

/// Checks the witness, and marks as found each quarry that it does tell apart, be it among the `claimed` or not.
using OnWitness = std::function<void(const Witness&, const std::vector<Quarry*>& claimed)>;

/// Throws Stopped.
void hunt(const Demands& demands, const std::vector<Quarry*>& quarries, const Tactics& tactics,
          const OnWitness& onWitness, const SearchOptions& options);

/// Whether it can be shown that no object model within the bounds has the structure that tests must have.
bool hasNoRoomForTests(const Demands& demands, const SearchOptions& options);

}  // namespace specimen
