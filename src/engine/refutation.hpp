#pragma once

#include "engine/explain/core.hpp"
#include "engine/reason.hpp"

namespace specimen {

/// That a search found no object model which meets some requirements and makes some goals true, with all that it
/// assumed. It is no "no" until `standingOf` says so.
struct Refutation {
  Requirements requirements;
  std::vector<const Expr*> goals;
  std::set<const Expr*> loosened;
  /// The space that it ranged over left out object models that no requirement rules out.
  bool restsOnGuess = true;
};

/// It is taken to rest on a guess.
Refutation refutationOf(const Core& core);

enum class Standing {
  Open,          ///< Nothing may be claimed.
  WithinBounds,  ///< It holds within the bounds that the user wrote.
  ForAnyNumber,  ///< It holds for every size and every value.
};

enum class ProofEffort {
  /// Enough to tell whether it is a "no" at all.
  Least,
  Quick,
  Deep,
};

/// The verdict. What rests on a guess, or on a bound that was only widened, is proved again without it. If that fails,
/// `likelyCounts` may be set to numbers of objects that are worth a search. Throws Stopped.
Standing standingOf(const Demands& demands, const Refutation& refutation, ProofEffort effort, const Control& control,
                    ClassCounts* likelyCounts = nullptr);

/// Whether a quick proof makes it a "no".
bool isQuicklyProved(const Demands& demands, const Refutation& refutation, const Control& control);

/// Whether the user's bounds limit the objects or values at all.
bool hasUpperBounds(const Demands& demands);

/// The core in words, narrowed, and with the standing of its proof.
Reason reasonOf(const Demands& demands, const Core& core, const SearchOptions& options);

}  // namespace specimen
